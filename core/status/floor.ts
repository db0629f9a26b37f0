// What a buyer remembers of a feed, so that an old or forked epoch cannot bring a retracted finding back.
import { OperatorAuthorization } from '../../spec/artifacts/status.js'
import { canonical } from '../../spec/canonical.js'
import { closed, list, literal, type TypeOf } from '../../spec/codec.js'
import { decide, ensure, isRefused, type Result } from '../../spec/result.js'
import { Hash, Positive } from '../../spec/scalars.js'
import type { VerifiedStatus } from './proof.js'

const SCHEMA = 'chio.finding.status-floor.v1'

export const Floor = closed({
  schema: literal(SCHEMA),
  authorization: OperatorAuthorization,
  map_epoch: Positive,
  epoch_id: Hash,
  root_hash: Hash,
  trusted_time: Positive,
  retracted: list(Hash),
})
export type Floor = TypeOf<typeof Floor>

/** A proof that `verifyStatusProof` accepted, with the pin and the time that it used. */
export interface Observation extends Pick<VerifiedStatus, 'status' | 'proof'> {
  readonly authorization: OperatorAuthorization
  readonly now: number
}

export interface Observed {
  /** Store it whatever the verdict: a refused proof may still have shown a retraction. */
  readonly floor: Floor
  readonly verdict: Result<VerifiedStatus['status']>
}

export function observe(stored: Floor | undefined, observation: Observation): Observed {
  const { status, proof, authorization, now } = observation
  const seen = {
    schema: SCHEMA,
    authorization: { ...authorization, revoked_from: authorization.revoked_from ?? null },
    map_epoch: proof.map_epoch,
    epoch_id: proof.status_epoch_id,
    root_hash: proof.root_hash,
    trusted_time: now,
  } as const
  const floor: Floor = stored ?? { ...seen, retracted: [] }
  const trusted = decide(() => checkOperator(floor.authorization, authorization))
  if (isRefused(trusted)) return { floor, verdict: trusted }

  const known = floor.retracted.includes(proof.finding_id)
  const retracted =
    status === 'retracted' && !known ? [...floor.retracted, proof.finding_id] : floor.retracted
  const verdict = decide(() => {
    checkProgress(floor, { ...seen, retracted })
    ensure(
      !known || status === 'retracted',
      'status_equivocation',
      `finding ${proof.finding_id} was proved retracted before`,
    )
    return status
  })
  return { floor: { ...(isRefused(verdict) ? floor : seen), retracted }, verdict }
}

function checkOperator(
  { feed_id, operator: held }: OperatorAuthorization,
  next: OperatorAuthorization,
): void {
  const { authority_id, rotation_policy_ref, key, key_epoch } = next.operator
  ensure(next.feed_id === feed_id, 'status_floor_mismatch', `the floor follows feed ${feed_id}`)
  ensure(
    authority_id === held.authority_id && rotation_policy_ref === held.rotation_policy_ref,
    'status_floor_mismatch',
    'the floor follows another operator or rotation policy',
  )
  ensure(
    key_epoch >= held.key_epoch,
    'status_rollback',
    `key epoch ${key_epoch} is below the floor's ${held.key_epoch}`,
  )
  ensure(
    key_epoch > held.key_epoch || key === held.key,
    'status_equivocation',
    `key epoch ${key_epoch} had another key`,
  )
}

function checkProgress(floor: Floor, next: Floor): void {
  const epoch = next.map_epoch
  ensure(
    next.trusted_time >= floor.trusted_time,
    'clock_rollback',
    `the last check was at ${floor.trusted_time}`,
  )
  ensure(
    epoch >= floor.map_epoch,
    'status_rollback',
    `epoch ${epoch} is below the floor's ${floor.map_epoch}`,
  )
  if (epoch > floor.map_epoch) return
  ensure(
    next.epoch_id === floor.epoch_id && next.root_hash === floor.root_hash,
    'status_equivocation',
    `epoch ${epoch} had another id or root`,
  )
  ensure(
    canonical(next.authorization) === canonical(floor.authorization),
    'status_rollback',
    'the operator authorization changed without a later epoch',
  )
}
