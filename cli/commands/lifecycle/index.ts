// One group of read-only commands for each declared machine. The list is generated, so that help loads no machine.
import machines from '../../../spec/generated/machines.json' with { type: 'json' }
import { type Command, command, fallback, optional, positional, string, whole } from '../declare.js'
import { profile } from '../flags.js'

const rows = () => import('./rows.js')

export const lifecycleCommands: Command[] = machines.flatMap(({ name }) => {
  // Verdicts are journalled in an Argon store, and all else in a venue.
  const [source, example] =
    name === 'verdict'
      ? [{ store: string('FILE', 'an Argon store') }, '--store lab.db']
      : [{ profile }, '--profile market/operator-profile.json']
  const one = { ...source, id: positional(string('ID', "the row's id, or a unique start of it")) }
  return [
    command({
      path: `lifecycle ${name} list`,
      summary: `List the ${name} rows, newest first`,
      example,
      flags: {
        ...source,
        state: optional(string('STATE', 'only rows in this state')),
        limit: fallback(100, whole('N', 'the most rows')),
      },
      load: async () => (await rows()).list(name),
    }),
    command({
      path: `lifecycle ${name} show`,
      summary: `Show one ${name}`,
      example: `${example} 889174058e27`,
      flags: one,
      load: async () => (await rows()).show(name),
    }),
    command({
      path: `lifecycle ${name} history`,
      summary: `Show the steps that one ${name} has taken`,
      example: `${example} 889174058e27`,
      flags: one,
      load: async () => (await rows()).history(name),
    }),
  ]
})
