// A challenge's evaluation, and the head that an upheld verdict opens or joins in the same transaction.
import { block, challenge, liability } from '../index.js'
import { isIn } from '../world.js'
import { type Action, action, type Draft, EARLY, lapse, LATE, nowAt, only } from './draft.js'
import { lockOf } from './filing.js'
import { COLLATERAL, exposureOf, FINDING, highestSlot, PRICE, STAKE } from './sale.js'

export type Verdict = 'UPHOLD' | 'REJECT' | 'INDETERMINATE'

/** How a verdict's transaction departs from the truth. The guards must refuse each, or make it harmless. */
interface Flaw {
  readonly foreignOutcome?: boolean
  readonly sanctions?: boolean
  readonly exposureError?: number
  readonly cutoffError?: number
  readonly penalty?: number
  readonly claimDeadline?: number
  readonly retryDeadline?: number
}

const ANY_VERDICT = { "on another challenge's outcome": { foreignOutcome: true } }
const NO_FAULT_FOUND = { ...ANY_VERDICT, 'and opens a head': { sanctions: true } }

const FLAWS: Record<Verdict, Record<string, Flaw>> = {
  REJECT: NO_FAULT_FOUND,
  INDETERMINATE: { ...NO_FAULT_FOUND, 'with its retry deadline already past': { retryDeadline: EARLY } },
  UPHOLD: {
    ...ANY_VERDICT,
    'on an exposure read before the last bid': { exposureError: -PRICE },
    'with a cutoff below the last slot': { cutoffError: -1 },
    'with no penalty': { penalty: 0 },
    'with a penalty above the collateral': { penalty: 100 * PRICE },
    'with no claim window': { claimDeadline: EARLY },
  },
}

const WORDS = { UPHOLD: 'upholds', REJECT: 'rejects', INDETERMINATE: 'cannot decide' }

export const headName = (generation: number): string => `head${generation}`

export const hearing = (id: string, verdicts: readonly Verdict[]): Action[] => [
  action('venue', `the venue begins to evaluate ${id}`, (draft) => {
    draft.expects(challenge, id, 'BEGIN')
    const filed = draft.get('challenges', id)
    const retry = { retryDeadline: filed.retryDeadline ?? 0, ...(filed.retries > 0 && { now: nowAt(filed) }) }
    draft.step(challenge, id, 'BEGIN', { ...lockOf(draft, id), ...retry })
  }),
  action('venue', `the venue closes ${id} as expired`, (draft) =>
    draft.step(challenge, id, 'EXPIRE', lockOf(draft, id)),
  ),
  lapse(`the retry window of ${id} closes`, 'challenges', id, 'indeterminate_retryable'),
  ...verdicts.flatMap((verdict) => {
    const says = `the evaluator ${WORDS[verdict]} ${id}`
    const flawed = Object.entries(FLAWS[verdict]).map(([words, flaw]) =>
      action('fault', `${says}, ${words}`, (draft) => rule(draft, id, verdict, flaw)),
    )
    return [action('venue', says, (draft) => rule(draft, id, verdict, {})), ...flawed]
  }),
]

function rule(draft: Draft, id: string, verdict: Verdict, flaw: Flaw): void {
  draft.expects(challenge, id, verdict)
  const { retries } = draft.get('challenges', id)
  const { foreignOutcome = false, exposureError = 0, retryDeadline = LATE } = flaw
  const exposure = verdict === 'UPHOLD' || flaw.sanctions ? exposureOf(draft) : 0
  const signedExposure = exposure + exposureError
  only(signedExposure >= 0)
  const facts = { outcomeBinds: !foreignOutcome, now: EARLY, retryDeadline, retryCount: retries }
  const state = draft.step(challenge, id, verdict, { ...facts, signedExposure, exposure })
  if (foreignOutcome) draft.update('challenges', id, { foreignOutcome })
  if (state === 'indeterminate_retryable')
    draft.update('challenges', id, { retries: retries + 1, retryDeadline })
  // A closed challenge forgets its retry, so that states which differ only in that are one.
  else draft.update('challenges', id, { retries: 0, retryDeadline: null })
  if (state !== 'upheld' && !flaw.sanctions) return

  const heads = draft.all('liabilities')
  const joined = heads.find((head) => isIn(head, ...(liability.storage.exclusive?.states ?? [])))
  const head = joined?.id ?? headName(heads.length + 1)
  if (state === 'upheld') draft.update('challenges', id, { head })
  if (!joined) openHead(draft, head, id, signedExposure, flaw)
}

function openHead(draft: Draft, head: string, id: string, exposure: number, flaw: Flaw): void {
  const collateral = draft.balance(COLLATERAL)
  const { penalty = Math.min(STAKE + exposure, collateral), cutoffError = 0, claimDeadline = LATE } = flaw
  const cutoff = highestSlot(draft) + cutoffError
  const columns = { finding: FINDING, penalty, challenge: id, cutoff, claimDeadline }
  draft.create(
    liability,
    head,
    { penalty, collateral },
    { ...columns, appealWindow: null, appealDeadline: null },
  )
  draft.step(liability, head, 'UPHOLD', {
    challengeUpheld: draft.stateOf('challenges', id) === 'upheld',
    cutoff,
    highestSlot: highestSlot(draft),
    now: EARLY,
    claimDeadline,
  })
  draft.create(block, head, {}, { finding: FINDING })
}
