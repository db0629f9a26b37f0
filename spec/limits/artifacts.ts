import { MiB } from './units.js'

/** Nesting of any JSON input. */
export const MAX_JSON_DEPTH = 64
/** A sold payload. */
export const MAX_PAYLOAD_BYTES = 8 * MiB
