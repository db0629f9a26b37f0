import { type Command, command } from '../declare.js'

export const demoCommand = command({
  path: 'demo',
  summary: 'Sell an honest fix and a false one, and see the buyers repaid, in a temporary venue',
  example: '',
  flags: {},
  load: async () => (await import('./story.js')).demo,
})

export const demoCommands: Command[] = [demoCommand]
