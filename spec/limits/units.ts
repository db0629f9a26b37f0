export const KiB = 1024
export const MiB = 1024 * KiB
export const GiB = 1024 * MiB

export const MINUTE_SECS = 60
export const HOUR_SECS = 60 * MINUTE_SECS
export const DAY_SECS = 24 * HOUR_SECS
