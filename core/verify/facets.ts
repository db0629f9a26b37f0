// The evidence verifier. It is pure, runs nothing, and computes each of the 13 facets from what it is given.
import type { Finding } from '../../spec/artifacts/finding.js'
import { type Facet, type FacetResult, FACETS } from '../../spec/artifacts/verifier.js'
import type { Evidence } from '../../spec/proof.js'
import { decide, isRefused, must, type Result } from '../../spec/result.js'
import { verifyFinding } from '../signing/envelope.js'
import { bondBacking, issuerLineage, recipeBinding } from './claim-facets.js'
import { type Case, type Judge, type Judgement, demand, unavailable, verified } from './judgement.js'
import * as receipts from './receipt-facets.js'
import type { Trust } from './trust.js'

export interface Inputs {
  readonly finding: Finding
  readonly now: number
  readonly supplied?: { readonly evidence: Evidence; readonly trust: Trust }
  /** What a status proof showed, if there was one. */
  readonly status?: Result<'live' | 'retracted'>
}

export function evaluateFacets({ finding, now, supplied, status }: Inputs): FacetResult[] {
  const results: FacetResult[] = []
  const isVerified = (facet: Facet): boolean =>
    results.some((row) => row.facet === facet && row.outcome === 'verified')
  const given: Case | undefined = supplied && { finding, now, isVerified, ...supplied }
  const fromEvidence = (judge: Judge) => () =>
    given ? judge(given) : unavailable('no evidence was supplied')

  const judges: Record<Facet, () => Judgement> = {
    artifact_integrity: () =>
      verified(`the id and the signature of ${must(verifyFinding(finding)).issuer} hold`),
    receipt_authenticity: fromEvidence(receipts.authenticity),
    checkpoint_membership: fromEvidence(receipts.membership),
    kernel_and_revocation_trust: fromEvidence(receipts.kernelTrust),
    issuer_lineage: fromEvidence(issuerLineage),
    recipe_binding: fromEvidence(recipeBinding),
    intent_binding: fromEvidence(receipts.intentBinding),
    metered_exposure_backing: fromEvidence(receipts.meteredExposure),
    settled_spend_backing: fromEvidence(receipts.settledSpend),
    runtime_assurance_backing: fromEvidence(receipts.runtimeAssurance),
    bond_backing: fromEvidence(bondBacking),
    status_liveness() {
      if (!status) return unavailable('no status proof was supplied')
      demand(must(status) === 'live', 'the status feed proves the finding retracted')
      return verified('a fresh proof shows the finding not retracted')
    },
    guarantee_consistency() {
      const failed = results.find(({ outcome }) => outcome === 'failed')
      demand(!failed, `${failed?.facet} failed`)
      const lacking = demandedBy(finding).find((facet) => !isVerified(facet))
      demand(!lacking, `the finding's classes need ${lacking}`)
      return verified(`the evidence supports ${finding.guarantee_class} and ${finding.evidence_class}`)
    },
  }
  for (const facet of FACETS) {
    const judged = decide(judges[facet])
    const row = isRefused(judged) ? { outcome: 'failed' as const, reason: judged.left.cause } : judged.right
    results.push({ facet, ...row, reason: row.reason.slice(0, 400) })
  }
  return results
}

function demandedBy({ guarantee_class, evidence_class, runtime_assurance_tier }: Finding): Facet[] {
  const metered = guarantee_class === 'metered_attested'
  const demands: [boolean, ...Facet[]][] = [
    [true, 'artifact_integrity'],
    [metered || evidence_class !== 'asserted', 'receipt_authenticity', 'checkpoint_membership'],
    [guarantee_class === 'deterministic_replay', 'recipe_binding'],
    [metered, 'metered_exposure_backing'],
    [runtime_assurance_tier !== undefined, 'runtime_assurance_backing'],
  ]
  return demands.flatMap(([applies, ...facets]) => (applies ? facets : []))
}

/** What the finding's own classes need, and what its profile adds. */
export const requiredFacets = (finding: Finding, ofProfile: readonly Facet[] = []): Facet[] =>
  FACETS.filter((facet) => ofProfile.includes(facet) || demandedBy(finding).includes(facet))

/** The facets that stand in the way of acceptance: any that failed, and any required one that is not verified. */
export const shortfall = (facets: readonly FacetResult[], required: readonly Facet[]): FacetResult[] =>
  facets.filter(
    ({ facet, outcome }) => outcome === 'failed' || (required.includes(facet) && outcome !== 'verified'),
  )
