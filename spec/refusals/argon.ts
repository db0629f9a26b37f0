import { stage } from './entry.js'

export const argonRefusals = stage('argon', {
  verdict_unsupported: [
    409,
    "A verdict follows from the check's two readings and its severity.",
    'See `chio spec table verdict`.',
  ],
  policy_invalid: [
    400,
    'A policy builds, and none of its blocking checks can admit an undecided write.',
    'Correct what the diagnostics name; `chio argon check DIR` repeats them.',
  ],
  policy_refused: [
    403,
    "A write raises no new violation or undecided verdict in a blocking check of the venue's policy.",
    'Ask the operator. After OE1430, try again once the undecided question is settled.',
  ],
})
