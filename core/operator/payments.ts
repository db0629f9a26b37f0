// Money coming into the venue, and going out.
import type { Transaction, Write } from '../../store/engine/transaction.js'
import { account, post, spend } from '../../store/venue/ledger.js'
import { principalNamed } from '../../store/venue/principals.js'

/** A reference names one deposit, so that repeating the command cannot repeat the money. */
export async function deposit(tx: Transaction, id: string, units: number, reference: string): Promise<Write> {
  const to = (await principalNamed(tx, id)).principal_id
  return post(tx, { subject: `${id}:${reference}`, kind: 'deposit', from: account.external, to, units })
}

const VENUE_ACCOUNTS = [account.communityFund, account.auditPool, account.challengePool]

/** From a principal's account, or from the community fund or one of the two pools. */
export async function withdrawal(
  tx: Transaction,
  id: string,
  units: number,
  reference: string,
): Promise<Write> {
  const from = VENUE_ACCOUNTS.includes(id) ? id : (await principalNamed(tx, id)).principal_id
  return spend(tx, { subject: `${id}:${reference}`, kind: 'withdrawal', from, to: account.external, units })
}
