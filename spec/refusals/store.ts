import { stage } from './entry.js'

export const storeRefusals = stage('store', {
  illegal_transition: [409, "A row moves only along its machine's edges.", 'See `chio spec table MACHINE`.'],
  conflict: [
    409,
    'A repeated write repeats its first content.',
    'Send what was sent first, or use a new id.',
  ],
  already_served: [409, 'One process serves an SQLite venue.', 'Stop the other `serve`, or use that one.'],
  fenced: [503, 'A writer holds the current serving epoch.', 'Run the command again.'],
  outcome_unknown: [
    503,
    'A writer has seen each of its commits end.',
    'Repeat the request; it is idempotent.',
  ],
  store_unavailable: [503, 'The database answers and has room.', 'Repeat the request once it does.'],
  store_denied: [
    500,
    'The database role may do what the command needs.',
    'Give the role a schema of its own, or use a role that has one.',
  ],
  store_damaged: [500, 'The store is as chio wrote it.', 'Run `operator check`, and restore a backup.'],
  store_too_new: [500, 'The store is of a format version that this chio knows.', 'Upgrade chio.'],
})
