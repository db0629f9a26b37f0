// A key policy flattened into an artifact, each member under a prefix that names the role.
import { Key } from '../key.js'
import { Positive, Text, Whole } from '../scalars.js'
import type { KeyPolicy } from './common.js'

type Prefixed<Role extends string, A> = { [Name in keyof A & string as `${Role}_${Name}`]: A[Name] }

const prefixed = <Role extends string, A extends object>(role: Role, members: A): Prefixed<Role, A> =>
  Object.fromEntries(Object.entries(members).map(([name, value]) => [`${role}_${name}`, value])) as Prefixed<
    Role,
    A
  >

const BLOCK = {
  authority_id: Text,
  key: Key,
  key_epoch: Positive,
  valid_from: Whole,
  valid_until: Positive,
  revocation_status_ref: Text,
}

export const policyMembers = <Role extends string>(role: Role): Prefixed<Role, typeof BLOCK> =>
  prefixed(role, BLOCK)

export const policyBlock = <Role extends string>(
  role: Role,
  { rotation_policy_ref, ...block }: KeyPolicy,
): Prefixed<Role, Omit<KeyPolicy, 'rotation_policy_ref'>> => prefixed(role, block)
