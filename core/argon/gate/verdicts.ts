// What a check says of one tuple. The `verdict` machine decides both the verdict and what it does to a write.
import { verdict as machine } from '../../../machines/verdict.js'
import { remedyOf } from '../../../spec/argon/diagnostics.js'
import { dateValue, plain, shown, type Value } from '../../../spec/argon/values.js'
import { must } from '../../../spec/result.js'
import { quoted } from '../diagnostics.js'
import type { Check, Pattern, Row, Severity, Truth } from '../program.js'
import type { Model } from '../reason/model.js'
import { fill } from '../reason/operations.js'
import { dependenciesOf, type Predicate } from '../rules.js'

/** A tuple that does not pass. */
export interface Verdict {
  /** The check's path. */
  readonly check: string
  /** Empty for the base layer. */
  readonly standpoint: string
  /** The date that it was judged at, or null for the all-times view. */
  readonly point: string | null
  readonly tuple: readonly string[]
  readonly verdict: 'violation' | 'inconclusive'
  readonly disposition: 'reported' | 'refused'
  readonly severity: Severity
  readonly code: string
  readonly message: string
}

function decide(
  check: Check,
  model: Model,
  truth: Truth,
  tuple: readonly Value[],
  blocking: boolean,
): Omit<Verdict, 'code' | 'message'> | undefined {
  const judged = must(
    machine.next(machine.initial, 'JUDGE', { definite: truth === 'Is', possible: truth !== 'Not' }),
  )
  const disposed = must(machine.next(judged, 'DISPOSE', { blocking }))
  if (disposed === 'admitted') return undefined
  const { point } = model.view
  return {
    check: check.name,
    standpoint: check.standpoint,
    point: point === undefined ? null : plain(dateValue(point) ?? ''),
    tuple: tuple.map(shown),
    verdict: judged === 'violation' ? judged : 'inconclusive',
    disposition: disposed === 'refused' ? disposed : 'reported',
    severity: check.severity,
  }
}

/** The verdict on a row of the check, or of one of its `standoffs`. A row that passes has none. */
export function verdictOn(
  check: Check,
  model: Model,
  predicate: Predicate,
  { tuple, truth }: Row,
): Verdict[] {
  if (check.invariant && truth === 'Can') return []
  // Only a gated check blocks on what is undecided.
  const decided = decide(check, model, truth, tuple, check.blocking && (check.gated || truth === 'Is'))
  if (!decided) return []
  const undischarged = decided.verdict === 'inconclusive' && decided.disposition === 'refused'
  if (!undischarged && predicate === check.predicate)
    return [{ ...decided, code: check.code, message: messageOf(check, model, tuple) }]
  const group = predicate === check.predicate ? '' : ` an aggregate in \`${predicate.name}\``
  const subject = [group, tuple.length > 0 ? ` ${decided.tuple.join(', ')}` : '']
    .filter(Boolean)
    .join(', group')
  const message = `check \`${check.name}\` cannot be discharged${subject && ' for'}${subject}: its firing verdict depends on membership ${undecidedIn(model, predicate, tuple)} left undetermined (\`Can\`) by the well-founded semantics`
  return [{ ...decided, code: undischarged ? 'OE1430' : check.code, message }]
}

/** A check that needs a point and has none is undecided as a whole. */
export function pointlessVerdict(check: Check, model: Model, message: string): Verdict[] {
  const decided = decide(check, model, 'Can', [], check.blocking)
  return decided ? [{ ...decided, code: 'OE1431', message }] : []
}

function messageOf({ holes, template }: Check, model: Model, tuple: readonly Value[]): string {
  const rows = model.rows(holes, tuple)
  return fill(
    template,
    (rows.find(({ truth }) => truth === 'Is') ?? rows[0])?.tuple.slice(tuple.length) ?? [],
  )
}

/** Names the `Can` predicates that a body reads, and under an aggregate the heads that attack them. */
function undecidedIn(model: Model, start: Predicate, tuple: Pattern): string {
  const [names, attackers] = [new Set<string>(), new Set<string>()]
  const pending = new Map([['', { predicate: start, tuple, folded: false }]])
  for (const { predicate, tuple, folded } of pending.values())
    for (const rule of model.rulesOf(predicate))
      model.solutions(rule, rule.head, [tuple], ({ value }) => {
        for (const literal of rule.body) {
          if (literal.kind === 'unknown' && predicate.kind === 'helper') names.add(predicate.name)
          if (!('predicate' in literal)) continue
          const read = literal.predicate
          for (const row of model
            .rows(read, literal.args.map(value))
            .filter(({ truth }) => truth === 'Can')) {
            const next = { predicate: read, tuple: row.tuple, folded: folded || literal.kind === 'fold' }
            if (read.kind === 'helper' || read.vague)
              pending.set(`${read.component.rank} ${read.name} ${row.tuple.join()}`, next)
            if (read.kind !== 'helper') names.add(read.defeat?.of.name ?? read.name)
            for (const { defeat } of next.folded ? dependenciesOf(read) : [])
              if (defeat?.of === read) attackers.add(defeat.by.name)
          }
        }
      })
  return quoted(names) + (attackers.size > 0 ? ` (attacked by ${quoted(attackers)})` : '')
}

/** One line: what a verdict says, and of which tuple. */
export function summary({ code, verdict, message, tuple, point }: Verdict): string {
  const grade = verdict === 'inconclusive' && !remedyOf(code) ? '[undefined] ' : ''
  return `${code}: ${grade}${message}${tuple.length > 0 ? ` [${tuple.join(', ')}]` : ''}${point ? ` at ${point}` : ''}`
}

export function renderVerdict(verdict: Verdict): string {
  const { code, disposition, check } = verdict
  const remedy = remedyOf(code)
  const lines = [`${code}\n`, `  ${disposition === 'refused' ? '×' : '☞'} ${summary(verdict)}`]
  if (code !== 'OE0668') lines.push(`  help: fired by check \`${check}\``)
  return [...lines, ...(remedy ? [`  help: ${remedy}`] : [])].join('\n')
}
