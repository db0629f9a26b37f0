import type { Command } from '../declare.js'

export const argonCommands: Command[] = []
