// The quotas of a hosted tenant that its store enforces, so that they hold across replicas.
import type { Kysely } from 'kysely'
import { ensure } from '../../spec/result.js'
import type { Settings } from '../../spec/settings.js'
import { type NoArgs, query } from '../../store/venue/format.js'
import { AUDITOR, unfinishedJobs } from '../../store/venue/jobs.js'
import type { Database } from '../../store/venue/tables/index.js'
import type { Scope } from './venue.js'

/** Before a principal's replay is queued. The venue's own audits do not count. */
export async function requireQueueRoom({ tx, settings: { quotas } }: Scope): Promise<void> {
  if (!quotas) return
  const queued = (await unfinishedJobs(tx, {})).filter(
    (job) => job.state === 'queued' && job.owner !== AUDITOR,
  )
  ensure(
    queued.length < quotas.maxQueuedJobs,
    'queue_full',
    `the tenant's quota is ${quotas.maxQueuedJobs} queued replays`,
  )
}

/** After a purchase is reserved. Spend is all that was paid in this UTC month, and all that is still on order. */
export async function requireMonthlyBudget(scope: Scope): Promise<void> {
  const quota = scope.settings.quotas?.maxMonthlySpendUnits
  if (quota === undefined) return
  const spend = (await paidThisMonth(scope)) + total(await onOrder(scope.tx, {}))
  ensure(
    spend <= quota,
    'spend_quota',
    `the purchase would take this month's spend past the tenant's quota of ${quota} units`,
  )
}

/** What was paid in seconds that have passed never changes, so a busy month is added up only once. */
const tallies = new WeakMap<Settings, { month: number; until: number; units: number }>()

async function paidThisMonth({ tx, now, settings }: Scope): Promise<number> {
  const today = new Date(now * 1000)
  const month = Date.UTC(today.getUTCFullYear(), today.getUTCMonth()) / 1000
  const known = tallies.get(settings)
  let { until, units } = known?.month === month ? known : { until: month, units: 0 }
  if (until < now) {
    units += total(await paidBetween(tx, { from: until, until: now }))
    until = now
    tallies.set(settings, { month, until, units })
  }
  return units + total(await paidBetween(tx, { from: until, until: Number.MAX_SAFE_INTEGER }))
}

const total = ([row]: { units: number | null }[]): number => row?.units ?? 0

const prices = (db: Kysely<Database>) =>
  db.selectFrom('reservations').select(db.fn.sum<number | null>('price_units').as('units'))

const onOrder = query((db, _: NoArgs) => prices(db).where('state', 'in', ['open', 'slot_reserved']))

const paidBetween = query((db, { from, until }: { from: number; until: number }) =>
  prices(db)
    .where('closed_at', '>=', from)
    .where('closed_at', '<', until)
    .where('purchase_key', 'is not', null),
)
