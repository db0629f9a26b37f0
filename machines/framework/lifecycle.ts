// A lifecycle: a chart as an xstate machine, with its guards, and the rules of the table that stores it.
import { type AnyMachineSnapshot, type AnyStateMachine, createMachine } from 'xstate'
import type { Chart, EventIn, GuardIn, StateIn } from './chart.js'
import { type Check, readsOnlyRows } from './guard.js'
import type { StateRow, StateTable, Table } from './table.js'
import type { Facts } from './terms.js'

/** How a lifecycle's rows may change. A column that is not named here is identity, and is frozen. */
export interface Storage<Column = string, State = string> {
  /** What a row is called in a refusal, as in "invalid finding challenge lifecycle". */
  readonly noun: string
  /** Set once, by a transition. */
  readonly writeOnce?: readonly Column[]
  /** Raised by at most one, by a transition. */
  readonly counters?: readonly Column[]
  /** Rewritten by any transition. */
  readonly latest?: readonly Column[]
  /** Rewritten at any time before a terminal state. */
  readonly mutable?: readonly Column[]
  /** At most one row with the same values in these columns is in any of these states. */
  readonly exclusive?: { readonly columns: readonly Column[]; readonly states: readonly State[] }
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

/** Where an event leads, or else the check that refuses it. With neither, its state has no such edge. */
export type Outcome = { readonly to: string } | { readonly unmet: Check | undefined }

export interface Lifecycle {
  readonly name: string
  readonly description: string
  readonly machine: AnyStateMachine
  readonly table: Table
  readonly storage: Storage & { readonly table: string }
  readonly initial: string
  readonly states: readonly State[]
  readonly edges: readonly Edge[]
  readonly guards: Readonly<Record<string, { readonly checks: Check[] }>>
  /** The guard that a new row must pass. */
  readonly entry?: string
  /** The guards whose checks of stored rows the database repeats, in triggers. */
  readonly enforced: readonly string[]
  /** For an event that has no edge from a state: the cause, to which the state's name is added. */
  readonly illegal?: Readonly<Partial<Record<string, string>>>
  /** `CREATE` is the event that makes a row, whatever `state` is. */
  next(state: string, event: string, facts: Facts): Outcome
}

/** A lifecycle with its types. `Events` gives, for each event, the values that its guards must be given. */
export interface Typed<Row, Key extends string, Events> extends Omit<Lifecycle, 'table'> {
  readonly table: Table<Row, Key>
  /** Never set: it carries the type. */
  readonly events?: Events
}

type Guards = Readonly<Record<string, readonly Check[]>>
export type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never
type GivenBy<Checks> = Checks extends Check<infer Given> ? Given : never
type GivenTo<All extends Guards, Names> = Intersection<GivenBy<All[Names & keyof All][number]>>

interface Declaration<Row, C extends Chart, All extends Guards, Entry> {
  readonly guards: All & Record<GuardIn<C>, readonly Check[]>
  readonly entry?: Entry
  readonly enforced?: readonly GuardIn<C>[]
  readonly illegal?: Partial<Record<EventIn<C>, string>>
  readonly storage: Storage<keyof Row & string, StateIn<C>>
}

export function lifecycle<
  Row extends StateRow,
  Key extends string,
  C extends Chart,
  All extends Guards,
  Entry extends keyof All & string = never,
>(
  table: StateTable<Row, Key, C>,
  declared: Declaration<NoInfer<Row>, NoInfer<C>, All, Entry>,
): Typed<Row, Key, { CREATE: GivenTo<All, Entry> } & { [E in EventIn<C>]: GivenTo<All, GuardIn<C, E>> }>
export function lifecycle(
  table: Table & { readonly chart: Chart },
  declared: Pick<Lifecycle, 'entry' | 'illegal'> & {
    guards: Guards
    enforced?: readonly string[]
    storage: Storage
  },
): Lifecycle {
  const { entry, enforced = [], illegal, storage } = declared
  const guards = mapValues(declared.guards, (checks) => ({ checks: [...checks] }))
  const unmet = (guard: string | null | undefined, facts: Facts): Check | undefined =>
    guards[guard ?? '']?.checks.find((check) => !check.holds(facts))
  const passes = mapValues(guards, (_, name) => (step: { event: Event }) => !unmet(name, step.event.facts))
  const machine: AnyStateMachine = createMachine(
    { ...table.chart, types: {} as { events: Event } },
    { guards: passes },
  )
  const edges = edgesOf(machine)
  const snapshots = mapValues(
    table.chart.states,
    (_, value) => machine.resolveState({ value, context: {} }) as AnyMachineSnapshot,
  )

  function next(state: string, type: string, facts: Facts): Outcome {
    if (type === 'CREATE') {
      const check = unmet(entry, facts)
      return check ? { unmet: check } : { to: table.chart.initial }
    }
    const snapshot = snapshots[state]
    // The selection step of xstate's pure `transition`, without the inert actor that it builds each time.
    const target = snapshot && machine.getTransitionData(snapshot, { type, facts })[0]?.target?.[0]
    if (target) return { to: target.key }
    const lastBranch = edges.findLast((edge) => edge.from === state && edge.event === type)
    return { unmet: unmet(lastBranch?.guard, facts) }
  }

  const { id: name, description, initial } = table.chart
  const rules = { entry, enforced, illegal, storage: { table: table.name, ...storage } }
  return {
    name,
    description,
    machine,
    table,
    initial,
    states: statesOf(machine),
    edges,
    guards,
    next,
    ...rules,
  }
}

interface Event {
  readonly type: string
  readonly facts: Facts
}

export const mapValues = <A, B>(
  record: Readonly<Record<string, A>>,
  map: (value: A, name: string) => B,
): Record<string, B> =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value, name)]))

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

export const hasEnded = <State extends string>(
  { table }: { readonly table: Table<StateRow<State>> },
  { state }: { readonly state: NoInfer<State> },
): boolean => table.chart?.states[state]?.type === 'final'

/** The checks of a guard that the database repeats. */
export const enforcedChecks = ({ enforced, guards }: Lifecycle, guard: string | null): Check[] =>
  guard !== null && enforced.includes(guard) ? (guards[guard]?.checks.filter(readsOnlyRows) ?? []) : []

export const aRow = ({ noun }: Storage): string => `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`

/** The cause of a refusal, without its figures. */
export const causeOf = (
  { storage, illegal }: Pick<Lifecycle, 'storage' | 'illegal'>,
  state: string,
  event: string,
  unmet: Check | undefined,
): string =>
  unmet
    ? (unmet.refusal ?? `${aRow(storage)} requires that ${unmet.says}`)
    : `${illegal?.[event] ?? `${aRow(storage)} cannot take ${event} from state`} ${state}`
