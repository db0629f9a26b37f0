// The quotas of a hosted tenant that its store enforces, so that they hold across replicas.
import { View } from '../../machines/framework/view.js'
import { AUDITOR } from '../../machines/job.js'
import { UNFINISHED } from '../../machines/listing.js'
import { sum, UnixSeconds } from '../../spec/brands.js'
import { ensure } from '../../spec/result.js'
import type { Settings } from '../../spec/settings.js'
import { jobs, reservations } from '../../store/venue/tables/index.js'
import { paidBetween } from '../../store/venue/totals.js'
import type { Scope } from './venue.js'

/** Before a principal's replay is queued. The venue's own audits do not count. */
export async function requireQueueRoom({ tx, settings: { quotas } }: Scope): Promise<void> {
  if (!quotas) return
  const queued = (await tx.all(jobs, { state: 'queued' })).filter(({ owner }) => owner !== AUDITOR)
  ensure(
    queued.length < quotas.maxQueuedJobs,
    'queue_full',
    `the tenant's quota is ${quotas.maxQueuedJobs} queued replays`,
  )
}

/** Spend is all that was paid in this UTC month, and all that is still on order once `reserve` has run. */
export async function withinMonthlyBudget(scope: Scope, reserve: () => Promise<unknown>): Promise<void> {
  const quota = scope.settings.quotas?.maxMonthlySpendUnits
  if (quota === undefined) return void (await reserve())
  // First, since a query after a write drops the rows that were loaded for the whole group.
  const paid = await paidEarlierThisMonth(scope)
  await reserve()
  ensure(
    paid + (await scope.tx.look(spendInProgress)) <= quota,
    'spend_quota',
    `the purchase would take this month's spend past the tenant's quota of ${quota} units`,
  )
}

/** What is on order, and what has been paid in this very second. */
function spendInProgress(view: View): number {
  const paid = view.all(reservations, { closed_at: view.now }).filter((each) => each.purchase_key !== null)
  return (
    view.sum(reservations, 'price_units', { state: UNFINISHED }) + sum(paid.map((each) => each.price_units))
  )
}

/** What was paid in seconds that have passed never changes, so a busy month is added up only once. */
const tallies = new WeakMap<Settings, { month: number; until: UnixSeconds; units: number }>()

async function paidEarlierThisMonth({ tx, now, settings }: Scope): Promise<number> {
  const today = new Date(now * 1000)
  const month = UnixSeconds.of(Date.UTC(today.getUTCFullYear(), today.getUTCMonth()) / 1000)
  const known = tallies.get(settings)
  const { until, units } = known?.month === month && known.until <= now ? known : { until: month, units: 0 }
  if (until === now) return units
  const total = units + ((await paidBetween(tx, until, now))[0]?.units ?? 0)
  tallies.set(settings, { month, until: now, units: total })
  return total
}
