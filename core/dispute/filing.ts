// Files a challenge. Every check comes before the first write, so a refused filing costs nothing.
import {
  authorizationKindOf,
  type BuyerSubmission,
  Challenge,
  evidenceKindOf,
} from '../../spec/artifacts/challenge.js'
import { digestOf, firstDifference } from '../../spec/canonical.js'
import { MAX_REQUEST_SECS } from '../../spec/limits/venue.js'
import { RULES } from '../../spec/market.js'
import type { Filed } from '../../spec/messages/dispute.js'
import type { Bundle } from '../../spec/proof.js'
import { abort, ensure, must } from '../../spec/result.js'
import type { Write } from '../../store/engine/transaction.js'
import { reserveBond } from '../../store/venue/bonds.js'
import { submit } from '../../store/venue/challenges.js'
import { effectFor } from '../../store/venue/effects.js'
import { requireSpendable } from '../../store/venue/ledger.js'
import { admissions, bond_reservations, bonds, challenges } from '../../store/venue/tables/index.js'
import { checkDrawn } from '../audit/entitlement.js'
import type { Principal } from '../operator/principals.js'
import { catchUp } from '../receipts/log.js'
import { verify } from '../signing/envelope.js'
import { Filings } from '../venue/documents.js'
import type { Scope, Venue } from '../venue/venue.js'
import { loadInputs } from './inputs.js'
import { chargesOf } from './draft.js'
import { evaluate } from './evaluator/index.js'
import { fenceCharge, fund } from './funding.js'

/** Without a `buyer`, the caller is the operator, who can file only what the audit authority signed. */
export async function fileChallenge(
  venue: Venue,
  buyer: Principal | undefined,
  findingId: string,
  signed: Challenge,
): Promise<Filed> {
  const { challenge_id, finding_id, authorization } = must(verify(Challenge, signed))
  ensure(finding_id === findingId, 'path_mismatch', 'the challenge is of another finding')
  const submission = 'buyer_submission' in authorization ? authorization.buyer_submission : undefined
  ensure(
    submission?.challenger === buyer?.public_key,
    'not_yours',
    'a challenge is filed by the one that it names',
  )
  const write = await venue.write((scope) => recordFiling(scope, signed, buyer))
  const filed = { challengeId: challenge_id, authorizationBranch: authorizationKindOf(authorization), write }
  if (!submission) return { ...filed, disputeFeeIntentKey: null, disputeBondLockId: null }

  const stalled = await fund(venue, challenge_id, { atOnce: true })
  if (stalled)
    abort(
      'rail_failed',
      `the ${stalled.purpose.replace('_', ' ')} is ${stalled.state}: ${stalled.last_error}`,
    )
  const fee = await venue.read(async ({ tx }) => {
    ensure(
      await tx.find(bonds, { challenge_id }),
      'bond_unfunded',
      'the filing closed before its bond was funded',
    )
    return effectFor(tx, challenge_id, 'fee')
  })
  return {
    ...filed,
    disputeFeeIntentKey: fee?.intent_key ?? null,
    disputeBondLockId: submission.dispute_lock_ref.lock_id,
  }
}

export async function recordFiling(scope: Scope, signed: Challenge, buyer?: Principal): Promise<Write> {
  const { tx, keys } = scope
  const { challenge_id, finding_id, authorization, evidence } = signed.body
  const filing = {
    challenge_id,
    finding_id,
    envelope_sha256: digestOf(signed),
    authorization_branch: authorizationKindOf(authorization),
    evidence_class: evidenceKindOf(evidence),
    challenger: buyer?.principal_id ?? null,
  }
  if (await tx.isRecorded(challenges, filing)) return 'existing_same'

  const listing =
    (await tx.find(admissions, { finding_id })) ?? abort('not_found', `no finding ${finding_id} is admitted`)
  if (keys.row(listing.log_signer)?.state !== 'revoked') await catchUp(scope, listing.log_signer)
  const given = await loadInputs(scope, signed.body)
  must(evaluate(given))
  if ('venue_audit' in authorization) await checkDrawn(tx, signed, authorization.venue_audit)
  // An audit has no terminal, and runs for as long as the collateral is held.
  await submit(tx, filing, (given.standing?.body.recorded_at ?? Infinity) + listing.filing_window_secs)
  await Filings.put(tx, challenge_id, signed)
  if (buyer && 'buyer_submission' in authorization)
    await reserveCharges(scope, challenge_id, buyer, authorization.buyer_submission, given.bundle)
  return 'inserted'
}

async function reserveCharges(
  { tx, now }: Scope,
  challenge_id: string,
  buyer: Principal,
  submission: BuyerSubmission,
  bundle: Bundle,
): Promise<void> {
  const { dispute_fee_terminal: offered, dispute_lock_ref: locked } = submission
  const { fee, lock } = chargesOf(bundle, buyer.public_key)
  const { filing_window_secs, decision_rule_refs } = bundle.marketTerms.body
  const wrongFee = firstDifference(fee, offered)
  const wrongLock = firstDifference(lock, locked)
  ensure(!wrongFee, 'filing_mismatch', `the dispute fee's ${wrongFee} is not the schedule's`)
  ensure(!wrongLock, 'filing_mismatch', `the dispute lock's ${wrongLock} is not the schedule's`)
  ensure(now < locked.expiry, 'filing_mismatch', `the dispute lock expired at ${locked.expiry}`)
  // A lock id is the challenger's own, so nobody can take another's first.
  const lock_id = `${buyer.principal_id}:${locked.lock_id}`
  ensure(
    !(await tx.find(bond_reservations, { lock_id })),
    'filing_mismatch',
    'the lock id is bound to another challenge',
  )
  await requireSpendable(
    tx,
    buyer.principal_id,
    fee.amount.units + lock.amount.units,
    'for the fee and the bond',
  )
  await reserveBond(tx, {
    challenge_id,
    lock_id,
    owner: buyer.principal_id,
    units: lock.amount.units,
    fee_units: fee.amount.units,
    forfeits: Number(!decision_rule_refs.includes(RULES.returnBond)),
    // However short the window, a filing that was in time has long enough to be funded.
    fund_by: Math.min(locked.expiry, now + Math.max(filing_window_secs, MAX_REQUEST_SECS)),
    expires: locked.expiry,
  })
  await fenceCharge(tx, challenge_id, 'fee')
}
