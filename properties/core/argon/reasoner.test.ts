// Goal: the reasoner computes the well-founded model, however it is asked and however the program is ordered.
// Method: random programs against a naive alternating fixpoint and against SWI-Prolog, and published cases.
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Explanation } from '../../../core/argon/index.js'
import { Residual } from '../../../core/argon/reason/residual.js'
import {
  alternatingFixpoint,
  argonText,
  type Atom,
  DERIVED,
  type Formula,
  programs,
  type Rules,
  text,
  tuplesOf,
} from '../../support/argon-programs.js'
import { right, rows, sessionOf } from '../../support/argon.js'
import { needs, scratch, vectors } from '../../support/index.js'

const ATOMS = Object.entries(DERIVED).flatMap(([name, arity]) =>
  tuplesOf(arity).map((args) => ({ name, args })),
)

/** The truth of each of ATOMS, from the bottom up. */
function modelOf(program: Rules): string[] {
  const session = sessionOf(argonText(program))
  const found = Object.keys(DERIVED).flatMap((name) =>
    [...right(session.derive(name)).rows].map(
      ({ tuple, truth }) => [text({ name, args: [...tuple] }), truth] as const,
    ),
  )
  const truths = new Map(found)
  return ATOMS.map((atom) => `${text(atom)} ${truths.get(text(atom)) ?? 'Not'}`)
}

function naiveModelOf(program: Rules): string[] {
  const { definite, possible } = alternatingFixpoint(program)
  return ATOMS.map(text).map(
    (atom) => `${atom} ${definite.has(atom) ? 'Is' : possible.has(atom) ? 'Can' : 'Not'}`,
  )
}

test('the engine equals a naive alternating fixpoint', () => {
  let undecided = 0
  fc.assert(
    fc.property(programs(true), (program) => {
      const expected = naiveModelOf(program)
      expect(modelOf(program)).toEqual(expected)
      undecided += Number(expected.some((each) => each.endsWith('Can')))
    }),
    { numRuns: 250 },
  )
  expect(undecided).toBeGreaterThan(25)
})

test('a tuple asked for alone has the same truth, and an explanation that holds up', () => {
  function expectSound(
    { truth, because, note, claim }: Explanation,
    negated = claim.startsWith('not '),
  ): void {
    const own = negated ? { Is: 'Not', Can: 'Can', Not: 'Is' }[truth] : truth
    if (own === 'Is' && !negated) expect(note ?? '').not.toMatch(/support itself|no clause/)
    for (const { conditions } of because) {
      const truths = conditions.map((each) => each.truth)
      if (own === 'Can') expect([truths.includes('Can'), truths.includes('Not')]).toEqual([true, false])
      else expect(truths).toEqual(truths.map(() => own))
      for (const each of conditions)
        if (own !== 'Not' || each.truth !== 'Not' || !each.claim.startsWith('not ')) expectSound(each)
    }
  }
  fc.assert(
    fc.property(programs(true), (program) => {
      const session = sessionOf(argonText(program))
      const explanations = ATOMS.map(({ name, args }) => right(session.explain(name, args)))
      expect(explanations.map(({ truth }, place) => `${text(ATOMS[place])} ${truth}`)).toEqual(
        naiveModelOf(program),
      )
      for (const each of explanations) expectSound(each)
    }),
    { numRuns: 30 },
  )
})

test('the order of rules, literals and facts does not matter', () => {
  const shuffled = <A>(list: A[]) => fc.shuffledSubarray(list, { minLength: list.length })
  const reordered = ({ facts, rules }: Rules) =>
    fc.record({
      facts: shuffled(facts),
      rules: fc
        .tuple(...rules.map(({ head, body }) => shuffled(body).map((body) => ({ head, body }))))
        .chain(shuffled),
    })
  const pairs = programs(true).chain((program) => fc.tuple(fc.constant(program), reordered(program)))
  fc.assert(
    fc.property(pairs, ([one, other]) => void expect(modelOf(other)).toEqual(modelOf(one))),
    { numRuns: 80 },
  )
})

