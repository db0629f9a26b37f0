import { argonCommands } from './argon/index.js'
import { artifactCommands } from './artifact/index.js'
import { completionCommands } from './completion/index.js'
import type { Command } from './declare.js'
import { doctorCommands } from './doctor/index.js'
import { specCommands } from './spec/index.js'

export const commands: Command[] = [
  ...doctorCommands,
  ...completionCommands,
  ...artifactCommands,
  ...specCommands,
  ...argonCommands,
]
