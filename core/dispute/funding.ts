// The money of a buyer's challenge: its fee and bond coming in, and going back or being forfeited.
import { hashParts } from '../../spec/canonical.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { type BondTerms, disposeOfBond, isClosed, lockBond } from '../../store/venue/bonds.js'
import { closeUnfunded } from '../../store/venue/challenges.js'
import { type Effect, effectFor } from '../../store/venue/effects.js'
import { account, type Leg } from '../../store/venue/ledger.js'
import { bond_reservations, bonds, challenges } from '../../store/venue/tables/index.js'
import { abandon, drive, fenceInstruction } from '../rail/effects.js'
import type { Venue } from '../venue/venue.js'

const feeKey = (operation: string, { challenge_id: id }: BondTerms): string =>
  hashParts('chio.finding.effect.fee.v1', id, hashParts(`chio.finding.${operation}-operation.v1`, id))

const bondKey = (direction: string, { challenge_id, lock_id }: BondTerms): string =>
  hashParts(`chio.finding.dispute-bond-${direction}.v1`, challenge_id, lock_id)

const feeLeg = ({ owner, fee_units }: BondTerms): Leg => ({
  from: owner,
  to: account.challengePool,
  units: fee_units,
})
const bondLeg = ({ owner, challenge_id, units }: BondTerms): Leg => ({
  from: owner,
  to: account.bond(challenge_id),
  units,
})
const back = ({ from, to, units }: Leg): Leg => ({ from: to, to: from, units })

/** Each direction has its own key, so a confirmed debit can never pass for the credit. */
const CHARGES = {
  fee: (terms: BondTerms) => ({ key: feeKey('dispute-fee', terms), leg: feeLeg(terms) }),
  fee_return: (terms: BondTerms) => ({ key: feeKey('dispute-fee-return', terms), leg: back(feeLeg(terms)) }),
  bond_funding: (terms: BondTerms) => ({ key: bondKey('funding', terms), leg: bondLeg(terms) }),
  bond_return: (terms: BondTerms) => ({ key: bondKey('return', terms), leg: back(bondLeg(terms)) }),
}

export async function fenceCharge(
  tx: Transaction,
  challenge_id: string,
  purpose: keyof typeof CHARGES,
): Promise<string> {
  const { key, leg } = CHARGES[purpose](await tx.get(bond_reservations, { challenge_id }))
  await fenceInstruction(tx, { key, subject: challenge_id, purpose }, { legs: [leg] })
  return key
}

/** Collects the fee, funds the bond and locks it; or, past the time for that, unwinds. Gives any intent that stalled. */
export async function fund(
  venue: Venue,
  challenge_id: string,
  options = { atOnce: false },
): Promise<Effect | undefined> {
  for (const purpose of ['fee', 'bond_funding'] as const) {
    const key = await venue.write(async ({ tx, now }) => {
      const isOverdue = now >= (await tx.get(bond_reservations, { challenge_id })).fund_by
      return isOverdue || !(await isUnfunded(tx, challenge_id))
        ? undefined
        : fenceCharge(tx, challenge_id, purpose)
    })
    if (!key) return unwind(venue, challenge_id)
    const effect = await drive(venue, key, options)
    if (effect.state !== 'confirmed') return effect
  }
  await venue.write(({ tx }) => lockBond(tx, challenge_id))
  return undefined
}

const isUnfunded = async (tx: Transaction, challenge_id: string): Promise<boolean> =>
  !isClosed((await tx.get(challenges, { challenge_id })).state) && !(await tx.find(bonds, { challenge_id }))

/** Learns for certain what the rail did. A bond that was funded after all is locked; otherwise the fee goes back. */
async function unwind(venue: Venue, challenge_id: string): Promise<Effect | undefined> {
  if (!(await venue.read(({ tx }) => isUnfunded(tx, challenge_id)))) return undefined
  const ended = async (purpose: 'fee' | 'bond_funding'): Promise<Effect | undefined> => {
    const effect = await venue.read(({ tx }) => effectFor(tx, challenge_id, purpose))
    return effect && abandon(venue, effect)
  }
  const funding = await ended('bond_funding')
  if (funding?.state === 'confirmed') return void (await venue.write(({ tx }) => lockBond(tx, challenge_id)))
  if (funding && funding.voided_at === null) return funding

  const fee = await ended('fee')
  if (fee?.voided_at === null) {
    if (fee.state !== 'confirmed') return fee
    const returned = await drive(
      venue,
      await venue.write(({ tx }) => fenceCharge(tx, challenge_id, 'fee_return')),
    )
    if (returned.state !== 'confirmed') return returned
  }
  return void (await venue.write(({ tx }) => closeUnfunded(tx, challenge_id)))
}

/** Disposes of the bond of a closed challenge: forfeited if it was rejected and the listing says so, else returned. */
export async function settleBond(venue: Venue, challenge_id: string): Promise<void> {
  const key = await venue.write(async ({ tx }) => {
    const { state } = await tx.get(challenges, { challenge_id })
    if (!isClosed(state) || (await tx.find(bonds, { challenge_id }))?.state !== 'locked') return undefined
    const forfeits =
      state === 'rejected' && (await tx.get(bond_reservations, { challenge_id })).forfeits === 1
    return forfeits
      ? void (await disposeOfBond(tx, challenge_id, 'FORFEIT'))
      : fenceCharge(tx, challenge_id, 'bond_return')
  })
  if (key && (await drive(venue, key)).state === 'confirmed')
    await venue.write(({ tx }) => disposeOfBond(tx, challenge_id, 'RETURN'))
}
