import { KiB, MINUTE_SECS } from './units.js'

/** How long an escrow service has to answer one call. */
export const MAX_ESCROW_CALL_SECS = 5
/** The largest message to or from an escrow service. */
export const MAX_ESCROW_MESSAGE_BYTES = 64 * KiB
/** The longest that a service may take to call a deposit final: half the life of an ask. */
export const MAX_FINALITY_SECS = 5 * MINUTE_SECS
/** How long a foreign buyer's money waits at the venue for its filing, or after a declined repayment. */
export const MAX_REMITTANCE_WAIT_SECS = MINUTE_SECS
