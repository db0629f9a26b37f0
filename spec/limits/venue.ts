/** Writes waiting for a commit. */
export const MAX_QUEUED_WRITES = 1024
/** Callers that share one commit. */
export const MAX_GROUP_COMMIT = 64
