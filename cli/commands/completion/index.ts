import { choice, type Command, command, positional } from '../declare.js'

export const completionFlags = {
  shell: positional({ ...choice(['bash', 'zsh'], 'The shell that will read it'), placeholder: 'SHELL' }),
}

export const completionCommands: Command[] = [
  command({
    path: 'completion',
    summary: 'Print the script that completes commands and flags in a shell',
    example: 'bash > ~/.local/share/bash-completion/completions/chio',
    flags: completionFlags,
    load: async () => (await import('./completion.js')).completion,
  }),
]
