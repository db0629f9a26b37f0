// A venue's policy: an Argon package that gates admissions and purchases. It keeps no store of its own.
import * as E from 'fp-ts/lib/Either.js'
import { dayAt } from '../../../spec/argon/values.js'
import { MAX_ARGON_DIAGNOSTICS, MAX_ARGON_TUPLES } from '../../../spec/limits/argon.js'
import { ok, refuse, type Result } from '../../../spec/result.js'
import { checkFacts } from '../build.js'
import { compile } from '../compile/index.js'
import type { Files } from '../compile/package.js'
import { lenientBlockers } from '../compile/passes.js'
import { type Diagnostic, isError, problemOf, renderAll } from '../diagnostics.js'
import { type Trial, tryWrite } from '../gate/index.js'
import { summary } from '../gate/verdicts.js'
import type { Program } from '../program.js'
import { Budget, STEPS } from '../reason/budget.js'
import { Facts } from '../reason/facts.js'
import { World } from '../reason/world.js'
import { Loader, type LoadRows, type Reads, readsOf, venueRelations } from './loader.js'

export { render as renderDiagnostic } from '../diagnostics.js'
export type { LoadRows }

export interface Policy {
  readonly program: Program
  /** For each concept whose new member can fire a check: what those checks read. */
  readonly reads: ReadonlyMap<string, Reads>
  /** The policy's facts about its own relations, which every write shares. */
  readonly shared: World
  /** Its facts about the venue's relations, to which each write adds rows. */
  readonly venueFacts: Facts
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

/** A write adds one member to a concept. The rows that are loaded already hold it. */
export interface PolicyWrite {
  readonly concept: string
  readonly id: string
  /** Unix seconds. */
  readonly now: number
  readonly maxSteps: number
}

/** `files` holds the text of each file of the package, by its path from the package's directory. */
export function compilePolicy(files: Files): Result<Policy> {
  const compiled = compile(files, false)
  if (E.isLeft(compiled)) return invalid(compiled.left)
  const program = compiled.right
  // The build's own warnings will not do: past their limit, others crowd this one out.
  const lenient = lenientBlockers(program.checks).slice(0, MAX_ARGON_DIAGNOSTICS)
  if (lenient.length > 0) return invalid(lenient.map((problem) => program.sources.diagnose(problem)))
  const { symbols, tables } = program.facts
  const ofVenue = venueRelations(program)
  const factsWhere = (isVenues: boolean): Facts =>
    new Facts(
      symbols,
      tables.filter(({ relation }) => ofVenue.has(relation) === isVenues),
    )
  return ok({
    program,
    reads: readsOf(program),
    shared: new World(factsWhere(false)),
    venueFacts: factsWhere(true),
  })
}

/** Runs the checks over the policy's own facts, as a build does. Returns the build's warnings. */
export function checkPolicy({ program }: Policy, maxSteps: number): Result<readonly Diagnostic[]> {
  const checked = checkFacts(program, { maxSteps })
  return E.isLeft(checked) ? invalid(checked.left) : ok(checked.right.warnings)
}

function invalid(faults: readonly Diagnostic[]): Result<never> {
  const { code = '' } = faults.find(isError) ?? faults[0] ?? {}
  return refuse('policy_invalid', `the policy does not load:\n${renderAll(faults)}`, { code })
}

export interface Judgement {
  /** What the reporting checks add, or the refusal. */
  readonly outcome: Result<PolicyReport[]>
  readonly steps: number
}

/** Judges a write at the venue's date. */
export async function judge(policy: Policy, write: PolicyWrite, load: LoadRows): Promise<Judgement> {
  const reads = policy.reads.get(write.concept)
  if (!reads) return { outcome: ok([]), steps: 0 }
  const budget = new Budget(write.maxSteps)
  try {
    const trial = await tryOnVenue(policy, write, reads, budget, load)
    // The venue writes each report to its worklist.
    for (const { check } of trial.admitted ? trial.verdicts : []) {
      const reporter = policy.program.checks.find(({ name }) => name === check)
      if (reporter) budget.meter(reporter).spend(STEPS.query)
    }
    return { outcome: outcomeOf(trial), steps: budget.spent }
  } catch (error) {
    const fault = policy.program.sources.diagnose(problemOf(error))
    const cause = `the policy could not judge the write:\n${renderAll([fault])}`
    const facts = { code: fault.code, ...(fault.code === 'OE9013' && { rule: budget.costliest.rule.name }) }
    return { outcome: refuse('policy_refused', cause, facts), steps: budget.spent }
  }
}

/**
 * The reasoner cannot wait for a database. So it runs on the rows that it has, and notes each look-up that might
 * find more. Those rows are loaded, and it runs again. Only a run that lacked nothing counts.
 */
async function tryOnVenue(
  { program, shared, venueFacts }: Policy,
  { concept, id, now }: PolicyWrite,
  reads: Reads,
  budget: Budget,
  load: LoadRows,
): Promise<Trial> {
  const world = new World(venueFacts, shared)
  const loader = new Loader(world, reads, budget, load)
  const events = await loader.eventsOf(concept, id)
  const today = dayAt(now)
  const state = { program, world, today, budget, maxTuples: MAX_ARGON_TUPLES, onLookUp: loader.noteLookUp }
  for (;;) {
    try {
      const trial = tryWrite(state, (write) => void events.forEach((event) => write.emit(event)), today)
      if (loader.isComplete) return trial
    } catch (error) {
      // An error, such as a division by a count of zero, may be due only to the rows that are missing.
      if (loader.isComplete || problemOf(error).code === 'OE9013') throw error
    }
    await loader.loadMissing()
  }
}

function outcomeOf({ admitted, verdicts }: Trial): Result<PolicyReport[]> {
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
