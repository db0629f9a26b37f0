// The default rail: the venue's own ledger, in transactions of its own.
import { digestOf, hashParts } from '../../spec/canonical.js'
import { abort } from '../../spec/result.js'
import type { Store } from '../../store/engine/store.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { spend } from '../../store/venue/ledger.js'
import { rail_postings } from '../../store/venue/tables/index.js'
import type { Observation, Rail } from './port.js'

export const ledgerRail = (store: Store): Rail => ({
  submit: (instruction) =>
    store.transact(async (tx) => {
      const { idempotency_key: key, subject, kind, legs } = instruction
      const isNew = await claim(tx, key, digestOf(instruction))
      if (isNew && kind !== 'root') for (const leg of legs) await spend(tx, { subject, kind, ...leg })
      return (await observation(tx, key)) ?? abort('rail_failed', `the key ${key} is void`)
    }),
  observe: (key) => store.read((tx) => observation(tx, key)),
  cancel: (key) =>
    store.transact(async (tx) => {
      await claim(tx, key, null)
      return observation(tx, key)
    }),
})

/** Whichever of an instruction and a cancellation comes first has the key for good. */
async function claim(
  tx: Transaction,
  idempotency_key: string,
  instruction_sha256: string | null,
): Promise<boolean> {
  if (await tx.find(rail_postings, { idempotency_key })) return false
  await tx.insert(rail_postings, { idempotency_key, instruction_sha256, posted_at: tx.now })
  return true
}

async function observation(tx: Transaction, idempotency_key: string): Promise<Observation | undefined> {
  const instruction_sha256 = (await tx.find(rail_postings, { idempotency_key }))?.instruction_sha256
  if (!instruction_sha256) return undefined
  const tx_hash = `0x${hashParts('chio.finding.ledger-posting.v1', idempotency_key, instruction_sha256)}`
  return { instruction_sha256, tx_hash, final: true }
}
