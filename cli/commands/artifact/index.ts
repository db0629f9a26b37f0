import type { Command } from '../declare.js'

export const artifactCommands: Command[] = []
