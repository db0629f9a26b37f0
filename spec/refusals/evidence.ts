import { stage } from './entry.js'

const FRESH_PROOF = 'Fetch a fresh status proof from the venue.'
const DISTRUST_FEED = 'Do not buy; keep the proof and the floor file, and tell the operator.'
const NEW_ESTIMATE = 'Make the estimate again for this finding.'

export const evidenceRefusals = {
  ...stage('evidence', {
    action_mismatch: [400, "A receipt's action hash covers its parameters.", 'Do not rely on the receipt.'],
    not_included: [400, 'A receipt is in the checkpoint that its proof names.', 'Fetch the proof again.'],
  }),
  ...stage('status', {
    status_operator_mismatch: [
      400,
      "A status epoch is the pinned operator's, within its key's validity.",
      'Check the feed and the operator authorization that you pin.',
    ],
    status_proof_invalid: [400, 'A status proof leads from this finding to the signed root.', FRESH_PROOF],
    status_stale: [503, 'A status epoch is current.', 'Check your clock, and fetch a fresh status proof.'],
    status_rollback: [409, "A feed's epochs and keys only advance.", DISTRUST_FEED],
    status_equivocation: [409, 'A feed has one root an epoch, and never revives a finding.', DISTRUST_FEED],
    status_floor_mismatch: [
      409,
      'A rollback floor follows one feed and one operator.',
      'Use a separate floor file for each feed.',
    ],
    clock_rollback: [503, 'The clock is no earlier than at the last status check.', 'Correct the clock.'],
  }),
  ...stage('payout', {
    exposure_above_requirement: [
      422,
      "Exposure is within the fee schedule's listing requirement.",
      'Run `operator check`.',
    ],
    nothing_to_slash: [422, 'A penalty has live collateral to take.', 'Run `operator check`.'],
    claim_invalid: [
      422,
      'Claims are distinct purchases, and none pays the community fund.',
      'Run `operator check`.',
    ],
  }),
  ...stage('audit', {
    audit_list_invalid: [
      422,
      'Eligible findings are distinct, plainly named and weighted from 1.',
      'Correct the eligible list.',
    ],
    audit_round_mismatch: [
      422,
      'A draw uses the algorithm, seed and list that its epoch committed to.',
      'Use the seed and the list of that round.',
    ],
    audit_too_large: [422, 'A round draws no more than its limit.', 'Lower the audit rate.'],
  }),
  ...stage('bid ceiling', {
    currency_mismatch: [422, 'Amounts that are compared share one currency.', 'Use one currency.'],
    provenance_unsupported: [
      422,
      "An estimate comes from the buyer's own metering.",
      'Use buyer_metering_history_v1 or buyer_fresh_metered_quote_v1.',
    ],
    digest_malformed: [400, 'A digest is 64 lowercase hex digits.', 'Correct the named member.'],
    source_substituted: [422, 'An estimate is from the expected source.', NEW_ESTIMATE],
    context_substituted: [422, 'An estimate is for the expected context.', NEW_ESTIMATE],
    replay_recipe_substituted: [422, 'An estimate is for the expected recipe.', NEW_ESTIMATE],
    invalid_decimal: [
      400,
      'A number is a string of digits with no leading zero.',
      'Correct the named member.',
    ],
    u64_overflow: [400, 'A number is below 2^64.', 'Correct the named member.'],
    basis_points_out_of_range: [400, 'Basis points are at most 10000.', 'Correct the named member.'],
    invalid_validity_window: [400, 'An estimate is observed before it expires.', NEW_ESTIMATE],
    stale_estimate: [422, 'An estimate is used inside its validity.', NEW_ESTIMATE],
  }),
}
