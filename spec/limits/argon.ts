import { MiB } from './units.js'

/** All the source files of an Argon package together. */
export const MAX_ARGON_SOURCE_BYTES = 64 * MiB
/** Nesting of Argon expressions, modules and mutation calls. */
export const MAX_ARGON_NESTING = 256
/** Columns of an Argon relation, and variables that a nested condition shares with its rule. */
export const MAX_ARGON_ARITY = 30
/** Atoms, comparisons and computations in one Argon rule. */
export const MAX_ARGON_BODY_LITERALS = 512
/** Characters of an exact Argon number, written or computed. */
export const MAX_ARGON_NUMBER_DIGITS = 1000
/** Characters of a string that Argon's `format!` makes. */
export const MAX_ARGON_FORMAT_CHARS = MiB
/** Tuples that one Argon evaluation derives, unless `--max-tuples` says otherwise. */
export const MAX_ARGON_TUPLES = 20_000_000
/** Statements that one Argon write runs. */
export const MAX_ARGON_WRITE_STATEMENTS = 1_000_000
/** Diagnostics that one Argon build reports. */
export const MAX_ARGON_DIAGNOSTICS = 100
/** Steps that `argon explain` prints. */
export const MAX_ARGON_EXPLANATION_STEPS = 200
