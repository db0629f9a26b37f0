// Builds a package: compiles it, and runs its checks over its source facts.
import * as E from 'fp-ts/lib/Either.js'
import { MAX_ARGON_DIAGNOSTICS, MAX_ARGON_TUPLES } from '../../spec/limits/argon.js'
import { readDay } from './arguments.js'
import { compile } from './compile/index.js'
import type { Files } from './compile/package.js'
import type { Diagnostic, Outcome } from './diagnostics.js'
import { askCheck, distinct } from './gate/index.js'
import { pointNeeded, readsClock } from './gate/variability.js'
import { summary } from './gate/verdicts.js'
import type { Check, Program } from './program.js'
import { World } from './reason/world.js'
import { modelOf } from './write.js'

export interface BuildOptions {
  /** Also loads `tests/mod.ar`. */
  readonly tests?: boolean
  /** As YYYY-MM-DD. Without it, a check that reads the clock is not run over the source facts. */
  readonly today?: string
  readonly maxTuples?: number
}

export function build(files: Files, options: BuildOptions = {}): Outcome<Program> {
  const compiled = compile(files, options.tests ?? false)
  if (E.isLeft(compiled) || compiled.right.checks.length === 0) return compiled
  const program = compiled.right
  const judged = program.sources.guarded(() => judgeSourceFacts(program, options))
  const all = [...program.warnings, ...(E.isLeft(judged) ? judged.left : judged.right)]
  return all.some(({ severity }) => severity === 'error')
    ? E.left(all)
    : E.right({ ...program, warnings: all })
}

/** Only a blocking violation fails a build. What is inconclusive is reported, and what needs a point is left. */
function judgeSourceFacts(
  program: Program,
  { today, maxTuples = MAX_ARGON_TUPLES }: BuildOptions,
): Diagnostic[] {
  const state = { program, world: new World(program.facts), maxTuples, today: today ? readDay(today) : 0 }
  const needsClock = ({ closure }: Check): boolean => [...closure].some(({ rules }) => rules.some(readsClock))
  const verdicts = program.checks.flatMap((check) => {
    const model = modelOf(state, { standpoint: check.standpoint, lenient: true })
    return pointNeeded(check, model) || (!today && needsClock(check)) ? [] : askCheck(check, model)
  })
  const fails = ({ verdict, disposition }: (typeof verdicts)[number]): boolean =>
    verdict === 'violation' && disposition === 'refused'
  const worstFirst = distinct(verdicts).sort((a, b) => Number(fails(b)) - Number(fails(a)))
  return worstFirst.slice(0, MAX_ARGON_DIAGNOSTICS).map((verdict) => {
    const { code } = verdict
    const span = program.checks.find(({ name }) => name === verdict.check)?.span
    const diagnostic = program.sources.diagnose({
      code,
      message: summary(verdict).slice(code.length + 2),
      span,
    })
    return { ...diagnostic, severity: fails(verdict) ? 'error' : 'warning' }
  })
}

/** Each check that can let an undecided write through, and why it does. */
export const lenientChecks = ({ checks }: Program): { check: string; reason: string }[] =>
  [...new Map(checks.map((each) => [each.name, lenience(each)]))].flatMap(([check, reason]) =>
    reason ? [{ check, reason }] : [],
  )

/** Even one that never reads `Can` is undecided on a write that needs a point and has none, if it is gated. */
function lenience({ predicate, invariant, gated, blocking, severity }: Check): string | undefined {
  if (gated ? blocking : !predicate.component.undecidable) return undefined
  if (invariant) return 'its `where` refuses only a definite breach'
  if (blocking) return 'it names no `iff` concept'
  return severity === 'Error' ? 'it is marked `#[observe]`' : `its severity is ${severity}`
}
