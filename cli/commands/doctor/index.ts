import type { Command } from '../declare.js'

export const doctorCommands: Command[] = []
