// A head from its claim window to its reversal or settlement.
import { appeal, block, liability, quarantine, retraction } from '../index.js'
import { isIn } from '../world.js'
import { type Action, action, type Draft, EARLY, lapse, nowAt, only } from './draft.js'
import { carryOut, fence, type Intent, isConfirmed, keyOf, kindOf, onFaultyRail } from './rail.js'
import { COLLATERAL, FINDING, purchasesIn } from './sale.js'

/** On a rail that does not fail, each effect is one action. */
export function promptHead(head: string): Action[] {
  const effects = intentsOf(head).map((intent) =>
    action('venue', `the venue carries out ${keyOf(head, intent.purpose)}`, (draft) => {
      only(draft.stateOf('effects', keyOf(head, intent.purpose)) === 'pending')
      if (intent.purpose === 'root') anchor(draft, head)
      if (intent.purpose === 'retraction' && draft.stateOf('retractions', FINDING) !== 'published') {
        clear(draft, head)
        publish(draft, true)
      }
      carryOut(draft, intent)
    }),
  )
  return [...headActions(head), ...effects]
}

export const stepwiseHead = (head: string): Action[] => [
  ...headActions(head),
  ...intentsOf(head).flatMap(onFaultyRail),
  action('fault', `the effects of ${head} are fenced early`, (draft) => {
    only(draft.stateOf('liabilities', head) === 'pending_appeal')
    for (const intent of intentsOf(head)) fence(draft, intent)
  }),
  action('venue', `the venue anchors the root of ${head}`, (draft) => anchor(draft, head)),
  action('venue', 'the venue clears the retraction', (draft) => clear(draft, head)),
  action('venue', 'the venue signs an epoch with the retraction', (draft) => publish(draft, true)),
  action('fault', 'the retraction is marked published with no epoch', (draft) => publish(draft, false)),
  action('fault', `the rail stops showing the impairment of ${head}`, (draft) => {
    const impairment = draft.get('effects', keyOf(head, 'impairment'))
    only(draft.stateOf('liabilities', head) === 'finalizing' && isIn(impairment, 'confirmed', 'quarantined'))
    draft.create(quarantine, head, {}, { railDiffers: true })
  }),
  action('venue', `the rail shows the impairment of ${head} again`, (draft) => {
    only(draft.get('quarantines', head).railDiffers)
    draft.update('quarantines', head, { railDiffers: false })
  }),
  action('venue', `the operator reconciles ${head}`, (draft) =>
    draft.step(quarantine, head, 'RECONCILE', {
      evidenceMatches: !draft.get('quarantines', head).railDiffers,
      impairmentConfirmed: isConfirmed(draft, head, 'impairment'),
    }),
  ),
]

export const appeals = (head: string): Action[] => [
  action('user', `the seller appeals ${head}`, (draft) => lodge(draft, head, true)),
  action('venue', `the operator grants the appeal of ${head}`, (draft) => {
    draft.step(appeal, undecided(draft, head), 'GRANT', {})
    reverse(draft, head)
  }),
  action('venue', `the operator denies the appeal of ${head}`, (draft) =>
    draft.step(appeal, undecided(draft, head), 'DENY', {
      outcomeLive: !draft.get('liabilities', head).outcomeRevoked,
    }),
  ),
  action('fault', `${head} is reversed with no grant`, (draft) => reverse(draft, head)),
  action('fault', `the block of ${head} is lifted by itself`, (draft) => lift(draft, head)),
]

export const revocation = (head: string): Action[] => [
  action('fault', `the key that signed the outcome of ${head} is revoked`, (draft) => {
    const row = draft.get('liabilities', head)
    only(isIn(row, 'upheld_pending_claims', 'pending_appeal') && !row.outcomeRevoked)
    draft.update('liabilities', head, { outcomeRevoked: true })
  }),
  action('venue', `the venue appeals ${head}`, (draft) => {
    only(draft.get('liabilities', head).outcomeRevoked)
    lodge(draft, head, false)
  }),
]

const headActions = (head: string): Action[] => [
  lapse(`the claim window of ${head} closes`, 'liabilities', head, 'upheld_pending_claims'),
  action('venue', `the venue seals the claims of ${head}`, (draft) => seal(draft, head, 1)),
  action('fault', `the claims of ${head} are sealed with no appeal window`, (draft) => seal(draft, head, 0)),
  lapse(`the appeal window of ${head} closes`, 'liabilities', head, 'pending_appeal'),
  action('venue', `the venue finalizes ${head}`, (draft) => finalize(draft, head, intentsOf(head))),
  action('fault', `${head} is finalized with no retraction fenced`, (draft) =>
    finalize(draft, head, intentsOf(head).slice(0, -1)),
  ),
  action('venue', `the venue settles ${head}`, (draft) => {
    draft.expects(liability, head, 'SETTLE')
    draft.step(liability, head, 'SETTLE', {
      effects: effectSet(draft, head),
      quarantined: draft.stateOf('quarantines', head) === 'quarantined',
      anchored: draft.find('effects', keyOf(head, 'root'))?.anchored === true,
    })
  }),
]

