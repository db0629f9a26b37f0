// The laws of a liability head, from its cutoff to its settlement.
import type { Law } from '../laws.js'
import {
  effectOf,
  groupBy,
  isIn,
  moved,
  one,
  prices,
  purchases,
  total,
  transfersOf,
  unreversedHeads,
  where,
  type World,
} from '../world.js'

const FINAL = ['finalizing', 'settled']

export const slashLaws: Law[] = [
  {
    name: 'one head a defect',
    says: 'A defect has at most one unreversed head.',
    covers: ['liability'],
    *ofState(world) {
      for (const finding of new Set(world.liabilities.map((head) => head.finding))) {
        const heads = unreversedHeads(world, finding).map(({ id }) => id)
        if (heads.length > 1) yield `${finding} has the heads ${heads.join(' and ')}`
      }
    },
  },
  {
    name: 'no sale above a frozen cutoff',
    says: "An unreversed head blocks its listing, and its cutoff is the listing's last slot. Claims are sealed only once their window and every slot have closed.",
    covers: ['liability', 'block', 'reservation'],
    *ofState(world) {
      for (const { id, state, finding, cutoff } of world.liabilities) {
        const reversed = state === 'reversed_before_impairment'
        if (!isIn(one(world.blocks, id), reversed ? 'lifted' : 'blocked'))
          yield `head ${id} is ${state}, and its block is ${one(world.blocks, id)?.state ?? 'absent'}`
        if (reversed) continue
        const last = where(world.reservations, 'finding', finding).reduce(
          (top, { slot }) => Math.max(top, slot ?? 0),
          0,
        )
        if (last !== cutoff) yield `head ${id} froze cutoff ${cutoff}, and the last slot is ${last}`
        if (state !== 'upheld_pending_claims' && purchases(world, finding, 'slot_reserved').length > 0)
          yield `head ${id} sealed its claims with a slot still open`
      }
    },
    ofStep: {
      'liability UPHOLD': ({ subject, at }, { liabilities }) =>
        at >= (one(liabilities, subject)?.claimDeadline ?? 0) && 'with no claim window',
      'liability OPEN_APPEAL': ({ subject, at }, { liabilities }) =>
        at < (one(liabilities, subject)?.claimDeadline ?? Infinity) && 'inside the claim window',
    },
  },
  {
    name: 'payouts sum to the slash',
    says: 'A slash pays out exactly its nonzero penalty, and repays every paid purchase in full.',
    covers: ['liability', 'challenge', 'effect'],
    *ofState(world) {
      for (const { id, finding, penalty } of world.liabilities) {
        if (penalty <= 0 || penalty > (one(world.allocations, finding)?.locked ?? 0))
          yield `head ${id} has a penalty of ${penalty}, which its collateral cannot pay`
        const payouts = transfersOf(world, id, 'impairment')
        if (payouts.length === 0) continue
        if (total(payouts) !== penalty) yield `head ${id} slashes ${penalty}, and paid out ${total(payouts)}`
        for (const [payer, paid] of groupBy(purchases(world, finding, 'consumed'), (sale) => sale.payer)) {
          const repaid = total(where(payouts, 'to', payer))
          if (repaid < prices(paid)) yield `${payer} spent ${prices(paid)}, and head ${id} repaid ${repaid}`
        }
      }
    },
  },
  {
    name: 'no slash before appeal finality',
    says: 'Collateral is slashed only after the appeal window, with every appeal denied and the outcome trusted. Exactly a granted appeal reverses a head, and nothing is slashed after that.',
    covers: ['liability', 'appeal', 'effect'],
    *ofState(world) {
      for (const head of world.liabilities) {
        const { id, state } = head
        const appeals = where(world.appeals, 'head', id)
        if (!isIn(head, ...FINAL) && moved(world, id, 'impairment') > 0)
          yield `head ${id} slashed while ${state}`
        if (appeals.some((appeal) => isIn(appeal, 'granted')) !== (state === 'reversed_before_impairment'))
          yield `head ${id} is ${state}, which its appeals do not bear out`
        if (appeals.some((appeal) => isIn(appeal, 'undecided')) && state !== 'pending_appeal')
          yield `head ${id} is ${state} with an appeal undecided`
        if (appeals.filter(({ bySeller }) => bySeller).length > 1)
          yield `the seller appealed head ${id} twice`
        if (head.appealWindow !== null && head.appealWindow <= 0) yield `head ${id} left no time to appeal`
      }
    },
    ofStep: {
      'liability FINALIZE': ({ subject, at }, { liabilities }) => {
        const head = one(liabilities, subject)
        if (head?.outcomeRevoked) return 'on the outcome of a revoked key'
        return at <= (head?.appealDeadline ?? Infinity) && 'inside the appeal window'
      },
      'appeal CREATE': ({ subject, at }, { appeals, liabilities }) => {
        const { head = null, bySeller } = one(appeals, subject) ?? {}
        return bySeller && at > (one(liabilities, head)?.appealDeadline ?? 0) && 'outside the appeal window'
      },
      'appeal DENY': ({ subject }, { appeals, liabilities }) =>
        one(liabilities, one(appeals, subject)?.head ?? null)?.outcomeRevoked &&
        'on the outcome of a revoked key',
    },
  },
  {
    name: 'effects keep their order',
    says: "A final head's root is anchored and confirmed, then its impairment, and only then, with no doubt about it, is its retraction published.",
    covers: ['effect', 'retraction', 'quarantine'],
    *ofState(world) {
      for (const { subject, purpose, attempted, anchored } of world.effects) {
        const head = attempted && one(world.liabilities, subject)
        if (!head) continue
        const earlier = { impairment: 'root', retraction: 'impairment' }[purpose]
        if (!isIn(head, ...FINAL))
          yield `the ${purpose} of ${subject} was dispatched while it is ${head.state}`
        if (purpose === 'root' && !anchored) yield `the root of ${subject} was dispatched with no anchor`
        if (earlier && !isConfirmed(world, subject, earlier))
          yield `the ${purpose} of ${subject} was dispatched before its ${earlier} was confirmed`
      }
      for (const { id, state, voluntary, inSignedEpoch } of world.retractions) {
        if (inSignedEpoch === false) yield `the retraction of ${id} is published in no signed epoch`
        const head = unreversedHeads(world, id)[0]?.id ?? ''
        if (!voluntary && state !== 'waiting_finality' && !isConfirmed(world, head, 'impairment'))
          yield `the retraction of ${id} is ${state} with no confirmed impairment`
      }
    },
    ofStep: {
      'effect DISPATCH': ({ subject, at }, world) => {
        const intent = one(world.effects, subject)
        return intent?.purpose === 'retraction' && inDoubt(world, intent.subject, at) && 'under a quarantine'
      },
      'quarantine RECONCILE': ({ subject }, world) =>
        (!isConfirmed(world, subject, 'impairment') || one(world.quarantines, subject)?.railDiffers) &&
        'though the rail does not show a confirmed impairment',
    },
  },
  {
    name: 'settled means confirmed',
    says: 'A finalizing head has its whole effect set fenced. A settled one has it confirmed, its retraction published, and no quarantine.',
    covers: ['liability', 'effect', 'quarantine', 'retraction'],
    *ofState(world) {
      for (const { id, state, finding } of world.liabilities.filter((head) => isIn(head, ...FINAL))) {
        for (const purpose of ['root', 'impairment', 'retraction'])
          if (!effectOf(world, id, purpose)) yield `head ${id} is ${state} with no ${purpose} fenced`
        if (state !== 'settled') continue
        for (const effect of where(world.effects, 'subject', id))
          if (effect.state !== 'confirmed')
            yield `head ${id} is settled with its ${effect.purpose} ${effect.state}`
        if (isIn(one(world.quarantines, id), 'quarantined')) yield `head ${id} is settled and quarantined`
        if (!isIn(one(world.retractions, finding), 'published'))
          yield `head ${id} is settled, and not published`
      }
    },
  },
]

const isConfirmed = (world: World, head: string, purpose: string): boolean =>
  isIn(effectOf(world, head, purpose), 'confirmed')

function inDoubt(world: World, head: string, at: number): boolean {
  const doubt = one(world.quarantines, head)
  return doubt !== undefined && doubt.madeAt < at && (doubt.state === 'quarantined' || at < doubt.since)
}
