#!/usr/bin/env node
import { commands } from './commands/index.js'
import { programOf } from './program.js'

// A reader that has had enough, such as `head`, is not an error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error
    process.exit()
  })
}

await programOf(commands).parseAsync()
