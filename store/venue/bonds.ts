// A dispute bond: reserved, then locked, then disposed of once.
import { bond } from '../../machines/bond.js'
import { challenge } from '../../machines/challenge.js'
import { ensure } from '../../spec/result.js'
import { create, step } from '../engine/step.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { effectFor, isConfirmed } from './effects.js'
import { account, post } from './ledger.js'
import { bond_reservations, bonds, challenges, type Database } from './tables/index.js'

export type BondTerms = Database['bond_reservations']

const Bonds = { lifecycle: bond, table: bonds }

export const isClosed = (challengeState: string): boolean =>
  challenge.states.some(({ name, terminal }) => terminal && name === challengeState)

/** Permanent: neither the lock id nor the challenge can take other terms afterwards. */
export async function reserveBond(tx: Transaction, terms: Omit<BondTerms, 'bond_class'>): Promise<Write> {
  const row = { ...terms, bond_class: 'dispute' }
  if (await tx.isRecorded(bond_reservations, row)) return 'existing_same'
  const { challenger, state } = await tx.get(challenges, { challenge_id: terms.challenge_id })
  ensure(challenger, 'bond_unfunded', 'a venue audit posts no bond')
  ensure(challenger === terms.owner, 'bond_unfunded', 'only the challenger can post its bond')
  ensure(!isClosed(state), 'bond_unfunded', 'the challenge has closed')
  return tx.record(bond_reservations, row)
}

export const lockBond = (tx: Transaction, challenge_id: string): Promise<Write> =>
  create(tx, Bonds, { challenge_id }, async () => {
    const { challenger, state } = await tx.get(challenges, { challenge_id })
    return {
      ownedByChallenger: (await tx.find(bond_reservations, { challenge_id }))?.owner === challenger,
      challengeClosed: isClosed(state),
      fundingConfirmed: await isConfirmed(tx, challenge_id, 'bond_funding'),
    }
  })

export async function disposeOfBond(
  tx: Transaction,
  challenge_id: string,
  event: 'RETURN' | 'FORFEIT',
): Promise<Write> {
  const { state } = await tx.get(challenges, { challenge_id })
  const returning = await effectFor(tx, challenge_id, 'bond_return')
  const { write } = await step(tx, Bonds, challenge_id, {
    event,
    facts: () => ({
      challengeClosed: isClosed(state),
      challengeState: state,
      returnFenced: returning !== undefined,
      returnConfirmed: returning?.state === 'confirmed',
    }),
  })
  if (event === 'FORFEIT') {
    const { units } = await tx.get(bond_reservations, { challenge_id })
    const from = account.bond(challenge_id)
    await post(tx, { subject: challenge_id, kind: 'bond_forfeit', from, to: account.challengePool, units })
  }
  return write
}
