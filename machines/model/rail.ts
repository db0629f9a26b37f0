// Effect intents, and a rail that may fail, act late, or leave its outcome unknown.
import { effect } from '../index.js'
import { type Action, action, type Draft, only } from './draft.js'

export interface Intent {
  readonly subject: string
  readonly purpose: string
  /** What the rail does, once, under this intent's key. */
  perform?(draft: Draft): void
  /** Whether the rail shows it done. */
  observed(draft: Draft): boolean
}

const KINDS: Readonly<Record<string, string>> = {
  fee: 'fee',
  fee_return: 'fee',
  bond_funding: 'challenge_bond',
  bond_return: 'challenge_bond',
  root: 'root_intent',
  impairment: 'seller_impair',
  retraction: 'retraction',
}

export const kindOf = (purpose: string): string => KINDS[purpose] ?? purpose

export const keyOf = (subject: string, purpose: string): string => `${subject}.${purpose}`

export const isConfirmed = (draft: Draft, subject: string, purpose: string): boolean =>
  draft.stateOf('effects', keyOf(subject, purpose)) === 'confirmed'

/** An intent that moves one sum. */
export const payment = (
  subject: string,
  purpose: string,
  from: string,
  to: string,
  units: number,
): Intent => ({
  subject,
  purpose,
  perform: (draft) => draft.post(subject, purpose, from, to, units),
  observed: (draft) => draft.find('transfers', `${subject} ${purpose} ${to}`) !== undefined,
})

export function fence(draft: Draft, { subject, purpose }: Intent): void {
  const columns = { subject, purpose, attempted: false, anchored: false, voidedAt: null }
  draft.create(effect, keyOf(subject, purpose), {}, columns)
}

/** A fenced intent goes through a rail that does not fail. */
export function carryOut(draft: Draft, intent: Intent): void {
  dispatch(draft, intent)
  intent.perform?.(draft)
  confirm(draft, intent)
}

/** Everything that can happen to a fenced intent on a faulty rail. */
export function onFaultyRail(intent: Intent): Action[] {
  const key = keyOf(intent.subject, intent.purpose)
  return [
    action('venue', `the venue dispatches ${key}`, (draft) => dispatch(draft, intent)),
    // A request that was given up on may still arrive, until the rail has voided its key.
    action('venue', `the rail performs ${key}`, (draft) => {
      const { attempted, voidedAt } = draft.get('effects', key)
      only(intent.perform && attempted && voidedAt === null && !intent.observed(draft))
      intent.perform(draft)
    }),
    action('venue', `the venue confirms ${key}`, (draft) => confirm(draft, intent)),
    action('fault', `${key} fails`, (draft) => draft.step(effect, key, 'FAIL', {})),
    action('fault', `${key} is quarantined`, (draft) => draft.step(effect, key, 'QUARANTINE', {})),
  ]
}

function dispatch(draft: Draft, { subject, purpose }: Intent): void {
  const key = keyOf(subject, purpose)
  draft.expects(effect, key, 'DISPATCH')
  const { voidedAt, anchored } = draft.get('effects', key)
  draft.step(effect, key, 'DISPATCH', {
    kind: kindOf(purpose),
    voided: voidedAt !== null,
    headState: draft.stateOf('liabilities', subject) ?? null,
    anchored,
    rootConfirmed: isConfirmed(draft, subject, 'root'),
    impairmentConfirmed: isConfirmed(draft, subject, 'impairment'),
    quarantined: draft.stateOf('quarantines', subject) === 'quarantined',
  })
  draft.update('effects', key, { attempted: true })
}

function confirm(draft: Draft, intent: Intent): void {
  const key = keyOf(intent.subject, intent.purpose)
  draft.expects(effect, key, 'CONFIRM')
  draft.step(effect, key, 'CONFIRM', { observationMatches: intent.observed(draft) })
}
