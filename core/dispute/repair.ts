// Restores signed filings that a damaged store has lost. It restores all that are missing, or none.
import { Challenge } from '../../spec/artifacts/challenge.js'
import { digestOf } from '../../spec/canonical.js'
import { ensure, must } from '../../spec/result.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { challenges, documents } from '../../store/venue/tables/index.js'
import { verify } from '../signing/envelope.js'
import { Filings } from '../venue/documents.js'

export async function repairFilings(
  tx: Transaction,
  filings: readonly Challenge[],
): Promise<{ inserted: number; existingSame: number }> {
  let inserted = 0
  for (const signed of filings) {
    const { challenge_id } = must(verify(Challenge, signed))
    const row = await tx.find(challenges, { challenge_id, envelope_sha256: digestOf(signed) })
    ensure(row, 'conflict', `the venue has no challenge with the digest of the filing ${challenge_id}`)
    if ((await Filings.put(tx, challenge_id, signed)) === 'inserted') inserted++
  }
  for (const { challenge_id: subject } of await tx.all(challenges))
    ensure(
      await tx.find(documents, { subject, kind: 'filing' }),
      'conflict',
      `the filing of ${subject} would still be missing`,
    )
  return { inserted, existingSame: filings.length - inserted }
}
