import fc from 'fast-check'

/** Every run draws the same cases, unless CHIO_SEED asks for others. */
export const seed = Number(process.env.CHIO_SEED ?? 20261225)

fc.configureGlobal({ seed })
