// Checks a listing's whole proof offline, against pins alone. It does not check retraction.
import * as signed from '../../spec/artifacts/index.js'
import { canonical, digestOf, firstDifference } from '../../spec/canonical.js'
import { MAX_CLOCK_SKEW_SECS } from '../../spec/limits/venue.js'
import type { Market } from '../../spec/market.js'
import type { Bundle, Evidence, ProofBundle } from '../../spec/proof.js'
import { decide, must, type Result } from '../../spec/result.js'
import { verify, verifyFinding } from '../signing/envelope.js'
import { evaluateFacets, requiredFacets, shortfall } from './facets.js'
import { demand } from './judgement.js'
import { Trust } from './trust.js'

export const verifyBundle = (
  proof: ProofBundle,
  market: Market,
  now: number,
): Result<signed.VerifierReport['body']> =>
  decide(() => {
    const trust = new Trust(market, proof)
    checkSignatures(proof.bundle, trust)
    checkBindings(proof.bundle, market)
    checkWindows(proof.bundle, now)
    checkReport(proof, trust)
    return proof.bundle.verifierReport.body
  })

/** What the report commits to: everything in the proof that is older than the report. */
export function evidenceDigest({ bundle, ...evidence }: Evidence): string {
  return digestOf({ ...evidence, bundle: { ...bundle, verifierReport: undefined, admission: undefined } })
}

export function checkSignatures(bundle: Bundle, trust: Trust): void {
  const at = bundle.admission.body.issued_at
  const by = <Body>(
    role: string,
    format: signed.SignedFormat<signed.Envelope<Body>>,
    envelope: signed.Envelope<Body>,
  ) => must(verify(format, envelope, trust.require(role, envelope.signerKey, at).key))
  const { issuer } = must(verifyFinding(bundle.finding))
  const { seller } = must(verify(signed.SellerAuthorization, bundle.sellerAuthorization, issuer))
  must(verify(signed.MarketTerms, bundle.marketTerms, seller))
  by('venue', signed.Admission, bundle.admission)
  by('listing', signed.Listing, bundle.listing.listing)
  by('listing', signed.PricingHint, bundle.listing.pricing)
  by('fee-schedule', signed.FeeSchedule, bundle.feeSchedule)
  by('collateral', signed.BondBacking, bundle.bondBacking)
  by('governance-root', signed.VerifierProfile, bundle.verifierProfile)
  by('verifier-report', signed.VerifierReport, bundle.verifierReport)
  trust.require('purchase', bundle.admission.body.purchase_authority.key, at)
  trust.require('failed-delivery', bundle.admission.body.failed_delivery_authority.key, at)
}

type BoundDigests = Pick<signed.Admission['body'], keyof signed.Admission['body'] & `${string}_sha256`>

/** The digests by which an admission binds the rest. */
export const boundDigests = (bundle: Omit<Bundle, 'admission'>): BoundDigests => ({
  finding_artifact_sha256: digestOf(bundle.finding),
  seller_authorization_envelope_sha256: digestOf(bundle.sellerAuthorization),
  listing_envelope_sha256: digestOf(bundle.listing.listing),
  pricing_hint_envelope_sha256: digestOf(bundle.listing.pricing),
  fee_schedule_envelope_sha256: digestOf(bundle.feeSchedule),
  verifier_report_envelope_sha256: digestOf(bundle.verifierReport),
  terms_envelope_sha256: digestOf(bundle.marketTerms),
  profile_envelope_sha256: digestOf(bundle.verifierProfile),
  backing_envelope_sha256: digestOf(bundle.bondBacking),
})

function checkBindings(bundle: Bundle, market: Market): void {
  const admission = bundle.admission.body
  const unbound = firstDifference(boundDigests(bundle), admission)
  demand(!unbound, `the admission's ${unbound} is not that of the artifact presented`)
  demand(admission.venue_id === market.venueId, `the admission is of the venue ${admission.venue_id}`)
  demand(admission.finding_id === bundle.finding.finding_id, 'the admission is of another finding')
  const feed = market.statusFeedOperator.feedId
  demand(bundle.finding.status_feed_ref === feed, "the finding's status feed is not the pinned one")
}

function checkWindows(bundle: Bundle, now: number): void {
  const camel = ({ body }: { body: { issuedAt: number; expiresAt: number } }) => ({
    issued_at: body.issuedAt,
    expires_at: body.expiresAt,
  })
  const windows = {
    finding: bundle.finding,
    admission: bundle.admission.body,
    authorization: bundle.sellerAuthorization.body,
    terms: bundle.marketTerms.body,
    backing: bundle.bondBacking.body,
    profile: bundle.verifierProfile.body,
    listing: camel(bundle.listing.listing),
    'pricing hint': camel(bundle.listing.pricing),
    'fee schedule': camel(bundle.feeSchedule),
  }
  for (const [name, { issued_at, expires_at }] of Object.entries(windows)) {
    demand(
      issued_at <= now + MAX_CLOCK_SKEW_SECS,
      `the ${name} is dated ${issued_at - now} s ahead of this clock`,
    )
    demand(now < expires_at, `the ${name} expired at ${expires_at}`)
  }
}

/** Runs the evidence verifier again, at the report's own time, and requires the same answer. */
function checkReport(proof: ProofBundle, trust: Trust): void {
  const { finding, verifierReport, verifierProfile } = proof.bundle
  const report = verifierReport.body
  demand(
    report.resolved_evidence_bundle_sha256 === evidenceDigest(proof),
    'the evidence is not what the verifier saw',
  )
  const facets = evaluateFacets({
    finding,
    now: report.evaluation_time,
    supplied: { evidence: proof, trust },
  })
  const outcomes = (rows: typeof facets): string => canonical(rows.map(({ outcome }) => outcome))
  demand(outcomes(facets) === outcomes(report.facets), "the report's facets do not follow from the evidence")
  const [short] = shortfall(facets, requiredFacets(finding, verifierProfile.body.required_facets))
  demand(!short, `${short?.facet} is ${short?.outcome}: ${short?.reason}`)
}
