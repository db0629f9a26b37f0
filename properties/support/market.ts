// A venue in this process: the real core, store and HTTP server, under a clock that the test moves.
import { join } from 'node:path'
import { expect, type TestContext } from 'vitest'
import { Buyer } from '../../cli/client/buyer.js'
import { Seller } from '../../cli/client/seller.js'
import { listen } from '../../cli/server/app.js'
import { createServer } from '../../cli/server/server.js'
import { credentialOf } from '../../cli/venue/credentials.js'
import { initVenue } from '../../cli/venue/init.js'
import { FILES, openSite, type SiteOptions } from '../../cli/venue/site.js'
import { workOnce } from '../../cli/venue/work.js'
import { checkVenue } from '../../core/check.js'
import { addPrincipal, type Enrolment } from '../../core/operator/principals.js'
import { tick } from '../../core/tick.js'
import { attempt, isRefused, must } from '../../spec/result.js'
import type { Settings } from '../../spec/settings.js'
import { accounts } from '../../store/venue/tables/index.js'
import { listFix, type Runs, scriptedWork } from './fixtures.js'
import { chio, scratch } from './index.js'
import { freshDatabase } from './postgres.js'

export const DIALECTS = ['sqlite', 'postgres'] as const

export interface MarketOptions extends SiteOptions {
  dialect?: (typeof DIALECTS)[number]
  settings?: Partial<Settings>
  /** Replays run in the real sandbox. Otherwise they show what `market.runs` says. */
  sandbox?: boolean
  /** False leaves every replay in its queue. */
  worker?: boolean
  /** The clock's first reading. By default it is the real time, so that the built command agrees at first. */
  start?: number
}

export const OPENING = 100_000

export type Market = Awaited<ReturnType<typeof openMarket>>

/** It is closed when the test ends. */
export async function openMarket(test: TestContext, options: MarketOptions = {}) {
  const root = scratch()
  const repositories = scratch()
  const directory = join(root, 'market')
  let now = options.start ?? Math.floor(Date.now() / 1000)
  const clock = () => now
  const database = options.dialect === 'postgres' ? await freshDatabase(test) : undefined
  const settings = { auditRate: 0, ...options.settings }
  const parties = { buyer: { id: 'first-buyer' }, seller: { id: 'first-seller' } }
  const founding = { listen: '127.0.0.1:7143', repositoryRoot: repositories, ...parties, settings, database }
  await initVenue(directory, founding, { ports: { clock } })
  const profile = join(directory, FILES.profile)
  const site = await openSite(profile, { ...options, serve: true, ports: { clock, ...options.ports } })
  const { venue } = site
  const app = await createServer(site, { logger: { level: 'error' } })
  const endpoint = await listen(app, { host: '127.0.0.1', port: 0 })

  const enrol = async (enrolment: Enrolment) => {
    const enrolled = await venue.write((scope) => addPrincipal(venue, scope, enrolment))
    return { ...enrolled, credential: { ...credentialOf(site.profile, enrolled), endpoint } }
  }
  const work = () => (options.sandbox ? workOnce(site) : scriptedWork(venue, (id) => market.runs(id)))
  let working: Promise<unknown> | undefined
  const worker = setInterval(() => (working ??= attempt(work).finally(() => (working = undefined))), 15)
  if (options.worker === false) clearInterval(worker)
  let closed: Promise<unknown> | undefined
  const close = () => {
    clearInterval(worker)
    return (closed ??= Promise.all([app.close(), working]).then(() => venue.close()))
  }
  test.onTestFinished(close)

  const market = {
    site,
    venue,
    endpoint,
    profile,
    repositories,
    clock,
    close,
    /** What each round of a replay shows, where there is no sandbox. */
    runs: ((): Runs => 'contradicts') as (findingId: string) => Runs,
    async buyer(id: string, more: Partial<Enrolment> & { signingSeed?: string } = {}) {
      const enrolled = await enrol({ id, role: 'buyer', ...more })
      return Object.assign(
        new Buyer(enrolled.credential, { clock, retries: 0, signingSeed: more.signingSeed }),
        enrolled,
      )
    },
    async seller(id: string, more: Partial<Enrolment> = {}) {
      const enrolled = await enrol({ id, role: 'seller', repositoryRoot: repositories, ...more })
      return Object.assign(new Seller(enrolled.credential, { clock, retries: 0 }), enrolled)
    },
    /** Lists a fix as if it had been replayed, and gives its id. */
    list: (seller: string, terms: Parameters<typeof listFix>[2] = {}) => listFix(venue, seller, terms),
    /** Moves the clock, and nothing else. */
    jump: (secs: number) => void (now += secs),
    /** Moves the clock and ticks. No chore may be refused. */
    async pass(secs = 0) {
      now += secs
      expect((await tick(venue)).failures).toEqual([])
    },
    /** Every account that is not empty. */
    async balances() {
      const all = await venue.read(({ tx }) => tx.all(accounts))
      return Object.fromEntries(
        all.filter(({ units }) => units !== 0).map(({ account, units }) => [account, units]),
      )
    },
    async expectLawful() {
      expect(must(await checkVenue(venue.store)).violations).toEqual([])
    },
    /** Runs an operator command of the built executable, which reads the real clock. */
    operator: (...args: string[]) => chio(['finding', 'operator', ...args, '--profile', profile, '--json']),
  }
  return market
}

/** The refusal that some work ends with. */
export async function refusalOf(work: Promise<unknown>) {
  const result = await attempt(() => work)
  if (!isRefused(result))
    throw new Error(`expected a refusal, and got ${JSON.stringify(result.right)?.slice(0, 200)}`)
  return result.left
}

export const codeOf = async (work: Promise<unknown>) => (await refusalOf(work)).code
