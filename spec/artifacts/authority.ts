// Which key holds a role, and whether it has been revoked.
import { nullable } from '../codec.js'
import { Key } from '../key.js'
import { Positive, Text, Whole } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'
import { KeyPolicy } from './common.js'

const HOLDER = { authority_id: Text, key: Key, key_epoch: Positive }

export const KeyCertificate = artifact({
  schema: 'chio.finding.key-certificate.v1',
  members: { role: Text, policy: KeyPolicy, issued_at: Whole },
})
export type KeyCertificate = Envelope<BodyOf<typeof KeyCertificate>>

export const AuthorityStatus = artifact({
  schema: 'chio.finding.authority-status.v1',
  members: { status_ref: Text, ...HOLDER, revoked_from: nullable(Positive), observed_at: Positive },
})
export type AuthorityStatus = Envelope<BodyOf<typeof AuthorityStatus>>

export const KeyRevocation = artifact({
  schema: 'chio.finding.key-revocation.v1',
  members: { revocation_status_ref: Text, ...HOLDER, revoked_from: Positive, recorded_at: Positive },
})
export type KeyRevocation = Envelope<BodyOf<typeof KeyRevocation>>
