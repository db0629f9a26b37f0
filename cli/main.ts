import { commands } from './commands/index.js'
import { programOf } from './program.js'

// A command that is left waiting for nothing has not succeeded. This is Node's own code for that.
const stranded = (): never => process.exit(13)
process.once('beforeExit', stranded)
void programOf(commands, process.argv.slice(2))
  .parseAsync()
  .then(() => process.off('beforeExit', stranded))
