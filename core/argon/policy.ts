// A venue's policy: an Argon package that gates admissions and purchases. It keeps no store of its own.
import * as E from 'fp-ts/lib/Either.js'
import { ALWAYS, dateValue, dayAt, individual, stringValue, type Value } from '../../spec/argon/values.js'
import type { VenueFacts } from '../../spec/argon/venue.js'
import { MAX_ARGON_DIAGNOSTICS, MAX_ARGON_TUPLES } from '../../spec/limits/argon.js'
import { ok, refuse, type Result } from '../../spec/result.js'
import { build } from './build.js'
import type { Files } from './compile/package.js'
import { lenientBlockers } from './compile/passes.js'
import { isError, renderAll } from './diagnostics.js'
import { tryWrite } from './gate/index.js'
import { summary } from './gate/verdicts.js'
import { reachable } from './graph.js'
import type { Event, Program } from './program.js'
import { World } from './reason/world.js'
import { BASE, dependenciesOf, type Predicate } from './rules.js'

export type { VenueFacts }

export interface Policy {
  readonly program: Program
}

/** A new tuple of a reporting check, for the operator's worklist. */
export interface PolicyReport {
  /** The check's path. */
  readonly check: string
  readonly code: string
  readonly severity: 'Error' | 'Warning' | 'Info'
  readonly verdict: 'violation' | 'inconclusive'
  readonly tuple: readonly string[]
  readonly message: string
}

export interface PolicyWrite {
  /** The venue before the write. A kind that `readsOf` does not list may be left out. */
  readonly before: Partial<VenueFacts>
  /** The finding that is admitted, or the purchase that is made. */
  readonly added: Partial<VenueFacts>
  /** Unix seconds. */
  readonly now: number
}

type Kind = keyof VenueFacts

/** The concept of `std::venue` that each kind of row is a member of. */
const CONCEPTS: Record<Kind, string> = {
  sellers: 'std::venue::Seller',
  buyers: 'std::venue::Buyer',
  findings: 'std::venue::Finding',
  purchases: 'std::venue::Purchase',
  challenges: 'std::venue::Challenge',
}

/** `files` holds the text of each file of the package, by its path from the package's directory. */
export function loadPolicy(files: Files): Result<Policy> {
  const built = build(files)
  // The build's own warnings will not do: past their limit, others crowd this one out.
  const faults = E.isLeft(built)
    ? built.left
    : lenientBlockers(built.right.checks)
        .slice(0, MAX_ARGON_DIAGNOSTICS)
        .map((problem) => built.right.sources.diagnose(problem))
  if (E.isRight(built) && faults.length === 0) return ok({ program: built.right })
  const { code = '' } = faults.find(isError) ?? faults[0] ?? {}
  return refuse('policy_invalid', `the policy does not load:\n${renderAll(faults)}`, { code })
}

/** The kinds of facts that the checks which a write can fire read. With none, the write needs no gate. */
export function readsOf({ program }: Policy, write: 'admission' | 'purchase'): Kind[] {
  const holds = (kind: Kind) => (relation: Predicate) =>
    relation.kind === 'stored' && relation.name.split('.')[0] === CONCEPTS[kind]
  const closures = program.checks.map(({ closure, holes }) => ({ closure: [...closure], holes }))
  const fired = closures.filter(({ closure }) =>
    closure.some(holds(write === 'admission' ? 'findings' : 'purchases')),
  )
  // A message may show a field that its check's verdict does not depend on.
  const read = [
    ...reachable(
      fired.flatMap(({ closure, holes }) => [...closure, holes]),
      dependenciesOf,
    ),
  ]
  return (Object.keys(CONCEPTS) as Kind[]).filter((kind) => read.some(holds(kind)))
}

/** Judges a write at the venue's date. It answers what the reporting checks add, or refuses. */
export function judge({ program }: Policy, { before, added, now }: PolicyWrite): Result<PolicyReport[]> {
  const today = dayAt(now)
  const world = new World([...program.facts, ...eventsOf(program, before)])
  const state = { program, world, today, maxTuples: MAX_ARGON_TUPLES }
  const tried = program.sources.guarded(() =>
    tryWrite(state, (write) => void eventsOf(program, added).forEach((event) => write.emit(event)), today),
  )
  if (E.isLeft(tried))
    return refuse('policy_refused', `the policy could not judge the write:\n${renderAll(tried.left)}`, {
      code: tried.left[0]?.code ?? '',
    })
  const { admitted, verdicts } = tried.right
  // A definite violation is the better reason: waiting will not lift it.
  const reason = verdicts.find(({ verdict }) => verdict === 'violation') ?? verdicts[0]
  if (!admitted && reason)
    return refuse('policy_refused', verdicts.map(summary).join('; '), {
      code: reason.code,
      check: reason.check,
    })
  return ok(
    verdicts.map(({ check, code, severity, verdict, tuple, message }) => ({
      check,
      code,
      severity,
      verdict,
      tuple,
      message,
    })),
  )
}

function eventsOf({ stored }: Program, facts: Partial<VenueFacts>): Event[] {
  const events: Event[] = []
  function add(kind: Kind, id: string, fields: Record<string, Value | undefined> = {}): void {
    const assert = (name: string, ...values: Value[]): void => {
      const relation = stored.get(name)
      if (relation)
        events.push({
          action: 'assert',
          relation,
          tuple: [individual(id), ...values],
          window: ALWAYS,
          standpoint: BASE,
        })
    }
    assert(CONCEPTS[kind])
    for (const [name, value] of Object.entries({ id: stringValue(id), ...fields }))
      if (value !== undefined) assert(`${CONCEPTS[kind]}.${name}`, value)
  }
  const date = (unixSecs: number): Value | undefined => dateValue(dayAt(unixSecs))
  for (const kind of ['sellers', 'buyers'] as const) for (const { id } of facts[kind] ?? []) add(kind, id)
  for (const { id, seller, topic, price, admittedAt } of facts.findings ?? [])
    add('findings', id, {
      seller: individual(seller),
      topic: stringValue(topic),
      price: String(price),
      admitted: date(admittedAt),
    })
  for (const { id, buyer, finding, price, purchasedAt } of facts.purchases ?? [])
    add('purchases', id, {
      buyer: individual(buyer),
      finding: individual(finding),
      price: String(price),
      purchased: date(purchasedAt),
    })
  for (const { id, finding, standing, filedAt } of facts.challenges ?? [])
    add('challenges', id, {
      finding: individual(finding),
      filed: date(filedAt),
      upheld: standing === 'live' ? undefined : String(standing === 'upheld'),
    })
  return events
}
