// Takes one liability head as far as it can go now: sealed, final, and settled.
import { digestOf } from '../../spec/canonical.js'
import { abort, must } from '../../spec/result.js'
import type { Transaction, Write } from '../../store/engine/transaction.js'
import { caseHead } from '../../store/venue/cases.js'
import * as intents from '../../store/venue/effects.js'
import { type Head, openSlots, settle, unreversedHead } from '../../store/venue/liabilities.js'
import { endListing } from '../../store/venue/listings.js'
import { clearRetraction } from '../../store/venue/retractions.js'
import { bonds, liabilities, quarantines, retractions } from '../../store/venue/tables/index.js'
import { drive, confirmationOf } from '../rail/effects.js'
import { publishStatus } from '../status/feed.js'
import type { Scope, Venue } from '../venue/venue.js'
import { appealForVenue } from './appeal.js'
import { sealAndHold } from './claims.js'
import { finalize } from './finalize.js'
import { matterOf } from './governance.js'

export async function advanceHead(venue: Venue, liability_key: string): Promise<void> {
  /** Looks before it writes, so that a head which is only waiting never holds up a sale. */
  const when = async (isDue: Due, act: (scope: Scope, head: Head) => Promise<unknown>): Promise<void> => {
    const dueHead = async ({ tx }: Scope): Promise<Head | undefined> => {
      const head = await tx.get(liabilities, { liability_key })
      return (await isDue(tx, head)) ? head : undefined
    }
    if (await venue.read(dueHead))
      await venue.write((scope) => dueHead(scope).then((head) => head && act(scope, head)))
  }
  await when(claimsClosed, async (scope, head) => sealAndHold(scope, await matterOf(scope, head)))
  await when(appealClosed, finalizeOrAppeal)
  for (const purpose of ['root', 'impairment'] as const) {
    const effect = await venue.read(({ tx }) => intents.effectFor(tx, liability_key, purpose))
    if (
      !effect ||
      (effect.state !== 'confirmed' && (await drive(venue, effect.intent_key)).state !== 'confirmed')
    )
      return
  }
  await when(retractionOwed, publishRetraction)
  await when(onlyRecordsLeft, confirmRecordsAndSettle)
}

type Due = (tx: Transaction, head: Head) => Promise<boolean>

const claimsClosed: Due = async (tx, head) =>
  head.state === 'upheld_pending_claims' &&
  tx.now >= (head.claim_deadline ?? Infinity) &&
  (await openSlots(tx, head)) === 0

const appealClosed: Due = async (tx, { state, appeal_deadline, liability_key }) =>
  state === 'pending_appeal' &&
  tx.now > (appeal_deadline ?? Infinity) &&
  (await caseHead(tx, liability_key))?.kind === 'sanction'

const retractionOwed: Due = async (tx, { liability_key }) =>
  !(await intents.isQuarantined(tx, liability_key)) &&
  !(await intents.isConfirmed(tx, liability_key, 'retraction'))

const onlyRecordsLeft: Due = async (tx, { state, liability_key, upheld_challenge_id }) =>
  state === 'finalizing' &&
  (await intents.isConfirmed(tx, liability_key, 'retraction')) &&
  (await tx.find(bonds, { challenge_id: upheld_challenge_id ?? '' }))?.state !== 'locked'

/** An outcome under a revoked key never settles: the venue appeals it, and that appeal can only be granted. */
async function finalizeOrAppeal(scope: Scope, head: Head): Promise<unknown> {
  const matter = await matterOf(scope, head)
  const sanction = (await caseHead(scope.tx, head.liability_key))?.case_id ?? ''
  return matter.outcomeLive ? finalize(scope, matter, sanction) : appealForVenue(scope, matter, sanction)
}

async function publishRetraction(scope: Scope, { liability_key, finding_id }: Head): Promise<void> {
  const { tx } = scope
  await confirmLocally(tx, liability_key, 'retraction', async () => {
    await clearRetraction(tx, finding_id)
    if ((await tx.get(retractions, { finding_id })).state !== 'published') await publishStatus(scope)
    const { state, intent_sha256, map_epoch } = await tx.get(retractions, { finding_id })
    return state === 'published' && [intent_sha256, map_epoch]
  })
}

async function confirmRecordsAndSettle(
  { tx }: Scope,
  { liability_key, finding_id, upheld_challenge_id }: Head,
): Promise<void> {
  const challenge_id = upheld_challenge_id ?? ''
  await confirmLocally(tx, liability_key, 'fee_record', () => intents.isConfirmed(tx, challenge_id, 'fee'))
  await confirmLocally(
    tx,
    liability_key,
    'bond_record',
    async () => (await tx.get(bonds, { challenge_id })).state === 'returned',
  )
  await settle(tx, liability_key)
  await endListing(tx, finding_id, 'retracted')
}

/** An effect that happens in the venue's own store is dispatched, done and confirmed in one transaction. */
async function confirmLocally(
  tx: Transaction,
  key: string,
  purpose: intents.Purpose,
  act: () => Promise<unknown>,
): Promise<void> {
  const effect = await intents.effectFor(tx, key, purpose)
  if (!effect) return
  await intents.dispatch(tx, effect.intent_key, effect.attempt_count + 1)
  const seen = await act()
  const confirmation = { tx_hash: `0x${effect.intent_digest}`, reconciliation_sha256: digestOf(seen) }
  await intents.confirm(tx, effect.intent_key, seen !== false, confirmation)
}

/** Clears a head's quarantine, if the rail shows its impairment again exactly as it was confirmed. */
export async function reconcileHead(
  venue: Venue,
  findingId: string,
): Promise<{ liabilityKey: string; write: Write }> {
  const impairment = await venue.read(async ({ tx }) => {
    const liability_key = (await unreversedHead(tx, findingId))?.liability_key ?? ''
    const quarantined =
      (await tx.find(quarantines, { liability_key })) &&
      (await intents.effectFor(tx, liability_key, 'impairment'))
    return quarantined ?? abort('not_found', `no head of ${findingId} has been quarantined`)
  })
  const seen = must(await venue.rail.observe(impairment.intent_key))
  const write = await venue.write(({ tx }) =>
    intents.reconcile(tx, impairment.subject, seen && confirmationOf(seen)),
  )
  return { liabilityKey: impairment.subject, write }
}
