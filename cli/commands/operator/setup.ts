import { join } from 'node:path'
import { configure, revokeKey, rotateKey } from '../../../core/operator/setup.js'
import { marketOf } from '../../../core/venue/market.js'
import type { Scope } from '../../../core/venue/venue.js'
import { canonical } from '../../../spec/canonical.js'
import { ensure } from '../../../spec/result.js'
import { Destination, PrincipalId } from '../../../spec/scalars.js'
import { isPostgresUrl } from '../../../store/engine/backend.js'
import { writeWhole } from '../../host/files.js'
import { columns, labelled, short, time } from '../../output.js'
import { loopbackAddress } from '../../venue/address.js'
import { clientProfileOf } from '../../venue/credentials.js'
import { initVenue } from '../../venue/init.js'
import { existingDirectory, readSettings, seconds, shownSettings } from '../../venue/settings.js'
import { endpointOf, FILES, type Site, withSite } from '../../venue/site.js'
import { type HandlerOf, kebab } from '../declare.js'
import { typed } from '../typed.js'
import type * as declared from './index.js'

export const init: HandlerOf<typeof declared.init> = async (flags) => {
  const { directory, listen, database, sandbox, challengeWindow, claimWindow, appealWindow, policy } = flags
  loopbackAddress(listen)
  ensure(database === undefined || isPostgresUrl(database), 'usage', '--database takes a postgres:// URL')
  const given = {
    sandbox,
    challengeWindow,
    claimWindow,
    appealWindow,
    policy,
    openingBalance: flags.openingBalance?.toString(),
  }
  const settings = {
    ...readSettings(Object.entries(given)),
    toolchains: flags.toolchain.map(existingDirectory),
  }
  const party = (role: string, id: string, payout: string) => ({
    id: typed(PrincipalId, `--${role}-principal`, id),
    payoutDestination: typed(Destination, `--${role}-payout`, payout.toLowerCase()),
  })
  const buyer = party('buyer', flags.buyerPrincipal, flags.buyerPayout ?? `0x${'1'.repeat(40)}`)
  const seller = party('seller', flags.sellerPrincipal, flags.sellerPayout ?? `0x${'2'.repeat(40)}`)
  const repositoryRoot = existingDirectory(flags.repositoryRoot)
  await initVenue(directory, { listen, repositoryRoot, buyer, seller, settings, database })

  const file = (name: keyof typeof FILES): string => `${directory.replace(/\/+$/, '')}/${FILES[name]}`
  const made = {
    profile: file('profile'),
    clientProfile: file('clientProfile'),
    buyerClient: file('buyerClient'),
    sellerClient: file('sellerClient'),
    listen,
    repositoryRoot,
    buyerPrincipal: buyer.id,
    sellerPrincipal: seller.id,
  }
  const shown = {
    ...made,
    listen: endpointOf(made),
    credentials: 'retained in separate mode-0600 client files',
  }
  const labels = Object.entries(shown).map(
    ([name, value]) => [kebab(name).replaceAll('-', '_'), value] as const,
  )
  return {
    json: { schema: 'chio.finding.operator-profile.v1', ...made },
    text: labelled(Object.fromEntries(labels)),
  }
}

export const configureVenue: HandlerOf<typeof declared.configure> = ({ profile, changes }) => {
  const pairs = changes.map((change) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(change) ?? []
    ensure(key, 'usage', `${change} is not KEY=VALUE`)
    return [key, value] as const
  })
  const wanted = readSettings(pairs)
  return withSite(profile, async ({ venue }) => {
    const { settings } = await (pairs.length > 0
      ? venue.write((scope) => configure(venue, scope, wanted))
      : venue.read(async (scope) => scope))
    const { json, labels } = shownSettings(settings)
    return { json, text: labelled(labels) }
  })
}

const keysIn = ({ keys }: Scope, role?: string) =>
  keys.rows
    .filter((row) => !role || row.role === role)
    .sort((a, b) => (a.role === b.role ? a.epoch - b.epoch : a.role < b.role ? -1 : 1))
    .map(({ role, epoch, state, public_key, revoked_from }) => ({
      role,
      epoch,
      state,
      key: public_key,
      revokedFrom: revoked_from,
    }))

function shownKeys(keys: ReturnType<typeof keysIn>) {
  const rows = keys.map(({ role, epoch, state, key, revokedFrom }) => [
    role,
    epoch,
    state,
    short(key),
    revokedFrom && time(revokedFrom),
  ])
  return { json: { keys }, text: columns(['ROLE', 'EPOCH', 'STATE', 'KEY', 'REVOKED_FROM'], rows) }
}

export const keys: HandlerOf<typeof declared.listKeys> = ({ profile }) =>
  withSite(profile, ({ venue }) => venue.read(async (scope) => shownKeys(keysIn(scope))))

/** Older credentials follow a new key by its certificate. Clients that take a pin as it is need the new file. */
function afterKeyChange({ directory, profile }: Site, scope: Scope, role: string) {
  writeWhole(
    join(directory, FILES.clientProfile),
    canonical(clientProfileOf({ ...profile, market: marketOf(scope.keys) })),
  )
  return shownKeys(keysIn(scope, role))
}

export const rotate: HandlerOf<typeof declared.rotateKey> = ({ profile, role }) =>
  withSite(profile, async (site) =>
    afterKeyChange(site, await site.venue.write((scope) => rotateKey(site.venue, scope, role)), role),
  )

export const revoke: HandlerOf<typeof declared.revokeKey> = ({ profile, role, epoch, from }) =>
  withSite(profile, async (site) => {
    const revoked = await site.venue.write((scope) =>
      revokeKey(site.venue, scope, {
        role,
        epoch,
        from: from === undefined ? undefined : moment(from, scope.now),
      }),
    )
    return afterKeyChange(site, revoked.scope, role)
  })

function moment(text: string, now: number): number {
  const at = /^\d+$/.test(text)
    ? Number(text)
    : /^\d{4}-/.test(text)
      ? Math.floor(Date.parse(text) / 1000)
      : now - seconds(text)
  ensure(
    Number.isSafeInteger(at) && at > 0,
    'usage',
    `${text} is not Unix seconds, a date or a length of time`,
  )
  return at
}
