import { KiB, MiB, MINUTE_SECS } from './units.js'

/** A hosted profile. */
export const MAX_HOSTED_PROFILE_BYTES = 4 * MiB
/** Tenants in one hosted profile. */
export const MAX_TENANTS = 256
/** Trusted proxies of one listener. */
export const MAX_TRUSTED_PROXIES = 32
/** A canary observation, or the measures that it is made from. */
export const MAX_CANARY_BYTES = 64 * KiB
/** The age of a canary observation. */
export const MAX_CANARY_AGE_SECS = 5 * MINUTE_SECS
/** How far in the future a canary observation may end. */
export const MAX_CANARY_LEAD_SECS = MINUTE_SECS
