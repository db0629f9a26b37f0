// Which keys a verifier believes: those that governance certified, chained from the one root that it pins.
import { AuthorityStatus, KeyCertificate } from '../../spec/artifacts/authority.js'
import { isValidAt, type KeyPolicy } from '../../spec/artifacts/common.js'
import { MAX_READING_AGE_SECS } from '../../spec/limits/venue.js'
import { type Market, type Pin, PINNED_ROLES } from '../../spec/market.js'
import type { KeyEvidence } from '../../spec/proof.js'
import { abort, ensure, must } from '../../spec/result.js'
import { verify } from '../signing/envelope.js'

const ROOT = PINNED_ROLES.governanceRoot

export class Trust {
  private readonly certified: KeyCertificate['body'][] = []
  private readonly readings: AuthorityStatus['body'][]

  /** Aborts on a certificate or a reading that does not verify, or that contradicts a pin. */
  constructor(
    readonly market: Market,
    { certificates, signerStatuses }: KeyEvidence,
  ) {
    const roots = new Set([market.governanceRoot.keyHex])
    // Each root is certified by the one before, so roots come first and in order.
    const rank = ({ body }: KeyCertificate): number => (body.role === ROOT ? body.policy.key_epoch : 2 ** 53)
    for (const certificate of certificates.toSorted((a, b) => rank(a) - rank(b))) {
      const { role, policy } = must(verify(KeyCertificate, certificate))
      const rooted = roots.has(certificate.signerKey)
      ensure(rooted, 'wrong_signer', `the ${role} key is not certified by the pinned governance root`)
      const pin = pinFor(market, role)
      const agrees = !pin || (pin.keyEpoch === policy.key_epoch) === (pin.keyHex === policy.key)
      ensure(agrees, 'wrong_signer', `the ${role} key of epoch ${policy.key_epoch} is not the pinned one`)
      if (role === ROOT) roots.add(policy.key)
      this.certified.push(certificate.body)
    }
    this.readings = signerStatuses.map((reading) => {
      this.require('authority-status', reading.signerKey, reading.body.observed_at)
      return must(verify(AuthorityStatus, reading))
    })
  }

  /** The roles for which governance vouches for a key. */
  rolesOf(key: string): string[] {
    return this.certified.filter(({ policy }) => policy.key === key).map(({ role }) => role)
  }

  find(role: string, key: string): KeyPolicy | undefined {
    return this.certified.find((each) => each.role === role && each.policy.key === key)?.policy
  }

  require(role: string, key: string, at: number): KeyPolicy {
    const policy = this.find(role, key) ?? abort('wrong_signer', `${key} is not a certified ${role} key`)
    ensure(isValidAt(policy, at), 'wrong_signer', `the ${role} key was not valid at ${at}`)
    return policy
  }

  /** When a key was revoked from, or null if it was not. Undefined means that no fresh reading says. */
  revokedFrom(key: string, now: number): number | null | undefined {
    const isFresh = (observed: number): boolean => observed <= now && now - observed <= MAX_READING_AGE_SECS
    const fresh = this.readings.filter((reading) => reading.key === key && isFresh(reading.observed_at))
    return fresh.length === 1 ? fresh[0]?.revoked_from : undefined
  }

  /** Whether a fresh reading shows that the key could sign at that time. */
  wasLive(policy: KeyPolicy, at: number, now: number): boolean {
    const revoked = this.revokedFrom(policy.key, now)
    return isValidAt(policy, at) && revoked !== undefined && at < (revoked ?? Infinity)
  }

  /** Any revocation counts here, even a later one, because a signer can backdate. */
  isInGoodStanding(policy: KeyPolicy, at: number, now: number): boolean {
    return isValidAt(policy, at) && this.revokedFrom(policy.key, now) === null
  }
}

function pinFor(market: Market, role: string): Pin | undefined {
  if (role === 'status-feed-operator') return market.statusFeedOperator.authority
  const name = (Object.keys(PINNED_ROLES) as (keyof typeof PINNED_ROLES)[]).find(
    (each) => PINNED_ROLES[each] === role,
  )
  return name && market[name]
}
