import { type Command, command } from '../declare.js'

export const doctorCommand = command({
  path: 'doctor',
  summary: 'Say what this machine lacks for replaying fixes, and how to get it',
  example: '',
  flags: {},
  load: async () => (await import('./doctor.js')).doctor,
})

export const doctorCommands: Command[] = [doctorCommand]
