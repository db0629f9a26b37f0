// A challenge's filing, and the fee and bond that go with a buyer's.
import { bond, challenge, effect } from '../index.js'
import { isLiveChallenge } from '../world.js'
import { type Action, action, type Draft, EARLY, lapse, LATE, nowAt, only, PAST } from './draft.js'
import { carryOut, fence, type Intent, isConfirmed, keyOf, onFaultyRail, payment } from './rail.js'
import { FINDING, isSlashed } from './sale.js'

export const FEE = 1
export const BOND = 5
const POOL = 'pool:local-challenge-administration'

export const audit = (id: string): Action[] => [
  action('user', `the venue audits the fix, as ${id}`, (draft) => submit(draft, id, null)),
  compensation(id),
]

/** The fee and the bond go through a rail that does not fail, so filing is one action and the return another. */
export function promptFiling(id: string, buyer: string): Action[] {
  const { fee, funding, giveBack } = intentsOf(id, buyer)
  return [
    action('user', `${buyer} files ${id}, and pays its fee and bond`, (draft) => {
      submit(draft, id, buyer)
      for (const intent of [fee, funding]) {
        fence(draft, intent)
        carryOut(draft, intent)
      }
      lock(draft, id, buyer)
    }),
    action('venue', `the venue returns the bond of ${id}`, (draft) => {
      fenceReturn(draft, giveBack)
      carryOut(draft, giveBack)
      dispose(draft, id, 'RETURN')
    }),
    ...bondActions(id),
  ]
}

/** Each commit of a filing is its own action, on a faulty rail. A filing's own clock is its time to fund. */
export function stepwiseFiling(id: string, buyer: string): Action[] {
  const { fee, funding, giveBack, feeBack } = intentsOf(id, buyer)
  const fencing = (intent: Intent, when: (draft: Draft) => boolean): Action =>
    action('venue', `the venue fences ${keyOf(id, intent.purpose)}`, (draft) => {
      only(draft.stateOf('challenges', id) === 'submitted' && when(draft))
      fence(draft, intent)
    })
  const voiding = ({ purpose, observed }: Intent): Action =>
    action('venue', `the rail voids ${keyOf(id, purpose)}`, (draft) => {
      const key = keyOf(id, purpose)
      const { state, voidedAt } = draft.get('effects', key)
      only(isOverdue(draft, id) && voidedAt === null && !observed(draft))
      if (state !== 'failed') draft.step(effect, key, 'FAIL', {})
      draft.update('effects', key, { voidedAt: PAST })
    })
  return [
    action('user', `${buyer} files ${id}`, (draft) => submit(draft, id, buyer)),
    lapse(`the time to fund ${id} runs out`, 'challenges', id, 'submitted'),
    fencing(fee, (draft) => !isOverdue(draft, id)),
    fencing(funding, (draft) => !isOverdue(draft, id)),
    fencing(feeBack, (draft) => isFundingClosed(draft, id) && isConfirmed(draft, id, 'fee')),
    voiding(fee),
    voiding(funding),
    action('venue', `the venue locks the bond of ${id}`, (draft) => lock(draft, id, buyer)),
    action('fault', `the seller locks the bond of ${id}`, (draft) => lock(draft, id, 'seller')),
    action('venue', `the venue fences ${keyOf(id, 'bond_return')}`, (draft) => fenceReturn(draft, giveBack)),
    action('venue', `the venue marks the bond of ${id} returned`, (draft) => dispose(draft, id, 'RETURN')),
    ...bondActions(id),
    ...[fee, funding, giveBack, feeBack].flatMap(onFaultyRail),
  ]
}

export const lockOf = (draft: Draft, id: string): Parameters<typeof challenge.next<'EXPIRE'>>[2] => ({
  buyer: draft.get('challenges', id).challenger !== null,
  locked: draft.stateOf('bonds', id) === 'locked',
  now: nowAt(draft.find('bonds', id)),
  lockExpiresAt: LATE,
})

const intentsOf = (id: string, buyer: string) => ({
  fee: payment(id, 'fee', buyer, POOL, FEE),
  feeBack: payment(id, 'fee_return', POOL, buyer, FEE),
  funding: payment(id, 'bond_funding', buyer, `bond:${id}`, BOND),
  giveBack: payment(id, 'bond_return', `bond:${id}`, buyer, BOND),
})

const bondActions = (id: string): Action[] => [
  action('clock', `the lock of ${id} expires`, (draft) => {
    only(draft.stateOf('challenges', id) === 'submitted' && !draft.get('bonds', id).late)
    draft.update('bonds', id, { late: true })
  }),
  action('venue', `the venue forfeits the bond of ${id}`, (draft) => {
    dispose(draft, id, 'FORFEIT')
    draft.post(id, 'bond_forfeit', `bond:${id}`, POOL, BOND)
  }),
  compensation(id),
]

const compensation = (id: string): Action =>
  action('venue', `the venue closes ${id} as unfunded`, (draft) => {
    draft.expects(challenge, id, 'COMPENSATE')
    const fee = draft.find('effects', keyOf(id, 'fee'))
    draft.step(challenge, id, 'COMPENSATE', {
      ...lockOf(draft, id),
      fundingClosed: isFundingClosed(draft, id),
      feeOwed: fee !== undefined && fee.voidedAt === null && !isConfirmed(draft, id, 'fee_return'),
    })
  })

function submit(draft: Draft, id: string, challenger: string | null): void {
  only(!draft.find('challenges', id))
  const backing = draft.get('allocations', FINDING)
  const facts = {
    now: nowAt(backing),
    filingDeadline: challenger === null ? Infinity : EARLY,
    collateralHeld: backing.state === 'consumed',
    headSettled: isSlashed(draft),
  }
  const columns = { finding: FINDING, challenger, retries: 0, retryDeadline: null, head: null }
  draft.create(challenge, id, facts, columns)
}

function lock(draft: Draft, id: string, owner: string): void {
  const filed = draft.get('challenges', id)
  const facts = {
    ownedByChallenger: owner === filed.challenger,
    challengeClosed: !isLiveChallenge(filed),
    fundingConfirmed: isConfirmed(draft, id, 'bond_funding'),
  }
  draft.create(bond, id, facts, { owner, units: BOND, expiresAt: LATE })
}

function fenceReturn(draft: Draft, giveBack: Intent): void {
  const id = giveBack.subject
  only(draft.stateOf('bonds', id) === 'locked' && !isLiveChallenge(draft.get('challenges', id)))
  fence(draft, giveBack)
}

function dispose(draft: Draft, id: string, event: 'RETURN' | 'FORFEIT'): void {
  draft.expects(bond, id, event)
  const filed = draft.get('challenges', id)
  draft.step(bond, id, event, {
    challengeClosed: !isLiveChallenge(filed),
    challengeState: filed.state,
    returnFenced: draft.find('effects', keyOf(id, 'bond_return')) !== undefined,
    returnConfirmed: isConfirmed(draft, id, 'bond_return'),
  })
}

/** An audit has no time to fund. */
function isOverdue(draft: Draft, id: string): boolean {
  const { late, challenger } = draft.get('challenges', id)
  return late === true || challenger === null
}

const isFundingClosed = (draft: Draft, id: string): boolean =>
  isOverdue(draft, id) && draft.find('effects', keyOf(id, 'bond_funding'))?.voidedAt !== null
