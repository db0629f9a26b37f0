// Goal: the three verdicts are never collapsed, and the gate, which looks only at what a write reaches, misses nothing.
// Method: random programs and checks. The first four properties are the statements of the design's Lean proofs.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  alternatingFixpoint,
  argonText,
  type Atom,
  broad,
  fact,
  firing,
  formulaText,
  programs,
  type Rule,
  rule,
  text,
  tuplesOf,
} from '../../support/argon-programs.js'
import { diagnostic, right, rows, sessionOf } from '../../support/argon.js'

/** The check's tuple is its rule's head. Two conditions that always hold make it gated, and every write land in it. */
const checkText = ({ head, body }: Rule, severity: string, extra = '') => `
  type Thing; type Gate <: Thing iff { true }; fact Thing(one);
  check c(A, B) :- Gate(one), true || u(1) || e(1, 1), A = ${head.args[0]}, B = ${head.args[1]}, ${body.map(formulaText).join(', ')} ${extra} ${diagnostic(severity)}`

const anyCheck = rule(['r'], true, broad('e', 'r', 's'))

describe('the verdicts of a check', () => {
  const cases = fc.sample(fc.tuple(programs(true), anyCheck), 150).map(([program, check]) => {
    const { definite, possible } = alternatingFixpoint(program)
    const heads = (positive: Set<string>, negative: Set<string>) =>
      new Set(firing(check, positive, negative).map((each) => each.slice(2, -1)))
    const said = rows(sessionOf(argonText(program) + checkText(check, 'Warning')), 'c')
    return {
      violations: new Set(said.filter((each) => !each.startsWith('?'))),
      inconclusive: new Set(said.filter((each) => each.startsWith('?')).map((each) => each.slice(1))),
      definitely: heads(definite, possible),
      possibly: heads(possible, definite),
      twoValued: heads(definite, definite),
    }
  })
  const outside = (one: Set<string>, other: Set<string>) => [...one].filter((each) => !other.has(each))
  const firesPossibly = ({ violations, inconclusive }: (typeof cases)[number]) =>
    new Set([...violations, ...inconclusive])

  test('honesty_partition', () => {
    for (const { violations, inconclusive, definitely, possibly } of cases) {
      expect(violations).toEqual(definitely)
      for (const tuple of tuplesOf(2).map(String))
        expect(
          [violations.has(tuple), inconclusive.has(tuple), !possibly.has(tuple)].filter(Boolean),
        ).toHaveLength(1)
    }
    expect(cases.filter(({ inconclusive }) => inconclusive.size > 0).length).toBeGreaterThan(10)
  })

  test('wfViolationsK3_subset_possible', () => {
    for (const { violations, possibly } of cases) expect(outside(violations, possibly)).toEqual([])
  })

  test('wfViolations_subset_possible', () => {
    for (const each of cases) expect(outside(each.twoValued, firesPossibly(each))).toEqual([])
  })

  test('undefinedObservations_subset_inconclusive', () => {
    for (const { twoValued, violations, inconclusive } of cases)
      expect(outside(new Set(outside(twoValued, violations)), inconclusive)).toEqual([])
  })
})

/** A check that fires for every row of one name. */
function listing(name: string): Rule {
  const atom = { name, args: ['X', 'Y'] }
  return { head: atom, body: [{ is: 'atom', atom }] }
}

const DAYS = [1, 2, 3]
const date = (day: number) => `2025-01-0${day}`

type Operation = { insert: boolean; atom: Atom; from: number; to: number }

const operation = fc
  .record({ insert: fc.boolean(), atom: fact, from: fc.constantFrom(...DAYS), to: fc.constantFrom(...DAYS) })
  .map(({ from, to, ...rest }): Operation => ({ ...rest, from, to: Math.max(from, to) }))

/** Recursions that a write changes at a distance, which random rules seldom have. */
const RECURSIONS = [
  'derive r(X, Y) :- e(X, Y), u(X); derive r(X, Z) :- r(X, Y), e(Y, Z);',
  'derive p(X) :- e(X, Y), not p(Y); derive s(X, X) :- p(X);',
]

const AGGREGATES = [
  '',
  ', count { r(A, V) } > 1',
  ', max(V for V in s(B)) != A',
  ', degree(A, N), N < 2',
  ', not degree(B, 1)',
  ', N = count { p(V) }, u(N)',
]

test("the gate's incremental answer equals recomputing from nothing", () => {
  const seen = new Set<string>()
  const writes = fc.array(fc.array(operation, { minLength: 1, maxLength: 3 }), { minLength: 3, maxLength: 3 })
  const setting = fc.record({
    dated: fc.boolean(),
    recursions: fc.subarray(RECURSIONS, { minLength: 1 }),
    severity: fc.constantFrom('Error', 'Warning'),
    aggregate: fc.constantFrom('', '', ...AGGREGATES),
  })
  fc.assert(
    fc.property(
      programs(true),
      fc.oneof(anyCheck, fc.constantFrom(...['r', 's'].map(listing))),
      writes,
      setting,
      ({ facts, rules }, check, writes, { dated, recursions, severity, aggregate }) => {
        const source = (held: Atom[], level: string) =>
          `${argonText({ facts: held, rules })} ${recursions.join(' ')}
          derive degree(X, N) :- u(X), N = count { r(X, V) }; ${checkText(check, level, aggregate)}`
        const fromNothing = (held: Atom[]) => rows(sessionOf(source(held, 'Warning')), 'c')
        const statement = ({ insert, atom, from, to }: Operation) =>
          `${insert ? 'insert' : 'delete'} ${text(atom)} ${dated ? `during [${date(from)}, ${date(to)}]` : ''};`
        // A blocking check that the source facts violate would not build.
        const level = fromNothing(facts).some((each) => !each.startsWith('?')) ? 'Warning' : severity
        const session = sessionOf(
          source(facts, level) +
            writes.map((each, n) => `mutate w${n}() { ${each.map(statement).join(' ')} }`).join('\n'),
        )

        let days = DAYS.map(() => facts)
        writes.forEach((operations, n) => {
          const after = days.map((held, day) =>
            operations
              .filter(({ from, to }) => !dated || (from <= day + 1 && day + 1 <= to))
              .reduce(
                (now, { insert, atom }) =>
                  insert ? [...now, atom] : now.filter((each) => text(each) !== text(atom)),
                held,
              ),
          )
          const { admitted, verdicts } = right(session.mutate(`w${n}`))

          const expected = (dated ? [...new Set(operations.map(({ from }) => from))] : [1]).flatMap((day) => {
            const before = fromNothing(days[day - 1])
            return fromNothing(after[day - 1])
              .filter((each) => !before.includes(each))
              .map((each) => `${dated ? date(day) : null} ${each}`)
          })
          const own = verdicts.filter(({ message }) => !message.includes('an aggregate in'))
          const said = own.map(
            ({ point, verdict, tuple }) => `${point} ${verdict === 'inconclusive' ? '?' : ''}${tuple}`,
          )
          expect(said.sort()).toEqual(expected.sort())
          expect(admitted).toBe(level === 'Warning' || verdicts.length === 0)
          for (const { verdict, disposition } of verdicts) seen.add(`${verdict} ${disposition}`)
          if (admitted) days = after
        })
      },
    ),
    { numRuns: 120 },
  )
  expect(seen.size).toBe(4)
})
