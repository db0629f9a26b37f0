import { commands } from './commands/index.js'
import { programOf } from './program.js'

// A command that is left waiting for nothing has not succeeded. This is Node's own code for that.
process.once('beforeExit', () => process.exit(13))

void programOf(commands, process.argv.slice(2))
  .parseAsync()
  .then(() => process.exit())