test('the engine equals SWI-Prolog on ground queries', (context) => {
  needs(context, 'swipl')
  const sample = fc.sample(programs(false), 80)
  // Every subgoal is made ground too: on others, SWI-Prolog 9 now and then departs from the well-founded model.
  const domainsOf = (body: Formula[]) =>
    ['X', 'Y', 'Z']
      .filter((name) => JSON.stringify(body).includes(name))
      .map((name) => `between(1, 4, ${name})`)
  const prolog = sample.flatMap(({ facts, rules }, number) => {
    // An extra argument spares Prolog the atoms that have none.
    const term = ({ name, args }: Atom) => text({ name: `${name}${number}`, args: ['o', ...args] })
    const goal = (formula: Formula) =>
      formula.is === 'differ'
        ? formula.args.join(' \\== ')
        : 'atom' in formula && (formula.is === 'not' ? `tnot(${term(formula.atom)})` : term(formula.atom))
    const declared = Object.entries({ u: 1, e: 2, ...DERIVED }).map(([name, arity]) => ({
      name,
      args: Array(arity).fill('_'),
    }))
    return [
      ...declared.map(
        (each) => `:- table ${each.name}${number}/${each.args.length + 1}.\n${term(each)} :- fail.`,
      ),
      ...facts.map((each) => `${term(each)}.`),
      ...rules.map(
        ({ head, body }) => `${term(head)} :- ${[...domainsOf(body), ...body.map(goal)].join(', ')}.`,
      ),
      ...ATOMS.map((each) => `asked('${text(each)}', ${term(each)}).`),
    ]
  })
  const main = `main :- forall(asked(Name, Goal), (abolish_all_tables,
    (call_delays(Goal, Delays) -> (Delays == true -> Truth = 'Is' ; Truth = 'Can') ; Truth = 'Not'),
    format("~w ~w~n", [Name, Truth]))).`
  const file = join(scratch(), 'programs.pl')
  writeFileSync(
    file,
    [
      ':- style_check(-discontiguous), style_check(-singleton), style_check(-no_effect).',
      ...prolog,
      main,
    ].join('\n'),
  )
  const answers = execFileSync('swipl', ['-g', 'main', '-t', 'halt', file], { encoding: 'utf8' })
    .trim()
    .split('\n')
  expect(sample.flatMap(modelOf)).toEqual(answers)
})

test('ground programs with many positive loops are solved as the definition says', () => {
  const atom = fc.nat(11)
  const clause = fc.record({
    head: atom,
    positive: fc.array(atom, { maxLength: 2 }),
    negative: fc.array(atom, { maxLength: 1 }),
    certain: fc.nat(9).map(Boolean),
  })
  fc.assert(
    fc.property(fc.array(clause, { minLength: 8, maxLength: 30 }), (clauses) => {
      const leastModel = (assumed: Set<number>, hopeful: boolean) => {
        const model = new Set<number>()
        for (let round = 0; round < 12; round++)
          for (const { head, positive, negative, certain } of clauses)
            if (
              (certain || hopeful) &&
              positive.every((each) => model.has(each)) &&
              !negative.some((each) => assumed.has(each))
            )
              model.add(head)
        return model
      }
      let definite = new Set<number>()
      for (let round = 0; round < 12; round++) definite = leastModel(leastModel(definite, true), false)
      const possible = leastModel(definite, true)

      const residual = new Residual()
      for (const { head, positive, negative, certain } of clauses) {
        residual.clause(head, certain ? 2 : 1)
        for (const each of positive) residual.condition(each, false)
        for (const each of negative) residual.condition(each, true)
      }
      const truths = Array(12).fill(1)
      residual.solve(12, (each, truth) => (truths[each] = truth))
      expect(truths).toEqual(truths.map((_, each) => Number(definite.has(each)) + Number(possible.has(each))))
    }),
    { numRuns: 1500 },
  )
})

test('the 30 published programs have their published models', (context) => {
  const cases = JSON.parse(vectors.read(context, 'wfs-cases.json').toString())
  expect(cases).toHaveLength(30)
  const call = ([name, ...args]: string[]) => text({ name, args })
  for (const { name, facts, rules, expected } of cases) {
    const heads = new Set(rules.map(({ head }) => head[0]))
    const atoms: string[][] = [
      ...facts,
      ...rules.flatMap(({ body }) => body.map(({ pos, neg }) => pos ?? neg)),
    ]
    const stored = new Map(
      atoms
        .filter(([each]) => !heads.has(each))
        .map(([each, ...args]) => [each, args.map((_, n) => `c${n}`)]),
    )
    const session = sessionOf(
      [
        ...[...stored].map(([each, args]) => `rel ${call([each, ...args])};`),
        ...facts.map((each) => `fact ${call(each)};`),
        ...rules.map(
          ({ head, body }) =>
            `derive ${call(head)} :- ${body.map(({ pos, neg }) => (pos ? call(pos) : `not ${call(neg)}`))};`,
        ),
      ].join('\n'),
    )
    for (const [head, model] of Object.entries<Record<string, string[][]>>(expected))
      expect(rows(session, head).sort(), `${name}: ${head}`).toEqual(
        [...model.true.map(String), ...model.undefined.map((each) => `?${each}`)].sort(),
      )
  }
})

test('neither long data nor a long program deepens the stack', () => {
  const links = Array.from({ length: 20_000 }, (_, n) => `fact e(${n}, ${n + 1});`).join('\n')
  const game = sessionOf(
    `rel e(a, b); derive win(x) :- e(x, y), not win(y); derive far(20000); derive far(x) :- e(x, y), far(y); ${links}`,
  )
  expect([right(game.derive('win')).rows.definite, right(game.derive('far')).rows.definite]).toEqual([
    10_000, 20_001,
  ])
  expect(['0', '1'].map((start) => right(game.explain('win', [start])).truth)).toEqual(['Not', 'Is'])

  const layers = Array.from({ length: 3000 }, (_, n) => `derive p${n + 1}(x) :- p${n}(x);`).join('\n')
  expect(right(sessionOf(`derive p0(7); ${layers}`).explain('p3000', ['7'])).truth).toBe('Is')
})
