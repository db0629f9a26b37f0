// A venue's policy: an Argon package that gates admissions and purchases. It keeps no store of its own.
import type { VenueFacts } from '../../spec/argon/venue.js'
import type { Result } from '../../spec/result.js'
import type { Program } from './program.js'

export type { VenueFacts }

export interface Policy {
  readonly program: Program
}

/** A new tuple of a reporting check, for the operator's worklist. */
export interface PolicyReport {
  /** The check's path. */
  readonly check: string
  readonly code: string
  readonly severity: 'Error' | 'Warning' | 'Info'
  readonly verdict: 'violation' | 'inconclusive'
  readonly tuple: readonly string[]
  readonly message: string
}

export interface PolicyWrite {
  /** The venue before the write. A kind that `readsOf` does not list may be left out. */
  readonly before: Partial<VenueFacts>
  /** The finding that is admitted, or the purchase that is made. */
  readonly added: Partial<VenueFacts>
  /** Unix seconds. */
  readonly now: number
}

export declare function loadPolicy(files: Readonly<Record<string, string>>): Result<Policy>
export declare function readsOf(policy: Policy, write: 'admission' | 'purchase'): (keyof VenueFacts)[]
export declare function judge(policy: Policy, write: PolicyWrite): Result<PolicyReport[]>
