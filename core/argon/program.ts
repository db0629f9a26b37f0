// A compiled package: plain rules over predicates. Nothing after the build changes it.
import type { Span } from '../../spec/argon/diagnostics.js'
import type { Arithmetic, Comparison, Fold } from '../../spec/argon/syntax.js'
import type { Day, Value, Window } from '../../spec/argon/values.js'
import type { Diagnostic, Sources } from './diagnostics.js'
import type { Write } from './write.js'

export type Primitive = 'Bool' | 'Nat' | 'Int' | 'Real' | 'Decimal' | 'Money' | 'String' | 'Date'

/** `Days` is the type of `n.days`, and `Individual` that of a name whose concepts are not known. */
export type Type = Primitive | 'Days' | 'Individual' | Concept

export interface Concept {
  readonly name: string
  readonly open: boolean
  /** An `iff` concept, whose members are derived and never asserted. */
  readonly defined: boolean
  readonly parents: Concept[]
  /** Itself, and everything above it. */
  readonly ancestors: Set<Concept>
  readonly fields: Map<string, Field>
  readonly members: Predicate
  readonly asserted: Predicate
  /** Present if anything in the package refutes a membership. */
  refuted?: Predicate
}

export interface Field {
  readonly owner: Concept
  readonly type?: Type
  readonly mutable: boolean
  readonly relation: Predicate
}

export interface Predicate {
  readonly name: string
  /**
   * A helper stands for a nested condition or aggregate. It is asked only with its `inputs` known,
   * because they are bound outside it. An attack holds where a default clause is defeated.
   */
  readonly kind: 'stored' | 'derived' | 'helper' | 'attack'
  readonly arity: number
  /** A bit for each column. */
  readonly inputs: number
  readonly rules: Rule[]
  types: readonly (Type | undefined)[]
  concept?: Concept
  /** For an attack: the head that attacks, and the one whose clauses it defeats. */
  defeat?: { readonly by: Predicate; readonly of: Predicate }
  /** For a helper: it folds or divides, so it is asked only once the rest of a body holds. */
  fallible?: boolean
  component?: Component
}

/** Predicates that depend on each other. */
export interface Component {
  readonly members: readonly Predicate[]
  /** A component reads only itself and those of lower rank. */
  readonly rank: number
  readonly recursive: boolean
  /** Some data can leave one of its tuples `Can`. */
  readonly undecidable: boolean
}

/** A variable's number, or a constant. */
export type Term = number | Value

export const isVariable = (term: Term | undefined): term is number => typeof term === 'number'

export interface Variable {
  /** Empty for a value that the compiler introduced. */
  readonly name: string
  readonly span: Span
  types: readonly Type[]
}

export type Operation = Arithmetic | 'copy' | 'format' | 'today'

export interface Atom {
  readonly kind: 'atom'
  readonly predicate: Predicate
  readonly args: readonly Term[]
  readonly negated: boolean
  readonly span: Span
}

export type Literal =
  | Atom
  | ({ readonly args: readonly Term[]; readonly span: Span } & (
      | { readonly kind: 'test'; readonly op: Comparison; readonly loose?: true }
      | { readonly kind: 'compute'; readonly op: Operation; readonly target: number }
      // Folds the last column of the rows that agree with the predicate's inputs.
      | { readonly kind: 'fold'; readonly op: Fold; readonly predicate: Predicate; readonly target: number }
      | { readonly kind: 'unknown'; readonly reason: string }
    ))

export interface Rule {
  readonly predicate: Predicate
  readonly head: readonly Term[]
  body: readonly Literal[]
  /** Shared with the helpers of the same clause. */
  readonly variables: Variable[]
  readonly window: Window
  readonly standpoint: Standpoint
  readonly span: Span
}

/** A standpoint's path. The base layer has none. */
export type Standpoint = string
export const BASE: Standpoint = ''

export interface Event {
  readonly action: 'assert' | 'retract'
  readonly relation: Predicate
  readonly tuple: readonly Value[]
  readonly window: Window
  readonly standpoint: Standpoint
}

