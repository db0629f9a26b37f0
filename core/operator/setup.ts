// Founding a venue, and changing its settings and keys.
import { KeyRevocation } from '../../spec/artifacts/authority.js'
import { canonical } from '../../spec/canonical.js'
import { decode } from '../../spec/codec.js'
import { VENUE_ROLES } from '../../spec/market.js'
import { abort, ensure, isRefused } from '../../spec/result.js'
import { Settings } from '../../spec/settings.js'
import { noFacts, step } from '../../store/engine/step.js'
import { endListing } from '../../store/venue/listings.js'
import { admissions, type Database, settings } from '../../store/venue/tables/index.js'
import { signersOf } from '../sale/admit.js'
import { seal } from '../signing/envelope.js'
import { publishStatus } from '../status/feed.js'
import { Keys, makeKey } from '../venue/authority.js'
import { Packages, Revocations } from '../venue/documents.js'
import { policyOf } from '../venue/keyring.js'
import { policyIn } from '../venue/policy.js'
import { latestSettings, type Scope, type Venue } from '../venue/venue.js'

type KeyRow = Database['keys']

/** Gives an empty store its keys, its settings and its first status epoch. */
export async function found(venue: Venue, scope: Scope, chosen: Partial<Settings>): Promise<Scope> {
  ensure(scope.keys.rows.length === 0, 'conflict', 'the database holds a venue already')
  const root = await makeKey(scope, 'governance-root')
  for (const role of VENUE_ROLES) if (role !== 'governance-root') await makeKey(scope, role, root)
  const founded = await configure(venue, scope, chosen)
  await publishStatus(founded)
  return founded
}

export async function configure(venue: Venue, scope: Scope, changes: Partial<Settings>): Promise<Scope> {
  const { tx, now } = scope
  const decoded = decode(Settings, { ...scope.settings, ...changes })
  if (isRefused(decoded)) abort('bad_setting', decoded.left.cause)
  if (changes.policy) await policyIn(changes.policy)
  const version = ((await latestSettings(tx, {}))[0]?.version ?? 0) + 1
  await tx.insert(settings, { version, body: canonical(decoded.right), set_at: now })
  return venue.revised(scope)
}

function keyOf({ keys }: Scope, role: string, epoch?: number): KeyRow {
  const epochs = keys.epochsOf(role)
  const roles = [...new Set(keys.rows.map((row) => row.role))].sort().join(', ')
  ensure(epochs.length > 0, 'not_found', `no role is named ${role}; the roles are ${roles}`)
  return (
    epochs.at(epoch === undefined ? -1 : epoch - 1) ?? abort('not_found', `${role} has no epoch ${epoch}`)
  )
}

/** Retires a role's key for the next epoch's. Listings keep the keys that they pinned. */
export async function rotateKey(venue: Venue, scope: Scope, role: string): Promise<Scope> {
  const root = scope.keys.signer('governance-root')
  await step(scope.tx, Keys, keyOf(scope, role).public_key, { event: 'RETIRE', facts: noFacts })
  await makeKey(scope, role, root)
  return venue.revised(scope)
}

/**
 * Distrusts all that a key signed from a time on, and ends the listings that rely on it.
 * If it was the role's current key, the role gets a new one.
 */
export async function revokeKey(
  venue: Venue,
  scope: Scope,
  { role, epoch, from = scope.now }: { role: string; epoch?: number; from?: number },
): Promise<{ scope: Scope; revocation: KeyRevocation }> {
  const { tx, now, keys } = scope
  ensure(
    role !== 'governance-root',
    'bad_setting',
    'every client pins the governance root, so it can only be rotated',
  )
  const row = keyOf(scope, role, epoch)
  const earlier = await Revocations.find(tx, row.public_key)
  await step(tx, Keys, row.public_key, {
    event: 'REVOKE',
    content: { from },
    facts: () => ({ now, revokedFrom: from }),
    set: () => ({ revoked_from: from }),
  })
  if (earlier) return { scope, revocation: earlier }
  const root = keys.signer('governance-root')
  const { revocation_status_ref, authority_id, key, key_epoch } = policyOf(row)
  const body = { revocation_status_ref, authority_id, key, key_epoch, revoked_from: from, recorded_at: now }
  const revocation = seal(KeyRevocation, body, root)
  await Revocations.put(tx, key, revocation)
  if (row.state === 'active') await makeKey(scope, role, root)
  for (const listing of await tx.all(admissions, { state: 'active' })) {
    const fix = role === 'replay' ? await Packages.find(tx, listing.finding_id) : undefined
    if (signersOf(listing, fix).includes(key)) await endListing(tx, listing.finding_id, 'key_revoked')
  }
  return { scope: await venue.revised(scope), revocation }
}
