// The gate through which the venue's Argon policy sees an admission or a purchase before it commits.
import { canonical } from '../../spec/canonical.js'
import { closed, list, type TypeOf } from '../../spec/codec.js'
import { must } from '../../spec/result.js'
import { Str } from '../../spec/scalars.js'
import type { Settings } from '../../spec/settings.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { isClosed } from '../../store/venue/bonds.js'
import { stored } from '../../store/venue/documents.js'
import { type Database, principals, worklist } from '../../store/venue/tables/index.js'
import type { Policy, VenueFacts } from '../argon/policy.js'
import type { Scope } from './venue.js'

type Package = NonNullable<Settings['policy']>

const loaded = new WeakMap<Package, Policy>()

// A venue without a policy never loads the engine.
const engine = () => import('../argon/policy.js')

export async function policyIn(source: Package): Promise<Policy> {
  const files = Object.fromEntries(source.files.map(({ path, text }) => [path, text]))
  const policy = loaded.get(source) ?? must((await engine()).loadPolicy(files))
  loaded.set(source, policy)
  return policy
}

const WRITTEN = { admission: 'findings', purchase: 'purchases' } as const

/** Judges the finding or purchase with this id, which the transaction has just written. A refusal undoes it. */
export async function gate(
  { tx, now, settings }: Scope,
  write: keyof typeof WRITTEN,
  id: string,
): Promise<void> {
  if (!settings.policy) return
  const policy = await policyIn(settings.policy)
  const { judge, readsOf } = await engine()
  const kinds = readsOf(policy, write)
  if (kinds.length === 0) return

  const before: Partial<VenueFacts> = {}
  const added: Partial<VenueFacts> = {}
  for (const kind of new Set([...kinds, WRITTEN[write]])) {
    const rows: readonly { id: string }[] = await LOADERS[kind](tx)
    const isNew = (row: { id: string }): boolean => kind === WRITTEN[write] && row.id === id
    Object.assign(before, { [kind]: rows.filter((row) => !isNew(row)) })
    Object.assign(added, { [kind]: rows.filter(isNew) })
  }
  for (const [ordinal, report] of must(judge(policy, { before, added, now })).entries())
    await tx.record(worklist, {
      subject: id,
      ordinal,
      report: canonical({ write, ...report }),
      reported_at: now,
    })
}

const Report = closed({
  write: Str,
  check: Str,
  code: Str,
  severity: Str,
  verdict: Str,
  tuple: list(Str),
  message: Str,
})

export type Reported = TypeOf<typeof Report> & { subject: string; reportedAt: number }

/** The operator's worklist, oldest first. */
export const reportsOf = async (tx: Transaction): Promise<Reported[]> =>
  (await tx.all(worklist))
    .map(({ subject, report, reported_at }) => ({
      subject,
      reportedAt: reported_at,
      ...stored(Report, report, 'a report'),
    }))
    .sort((a, b) => a.reportedAt - b.reportedAt)

const principalsIn = (role: string) => async (tx: Transaction) =>
  (await tx.all(principals, { role })).map(({ principal_id }) => ({ id: principal_id }))

const LOADERS: { [Kind in keyof VenueFacts]: (tx: Transaction) => Promise<VenueFacts[Kind]> } = {
  sellers: principalsIn('seller'),
  buyers: principalsIn('buyer'),
  findings: (tx) =>
    tx
      .kysely<Database>()
      .selectFrom('admissions')
      .innerJoin('findings', 'findings.finding_id', 'admissions.finding_id')
      .select([
        'findings.finding_id as id',
        'seller',
        'topic',
        'price_units as price',
        'created_at as admittedAt',
      ])
      .execute(),
  purchases: (tx) =>
    tx
      .kysely<Database>()
      .selectFrom('reservations')
      .select(['reservation_id as id', 'buyer', 'finding_id as finding'])
      .select(['price_units as price', 'created_at as purchasedAt'])
      .where('state', 'in', ['open', 'slot_reserved', 'consumed'])
      .execute(),
  async challenges(tx) {
    const rows = await tx
      .kysely<Database>()
      .selectFrom('challenges as filed')
      .leftJoin('liabilities as head', 'head.liability_key', 'filed.liability_key')
      .select(['challenge_id as id', 'filed.finding_id as finding', 'filed.created_at as filedAt'])
      .select(['filed.state as state', 'head.state as head'])
      .execute()
    return rows.map(({ state, head, ...filed }) => {
      const stands = state === 'upheld' && head !== 'reversed_before_impairment'
      return { ...filed, standing: stands ? 'upheld' : isClosed(state) ? 'closed' : 'live' }
    })
  },
}
