// The one mechanism behind every lifecycle: an xstate machine, its guards in words, and its table.
import type { AnyMachineSnapshot, AnyStateMachine } from 'xstate'
import type { RefusalCode } from '../spec/refusals/index.js'
import { ok, refuse, type Result } from '../spec/result.js'

/** One requirement of a guard. `can()` alone cannot say why an event was refused; this can. */
export interface Check<Facts = object> {
  readonly says: string
  readonly code: RefusalCode
  /** The cause, where a fixed text says it; otherwise `says` is reported as unmet. */
  readonly refusal?: string
  holds(facts: Facts): boolean
}

/** An xstate guard that passes when each of its checks holds of the facts on the event. */
export interface Guard {
  (args: { event: object }): boolean
  readonly checks: Check[]
}

export function guard<Facts extends object>(...ordered: Check<Facts>[]): Guard {
  const checks: Check[] = ordered
  return Object.assign(({ event }: { event: object }) => checks.every((check) => check.holds(event)), {
    checks,
  })
}

/** How a lifecycle's rows may change. A column that is not named here is identity, and is frozen. */
export interface Storage {
  readonly table: string
  /** What the triggers call a row, as in "invalid finding challenge lifecycle". */
  readonly noun: string
  /** Set once, by a transition. */
  readonly writeOnce?: readonly string[]
  /** Raised by at most one, by a transition. */
  readonly counters?: readonly string[]
  /** Rewritten by any transition. */
  readonly latest?: readonly string[]
  /** Rewritten at any time before a terminal state. */
  readonly mutable?: readonly string[]
  /** At most one row with the same values in these columns is in any of these states. */
  readonly exclusive?: { readonly columns: readonly string[]; readonly states: readonly string[] }
}

export interface Edge {
  readonly from: string
  readonly event: string
  readonly guard: string | null
  readonly to: string
}

export interface State {
  readonly name: string
  readonly description: string
  readonly terminal: boolean
}

/** The facts that each event carries. `CREATE` is the event that makes a row. */
export type EventFacts = { readonly CREATE: object }

interface Declaration {
  readonly machine: AnyStateMachine
  readonly storage: Storage
  /** The guard that a new row must pass. */
  readonly entry?: string
  /** For an event that has no edge from a state: the cause, to which the state's name is added. */
  readonly illegal?: Readonly<Record<string, string>>
}

export interface Lifecycle<Facts extends EventFacts = EventFacts> extends Declaration {
  readonly name: string
  readonly description: string
  readonly initial: string
  readonly states: readonly State[]
  readonly edges: readonly Edge[]
  readonly guards: Readonly<Record<string, Guard>>
  /** The state of a new row, or why it may not exist. */
  enter(facts: Facts['CREATE']): Result<string>
  /** The state that an event leads to, or why it is refused. */
  next<Event extends keyof Facts & string>(state: string, event: Event, facts: Facts[Event]): Result<string>
}

export function lifecycle<Facts extends EventFacts>(declaration: Declaration): Lifecycle<Facts> {
  const { machine, storage, entry, illegal } = declaration
  const guards = machine.implementations.guards as Record<string, Guard>
  const initial = String(machine.config.initial)
  const edges = edgesOf(machine)
  const snapshots = new Map<string, AnyMachineSnapshot>()

  function snapshotAt(value: string): AnyMachineSnapshot {
    if (!snapshots.has(value))
      snapshots.set(value, machine.resolveState({ value, context: {} }) as AnyMachineSnapshot)
    return snapshots.get(value) as AnyMachineSnapshot
  }

  function unmet(name: string | null | undefined, facts: object): Result<never> | undefined {
    const check = name ? guards[name]?.checks.find((each) => !each.holds(facts)) : undefined
    return check && refuse(check.code, check.refusal ?? `a ${storage.noun} requires that ${check.says}`)
  }

  return {
    ...declaration,
    name: machine.id,
    description: machine.root.description ?? '',
    initial,
    states: statesOf(machine),
    edges,
    guards,
    enter: (facts) => unmet(entry, facts) ?? ok(initial),
    next(state, type, facts) {
      const event = { ...facts, type }
      // The selection step of xstate's pure `transition`, without the inert actor that it builds each time.
      const target = machine.getTransitionData(snapshotAt(state), event)[0]?.target?.[0]
      if (target) return ok(target.key)
      const last = edges.findLast((edge) => edge.from === state && edge.event === type)
      const cause = illegal?.[type] ?? `a ${storage.noun} cannot take ${type} from state`
      return unmet(last?.guard, event) ?? refuse('illegal_transition', `${cause} ${state}`)
    },
  }
}

const statesOf = (machine: AnyStateMachine): State[] =>
  Object.values(machine.states).map((node) => ({
    name: node.key,
    description: node.description ?? '',
    terminal: node.type === 'final',
  }))

// Read from the static definition: a traversal omits guarded edges and lists refused events as loops.
const edgesOf = (machine: AnyStateMachine): Edge[] =>
  Object.values(machine.states).flatMap((node) =>
    [...node.transitions.values()].flat().map((transition) => ({
      from: node.key,
      event: String(transition.eventType),
      guard: typeof transition.guard === 'string' ? transition.guard : null,
      to: String(transition.target?.[0]?.key ?? node.key),
    })),
  )

/** The facts of an event that needs none. */
export type NoFacts = Record<never, never>