export type Severity = 'Error' | 'Warning' | 'Info'

export interface Check {
  readonly name: string
  readonly predicate: Predicate
  readonly standpoint: Standpoint
  readonly severity: Severity
  readonly code: string
  readonly blocking: boolean
  /** It names an `iff` concept, or a descendant of one. */
  readonly gated: boolean
  /** The `where` of a concept: judged at each admission point, and only a definite breach counts. */
  readonly invariant: boolean
  /** Its columns are the check's, and then the message. */
  readonly message: Predicate
  /** Everything whose change can alter its verdict. */
  readonly closure: ReadonlySet<Predicate>
  /** The closure of the memberships and derived heads that it reads. */
  readonly cone: ReadonlySet<Predicate>
  readonly span: Span
}

export interface Query {
  readonly name: string
  readonly predicate: Predicate
  readonly standpoint: Standpoint
  readonly point?: Day
  readonly asOf?: number
}

export type Locals = Map<string, Value>
export type Action = (write: Write, locals: Locals) => Value | undefined

export interface Mutation {
  readonly name: string
  readonly parameters: readonly { readonly name: string; readonly type?: Type }[]
  readonly returns?: Type
  run: Action
}

export type Truth = 'Is' | 'Can' | 'Not'

export type TestStep = { readonly span: Span; readonly run: Action } & (
  | { readonly kind: 'write' }
  // Its action answers `true`, `false` or `?`.
  | { readonly kind: 'assert' }
  | { readonly kind: 'rejects'; readonly code?: string }
)

export interface Test {
  readonly name: string
  readonly steps: readonly TestStep[]
}

export interface Program {
  readonly sources: Sources
  readonly warnings: readonly Diagnostic[]
  readonly modules: number
  readonly standpoints: readonly Standpoint[]
  /** Concepts, relations, derived heads and checks, by path. */
  readonly named: ReadonlyMap<string, Predicate>
  readonly stored: ReadonlyMap<string, Predicate>
  /** Where each predicate is read. */
  readonly readers: ReadonlyMap<Predicate, readonly { rule: Rule; literal: Literal }[]>
  readonly facts: readonly (Event & Span)[]
  readonly checks: readonly Check[]
  readonly queries: readonly Query[]
  readonly mutations: ReadonlyMap<string, Mutation>
  readonly tests: readonly Test[]
}

export const atom = (predicate: Predicate, args: readonly Term[], span: Span, negated = false): Atom => ({
  kind: 'atom',
  predicate,
  args,
  negated,
  span,
})

export const hasColumn = (mask: number, column: number): boolean => (mask & (1 << column)) !== 0

export const maskOf = <A>(columns: readonly A[], chosen: (each: A, column: number) => boolean): number =>
  columns.reduce((mask, each, column) => (chosen(each, column) ? mask | (1 << column) : mask), 0)

export const allColumns = (arity: number): number => 2 ** arity - 1

export const readBy = (literals: readonly Literal[]): Predicate[] =>
  literals.flatMap((literal) => ('predicate' in literal ? [literal.predicate] : []))

export const dependenciesOf = ({ rules }: Predicate): Predicate[] => rules.flatMap(({ body }) => readBy(body))

/** The variables that must have values before a literal can run. */
export function needs(literal: Literal): number[] {
  const onlyInputs = 'predicate' in literal && !(literal.kind === 'atom' && literal.negated)
  const terms = onlyInputs
    ? literal.args.filter((_, column) => hasColumn(literal.predicate.inputs, column))
    : literal.args
  return terms.filter(isVariable)
}

/** The variables that a literal gives values to. */
export function binds(literal: Literal): number[] {
  if ('target' in literal) return [literal.target]
  if (literal.kind !== 'atom' || literal.negated) return []
  return literal.args.filter((_, column) => !hasColumn(literal.predicate.inputs, column)).filter(isVariable)
}

export const isFallible = (literal: Literal): boolean =>
  literal.kind === 'atom'
    ? !!literal.predicate.fallible
    : literal.kind === 'fold' || ('op' in literal && literal.op === '/')
