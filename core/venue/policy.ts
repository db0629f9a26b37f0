// The gate through which the venue's Argon policy sees an admission or a purchase before it commits.
import { VENUE_CONCEPTS, type VenueRow } from '../../spec/argon/venue.js'
import { canonical } from '../../spec/canonical.js'
import { closed, list, type TypeOf } from '../../spec/codec.js'
import { isRefused, must } from '../../spec/result.js'
import { Str } from '../../spec/scalars.js'
import { DEFAULT_PRICE_UNITS, type Settings } from '../../spec/settings.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { stored } from '../../store/venue/documents.js'
import type { Window } from '../../store/venue/list.js'
import { reportList } from '../../store/venue/lists.js'
import { policyRows } from '../../store/venue/policy.js'
import { type Database, worklist } from '../../store/venue/tables/index.js'
import type { Judgement, LoadRows, Policy } from '../argon/policy/index.js'
import type { Scope } from './venue.js'

type Package = NonNullable<Settings['policy']>

const compiled = new WeakMap<Package, Policy>()

// A venue without a policy never loads the engine.
const engine = () => import('../argon/policy/index.js')

async function policyIn(source: Package): Promise<Policy> {
  const known = compiled.get(source)
  if (known) return known
  const files = Object.fromEntries(source.files.map(({ path, text }) => [path, text]))
  const policy = must((await engine()).compilePolicy(files))
  compiled.set(source, policy)
  return policy
}

/** Refuses a policy that does not build. Returns the warnings of one that does. */
export async function requireValidPolicy(source: Package, maxSteps: number): Promise<string[]> {
  const { checkPolicy, renderDiagnostic } = await engine()
  return must(checkPolicy(await policyIn(source), maxSteps)).map(renderDiagnostic)
}

/** Each write that a policy gates: the concept that it adds a member to, and the field that dates the member. */
const WRITES = {
  admission: { concept: 'Finding', dated: 'admitted' },
  purchase: { concept: 'Purchase', dated: 'purchased' },
  bounty: { concept: 'Bounty', dated: 'posted' },
  award: { concept: 'Award', dated: 'awarded' },
}

/** Judges the finding or purchase with this id, which the transaction has just written. A refusal undoes it. */
export async function gate(
  { tx, now, settings }: Scope,
  write: keyof typeof WRITES,
  id: string,
): Promise<void> {
  if (!settings.policy) return
  const policy = await policyIn(settings.policy)
  const { judge } = await engine()
  const judged = { concept: WRITES[write].concept, id, now, maxSteps: settings.policySteps }
  const { outcome } = await judge(policy, judged, (query) => policyRows(tx, query))
  for (const [ordinal, report] of must(outcome).entries())
    await tx.record(worklist, {
      subject: id,
      ordinal,
      report: canonical({ write, ...report }),
      reported_at: now,
    })
}

/** How many of the latest writes of each kind a new policy is tried on. */
const TRIED_WRITES = 10

/** Tries a policy on the venue's latest writes, as if each were made now, and answers what to warn the operator of. */
export async function tryPolicy(
  { tx, now }: Scope,
  { policy: source, policySteps: maxSteps }: Pick<Settings, 'policy' | 'policySteps'>,
): Promise<string[]> {
  if (!source) return []
  const warnings = await requireValidPolicy(source, maxSteps)
  const policy = await policyIn(source)
  const { judge } = await engine()
  for (const [write, { concept, dated }] of Object.entries(WRITES)) {
    const latest = await policyRows(tx, { concept, fields: [], newestBy: dated, limit: TRIED_WRITES })
    const sample = latest.length === 0 ? sampleOf(concept, now) : undefined
    const load: LoadRows = async (query) =>
      sample && query.concept === concept ? [sample] : policyRows(tx, query)
    for (const { id } of sample ? [sample] : latest) {
      const concern = concernIn(await judge(policy, { concept, id, now, maxSteps }, load), maxSteps, !sample)
      if (!concern) continue
      warnings.push(
        `  ⚠ warning: tried on ${sample ? `a made-up ${write}` : `the ${write} ${id}`}, ${concern}`,
      )
      break
    }
  }
  return warnings
}

function concernIn({ outcome, steps }: Judgement, maxSteps: number, isReal: boolean): string | undefined {
  // A check may rightly refuse a made-up write. A fault of the policy's own names no check.
  if (isRefused(outcome) && (isReal || !outcome.left.facts?.check))
    return `the policy refuses it: ${outcome.left.cause}`
  if (steps > maxSteps / 2) return `the policy takes ${steps} of its ${maxSteps} steps`
  return undefined
}

/** A member of a concept that has none yet. */
function sampleOf(concept: string, now: number): VenueRow {
  const samples: VenueRow = { id: 'example', Nat: DEFAULT_PRICE_UNITS, Date: now, Bool: false }
  const cells = Object.entries(VENUE_CONCEPTS[concept] ?? {}).map(
    ([name, { type, several }]) => [name, several ? [] : (samples[type] ?? samples.id)] as const,
  )
  return { ...Object.fromEntries(cells), id: samples.id }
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

export const reportIn = ({ subject, report, reported_at }: Database['worklist']): Reported => ({
  subject,
  reportedAt: reported_at,
  ...stored(Report, report, 'a report'),
})

/** The operator's worklist, oldest first. */
export const reportsOf = async (tx: Transaction, window: Window = { offset: 0 }): Promise<Reported[]> =>
  (await reportList.page(tx, window)).map(reportIn)
