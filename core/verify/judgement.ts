// How one facet is judged. A judge that aborts has found evidence that contradicts the claim: the facet fails.
import type { Finding } from '../../spec/artifacts/finding.js'
import type { Facet, FacetResult } from '../../spec/artifacts/verifier.js'
import type { Evidence } from '../../spec/proof.js'
import { type Demand, demanding } from '../../spec/result.js'
import type { Trust } from './trust.js'

export interface Case {
  readonly finding: Finding
  readonly evidence: Evidence
  readonly trust: Trust
  readonly now: number
  /** Only of an earlier facet. */
  isVerified(facet: Facet): boolean
}

export type Judgement = Omit<FacetResult, 'facet'>
export type Judge = (given: Case) => Judgement

export const verified = (reason: string, evidence_refs?: string[]): Judgement => ({
  outcome: 'verified',
  reason,
  ...(evidence_refs && { evidence_refs }),
})

export const unavailable = (reason: string): Judgement => ({ outcome: 'unavailable', reason })

export const asserted = (reason: string): Judgement => ({ outcome: 'asserted', reason })

export const demand: Demand = demanding('proof_invalid')