const intentsOf = (subject: string): Intent[] => [
  { subject, purpose: 'root', observed: () => true },
  {
    subject,
    purpose: 'impairment',
    perform: (draft) => slash(draft, subject),
    observed: (draft) => draft.all('transfers').some((each) => each.subject === subject),
  },
  {
    subject,
    purpose: 'retraction',
    observed: (draft) => draft.stateOf('retractions', FINDING) === 'published',
  },
]

/** Buyers first, and the rest to the fund. A penalty that falls short shows in the last buyer's share. */
function slash(draft: Draft, head: string): void {
  const { penalty, cutoff } = draft.get('liabilities', head)
  let left = penalty
  for (const { payer, price, slot } of purchasesIn(draft, 'consumed')) {
    const share = Number(slot) <= Number(cutoff) ? Math.min(left, price) : 0
    draft.post(head, 'impairment', COLLATERAL, payer, share)
    left -= share
  }
  draft.post(head, 'impairment', COLLATERAL, 'fund:community', left)
}

function seal(draft: Draft, head: string, appealWindow: number): void {
  draft.expects(liability, head, 'OPEN_APPEAL')
  const row = draft.get('liabilities', head)
  draft.step(liability, head, 'OPEN_APPEAL', {
    now: nowAt(row),
    claimDeadline: Number(row.claimDeadline),
    openSlots: purchasesIn(draft, 'slot_reserved').length,
    appealWindowSecs: appealWindow,
  })
  draft.update('liabilities', head, { appealWindow, appealDeadline: EARLY })
}

function finalize(draft: Draft, head: string, intents: Intent[]): void {
  draft.expects(liability, head, 'FINALIZE')
  for (const intent of intents) if (!draft.find('effects', keyOf(head, intent.purpose))) fence(draft, intent)
  const row = draft.get('liabilities', head)
  draft.step(liability, head, 'FINALIZE', {
    now: nowAt(row),
    appealDeadline: Number(row.appealDeadline),
    sanctionGoverns: appealsOf(draft, head).every((each) => isIn(each, 'denied')),
    outcomeLive: !row.outcomeRevoked,
    effects: effectSet(draft, head),
  })
  if (!draft.find('retractions', FINDING)) draft.create(retraction, FINDING, {}, { voluntary: false })
}

const effectSet = (draft: Draft, head: string) =>
  intentsOf(head).flatMap(({ purpose }) => {
    const state = draft.stateOf('effects', keyOf(head, purpose))
    return state ? [{ kind: kindOf(purpose), state }] : []
  })

function anchor(draft: Draft, head: string): void {
  only(!draft.get('effects', keyOf(head, 'root')).anchored)
  draft.update('effects', keyOf(head, 'root'), { anchored: true })
}

function clear(draft: Draft, head: string): void {
  const inDoubt = draft.stateOf('quarantines', head) === 'quarantined'
  draft.step(retraction, FINDING, 'CLEAR', {
    voluntary: draft.get('retractions', FINDING).voluntary,
    impairmentFinal: isConfirmed(draft, head, 'impairment') && !inDoubt,
  })
}

function publish(draft: Draft, inSignedEpoch: boolean): void {
  draft.step(retraction, FINDING, 'PUBLISH', { inSignedEpoch })
  draft.update('retractions', FINDING, { inSignedEpoch })
}

const appealsOf = (draft: Draft, head: string) => draft.all('appeals').filter((each) => each.head === head)

function undecided(draft: Draft, head: string): string {
  const found = appealsOf(draft, head).find((each) => isIn(each, 'undecided'))
  only(found)
  return found.id
}

/** The case index admits one appeal of each sanction. */
function lodge(draft: Draft, head: string, bySeller: boolean): void {
  const row = draft.get('liabilities', head)
  const earlier = appealsOf(draft, head)
  only(earlier.every((each) => isIn(each, 'denied')))
  const facts = {
    headState: row.state,
    bySeller,
    now: nowAt(row),
    appealDeadline: row.appealDeadline ?? 0,
    earlierAppeals: earlier.length,
  }
  draft.create(appeal, `${head}.appeal${earlier.length + 1}`, facts, { head, bySeller })
}

function reverse(draft: Draft, head: string): void {
  draft.expects(liability, head, 'REVERSE')
  const appealGranted = appealsOf(draft, head).some((each) => isIn(each, 'granted'))
  draft.step(liability, head, 'REVERSE', { appealGranted })
  lift(draft, head)
}

function lift(draft: Draft, head: string): void {
  const holderReversed = draft.stateOf('liabilities', head) === 'reversed_before_impairment'
  draft.step(block, head, 'LIFT', { holderReversed })
}
