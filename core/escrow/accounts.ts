// What an escrow service's own operator does: accounts, and money coming in and going out.
import { ensure } from '../../spec/result.js'
import type { Transaction, Write } from '../../store/engine/transaction.js'
import { parties } from '../../store/escrow/format.js'
import { account, post } from '../../store/venue/ledger.js'

export const openAccount = (tx: Transaction, party: string, public_key: string): Promise<Write> =>
  tx.record(parties, { party, public_key })

/** A reference names one payment, so that repeating the command cannot repeat the money. */
export async function payExternally(
  tx: Transaction,
  kind: 'deposit' | 'withdrawal',
  { party, units, reference }: { party: string; units: number; reference: string },
): Promise<Write> {
  ensure(await tx.find(parties, { party }), 'not_found', `no account is named ${party}`)
  const leg =
    kind === 'deposit' ? { from: account.external, to: party } : { from: party, to: account.external }
  return post(tx, { subject: `${party}:${reference}`, kind, ...leg, units })
}
