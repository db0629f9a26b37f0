// From an evidence document to a challenge, and what a listing charges for filing one. The client uses both.
import type { DraftOf } from '../../spec/artifacts/artifact.js'
import type { BuyerSubmission, Challenge, EvidenceDocument } from '../../spec/artifacts/challenge.js'
import type { Finding } from '../../spec/artifacts/finding.js'
import { digestOf } from '../../spec/canonical.js'
import type { Bundle } from '../../spec/proof.js'
import { abort } from '../../spec/result.js'

export const challengeDraft = (
  { listing, ...filing }: EvidenceDocument,
  finding: Finding,
): DraftOf<typeof Challenge> => ({
  ...listing,
  ...filing,
  finding_id: finding.finding_id,
  finding_artifact_sha256: digestOf(finding),
})

interface Charges {
  readonly fee: BuyerSubmission['dispute_fee_terminal']
  readonly lock: Omit<BuyerSubmission['dispute_lock_ref'], 'lock_id' | 'expiry'>
}

export function chargesOf({ admission, feeSchedule }: Bundle, challenger: string): Charges {
  const { fee_schedule_envelope_sha256, challenge_administration_pool: pool } = admission.body
  const { disputeFee, bondRequirements } = feeSchedule.body
  const bond = bondRequirements.find(({ bondClass }) => bondClass === 'dispute')
  const paidTo = { beneficiary_pool_principal_id: pool.principal_id, rail_destination: pool.rail_destination }
  return {
    fee: {
      fee_schedule_envelope_sha256,
      event: 'challenge_filing',
      payer: challenger,
      amount: disputeFee,
      ...paidTo,
    },
    lock: {
      class: 'dispute',
      fee_schedule_envelope_sha256,
      amount: bond?.requiredAmount ?? abort('filing_mismatch', 'the fee schedule has no dispute bond'),
    },
  }
}
