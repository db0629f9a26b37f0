import { commands } from './commands/index.js'
import { programOf } from './program.js'

// A reader that has had enough, such as `head`, is not an error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error
    process.exit()
  })
}

// A command that is left waiting for nothing has not succeeded. This is Node's own code for that.
const stranded = (): never => process.exit(13)
process.once('beforeExit', stranded)
void programOf(commands, process.argv.slice(2))
  .parseAsync()
  .then(() => process.off('beforeExit', stranded))
