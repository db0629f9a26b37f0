import { stage } from './entry.js'

export const replayRefusals = {
  ...stage('sandbox', {
    sandbox_unavailable: [
      400,
      'The configured sandbox level works on this host.',
      'Run `chio doctor` on the host, or choose another level with `operator configure sandbox=LEVEL`.',
    ],
  }),
}
