// The one table of Argon's rules and their codes. The build runs the `driver` rows in this order,
// and the diagnostics page is generated from it.

export interface Registered {
  /** `driver` rules are passes over the compiled program. `inline` rules run where their evidence exists. */
  readonly wiring: 'driver' | 'inline'
  readonly site: string
  /** For each code: what it means, and what to do about it. */
  readonly codes: Readonly<Record<string, readonly [meaning: string, remedy: string]>>
}

export const registry = {
  syntax: {
    wiring: 'inline',
    site: 'parser',
    codes: {
      OE0001: ['The text is not Argon.', 'Correct it at the marked place.'],
      OE0011: ['A type with no field block does not end in `;`.', 'Add the `;`.'],
    },
  },
  subset: {
    wiring: 'inline',
    site: 'parser',
    codes: {
      OE0007: ['`group by`, `order by` or `limit`.', 'Group with an aggregate; results are always sorted.'],
      OE1311: ['One aggregate is inside another.', 'Give the inner one a `derive` of its own.'],
      OE1312: ['An unknown kind of aggregate.', 'Use `count`, `exists`, `sum`, `min`, `max` or `avg`.'],
      OE1313: ['`not` is applied to an aggregate.', 'Compare the aggregate with a value.'],
      OE1352: ['`upsert`.', 'Use `insert` or `update`.'],
      OE1353: ['`detach delete`.', 'Use `retract`.'],
      OE9007: ['Valid Argon that is outside this subset.', 'The reference lists what the subset has.'],
    },
  },
  package: {
    wiring: 'inline',
    site: 'loader',
    codes: {
      OE0715: ['A `mod` or the entry names no file.', 'Create the file, or remove the `mod`.'],
      OW0710: ['A source file is named by no `mod`.', 'Declare it, or remove it.'],
      OE9006: ['A malformed manifest or `Diagnostic`.', 'Correct the named member.'],
      OE9009: ['An artifact is damaged, or a file cannot be read.', 'Check the path, or build again.'],
    },
  },
  resolution: {
    wiring: 'inline',
    site: 'resolver',
    codes: {
      OE0605: ['`type` or `rel` is not imported.', 'Add `use std::core::{type, rel};`.'],
      OE9001: ['A name is unresolved, ambiguous, duplicate or private.', 'Declare, import or rename it.'],
      OW9002: ['A parameter has the name of an individual.', 'Rename it; as written it is a variable.'],
    },
  },
  typing: {
    wiring: 'inline',
    site: 'lowering and write path',
    codes: {
      OE0211: ['Membership in an `iff` concept is asserted.', 'Assert the evidence that defines it.'],
      OE1342: ['A `derive` with no body has a variable.', 'Give it a body, or concrete arguments.'],
      OE9002: ['A type or arity mismatch, or a `<:` cycle.', 'Make the use agree with the declaration.'],
      OE9003: ['An update of a field that is not `mut`.', 'Declare the field `mut`.'],
    },
  },
  defeat: {
    wiring: 'inline',
    site: 'lowering',
    codes: {
      OE0718: ['Clauses defeat each other directly, in a cycle.', 'Remove one of the attacks.'],
      OE9005: ['An unknown or misplaced directive, or a bad target.', 'Attack a `#[default]` `derive`.'],
    },
  },
  safety: {
    wiring: 'driver',
    site: 'each rule',
    codes: { OE1303: ['Nothing binds a variable.', 'Bind it with a positive atom or with `=`.'] },
  },
  finiteness: {
    wiring: 'driver',
    site: 'each recursive rule',
    codes: {
      OE9004: ['Recursion through an aggregate or a computed value.', 'Compute outside the recursion.'],
    },
  },
  mutualDefeat: {
    wiring: 'driver',
    site: 'each cycle',
    codes: {
      OW0740: [
        'Heads defeat each other through their rules, and can read `Can`.',
        'If they should always be decided, break the cycle.',
      ],
    },
  },
  lenience: {
    wiring: 'driver',
    site: 'each check',
    codes: {
      OW9001: [
        'A blocking check that is not gated can read `Can`, and would admit that write.',
        'Name an `iff` concept in its parameters or body, or lower its severity.',
      ],
    },
  },
  evaluation: {
    wiring: 'inline',
    site: 'reasoner and write path',
    codes: {
      OE0668: ['A write makes the `where` of a concept false.', 'Write values that satisfy it.'],
      OE1332: ['An aggregate is read over rows that are `Can`.', 'Settle the rows; `explain` shows why.'],
      OE9008: ['A failed `require`, an empty window or an evaluation error.', 'Correct the input.'],
    },
  },
  honestyGate: {
    wiring: 'inline',
    site: 'write gate, `derive` of a check, `query --checks`',
    codes: {
      OE1430: [
        'A write leaves a blocking check undecided.',
        'Establish the evidence or break the standoff; or lower the severity, or add `#[observe]`.',
      ],
      OE1431: [
        'A check whose memberships vary with valid time is judged with no point.',
        'Date the write with `at <date>`, or ask with `--at DATE`.',
      ],
    },
  },
  store: {
    wiring: 'inline',
    site: '`--store`',
    codes: {
      OE9010: ['The store was written by an incompatible program.', 'Restore the named declaration.'],
      OE9011: ['The store is damaged or cannot be used.', 'Check the path, or restore a backup.'],
    },
  },
  limits: {
    wiring: 'inline',
    site: 'everywhere',
    codes: { OE9012: ['Input is past a stated limit.', 'Use less, or for tuples raise `--max-tuples`.'] },
  },
} as const satisfies Record<string, Registered>

type Registry = typeof registry
type RuleName = keyof Registry

export type Code = { [Name in RuleName]: keyof Registry[Name]['codes'] }[RuleName]
export type DriverRule = {
  [Name in RuleName]: Registry[Name]['wiring'] extends 'driver' ? Name : never
}[RuleName]

export const driverRules = Object.entries<Registered>(registry)
  .filter(([, { wiring }]) => wiring === 'driver')
  .map(([name]) => name as DriverRule)

export const remedyOf = (code: string): string | undefined =>
  Object.values<Registered>(registry).find(({ codes }) => Object.hasOwn(codes, code))?.codes[code]?.[1]

/** A stretch of source. Offsets run on from one file of a package to the next. */
export interface Span {
  readonly at: number
  readonly end: number
}

export const NOWHERE: Span = { at: 0, end: 0 }

/** A diagnostic before it is placed in its file. Thrown, it ends the item or the evaluation at hand. */
export class Problem extends Error {
  constructor(
    readonly code: Code,
    message: string,
    readonly span?: Span,
  ) {
    super(message)
  }
}

export function fail(code: Code, message: string, span?: Span): never {
  throw new Problem(code, message, span)
}
