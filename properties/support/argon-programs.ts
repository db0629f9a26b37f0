// Random rule programs, their text, and a naive alternating fixpoint that shares no code with the reasoner.
import fc from 'fast-check'

export type Atom = { name: string; args: string[] }
export type Formula =
  | { is: 'atom' | 'not'; atom: Atom }
  | { is: 'differ'; args: string[] }
  | { is: 'or'; parts: Formula[] }
  // `W` is the inner variable.
  | { is: 'some' | 'none'; atoms: Atom[] }
export type Rule = { head: Atom; body: Formula[] }
export type Rules = { facts: Atom[]; rules: Rule[] }

export const CONSTANTS = ['1', '2', '3', '4']
export const STORED = { u: 1, e: 2 }
export const DERIVED = { z: 0, p: 1, q: 1, r: 2, s: 2 }
const ARITIES: Record<string, number> = { ...STORED, ...DERIVED }

const atomOver = (names: string[], terms: string[]): fc.Arbitrary<Atom> =>
  fc
    .constantFrom(...names)
    .chain((name) =>
      fc
        .array(fc.constantFrom(...terms), { minLength: ARITIES[name], maxLength: ARITIES[name] })
        .map((args) => ({ name, args })),
    )

export const fact = atomOver(['u', 'e', 'e'], CONSTANTS)

const anyAtoms = fc.array(atomOver([...Object.keys(ARITIES), 'e', 'u'], ['X', 'X', 'Y', 'Y', 'Z', '1']), {
  minLength: 1,
  maxLength: 2,
})

/** One of these binds `X` and `Y`, so that the rule is likely to fire. */
export const broad = (...names: string[]): fc.Arbitrary<Atom[]> =>
  fc.constantFrom(...names).map((name) => [{ name, args: ['X', 'Y'] }])

/** A safe rule: its positive atoms bind all that the rest of it mentions. */
export function rule(heads: string[], nested: boolean, binders = anyAtoms): fc.Arbitrary<Rule> {
  const names = Object.keys(ARITIES)
  return binders.chain((atoms) => {
    const terms = [...atoms.flatMap(({ args }) => [...args, ...args]), '2']
    const not = fc.record({
      is: fc.constant('not' as const),
      atom: atomOver([...names, 'p', 'q', 'p', 'q', 'r'], terms),
    })
    const holds = fc.record({ is: fc.constant('atom' as const), atom: atomOver(names, terms) })
    const differ = fc.record({
      is: fc.constant('differ' as const),
      args: fc.tuple(fc.constantFrom(...terms), fc.constantFrom(...terms)),
    })
    const or = fc.record({
      is: fc.constant('or' as const),
      parts: fc.tuple(fc.oneof(holds, not), fc.oneof(holds, not, differ)),
    })
    const inner = fc.array(atomOver(names, [...terms, 'W', 'W', 'W']), { minLength: 1, maxLength: 2 })
    const exists = fc.record({ is: fc.constantFrom('some' as const, 'none' as const), atoms: inner })
    const filters = fc.array<Formula>(fc.oneof(not, not, not, differ, ...(nested ? [or, exists] : [])), {
      minLength: binders === anyAtoms ? 0 : 1,
      maxLength: 2,
    })
    return fc.tuple(atomOver(heads, terms), filters).map(([head, rest]) => ({
      head,
      body: [...atoms.map((atom): Formula => ({ is: 'atom', atom })), ...rest],
    }))
  })
}

export const programs = (nested: boolean): fc.Arbitrary<Rules> =>
  fc.noBias(
    fc.record({
      facts: fc.array(fact, { minLength: 3, maxLength: 12 }),
      rules: fc
        .tuple(
          fc.tuple(...['p', 'q', 'r', 's'].map((head) => rule([head], nested, broad('e')))),
          fc.array(rule(Object.keys(DERIVED), nested), { maxLength: 7 }),
        )
        .map((groups) => groups.flat()),
    }),
  )

export const text = ({ name, args }: Atom) => `${name}(${args.join(',')})`

export function formulaText(formula: Formula): string {
  if ('atom' in formula) return `${formula.is === 'not' ? 'not ' : ''}${text(formula.atom)}`
  if (formula.is === 'differ') return formula.args.join(' != ')
  if (formula.is === 'or') return formula.parts.map(formulaText).join(' || ')
  return `${formula.is === 'none' ? 'not ' : ''}exists { ${formula.atoms.map(text).join(', ')} }`
}

/** Each derived name gets a clause that never holds, so that it is declared whatever the rules are. */
export const argonText = ({ facts, rules }: Rules): string =>
  [
    'rel u(a); rel e(a, b);',
    ...Object.entries(DERIVED).map(
      ([name, arity]) => `derive ${text({ name, args: CONSTANTS.slice(0, arity) })} :- 1 == 2;`,
    ),
    ...rules.map(({ head, body }) => `derive ${text(head)} :- ${body.map(formulaText).join(', ')};`),
    ...facts.map((each) => `fact ${text(each)};`),
  ].join('\n')

export const tuplesOf = (arity: number): string[][] =>
  arity === 0 ? [[]] : tuplesOf(arity - 1).flatMap((tuple) => CONSTANTS.map((each) => [...tuple, each]))

/** The heads that fire when positive atoms are read in `positive`, and negated ones must be outside `negative`. */
export function firing({ head, body }: Rule, positive: Set<string>, negative: Set<string>): string[] {
  return tuplesOf(3).flatMap(([X, Y, Z]) => {
    const ground = ({ name, args }: Atom, W = '') =>
      text({ name, args: args.map((arg) => ({ X, Y, Z, W })[arg] ?? arg) })
    const holds = (formula: Formula): boolean => {
      if ('atom' in formula)
        return formula.is === 'atom'
          ? positive.has(ground(formula.atom))
          : !negative.has(ground(formula.atom))
      if (formula.is === 'differ')
        return new Set(formula.args.map((arg) => ground({ name: '', args: [arg] }))).size === 2
      if (formula.is === 'or') return formula.parts.some(holds)
      const among = formula.is === 'some' ? positive : negative
      return (
        CONSTANTS.some((W) => formula.atoms.every((atom) => among.has(ground(atom, W)))) ===
        (formula.is === 'some')
      )
    }
    return body.every(holds) ? [ground(head)] : []
  })
}

export function alternatingFixpoint({ facts, rules }: Rules): {
  definite: Set<string>
  possible: Set<string>
} {
  const leastModel = (negative: Set<string>) => {
    const model = new Set(facts.map(text))
    for (let size = -1; size < model.size;) {
      size = model.size
      for (const each of rules) for (const head of firing(each, model, negative)) model.add(head)
    }
    return model
  }
  for (let definite = new Set<string>(); ;) {
    const possible = leastModel(definite)
    const next = leastModel(possible)
    if (next.size === definite.size) return { definite, possible }
    definite = next
  }
}
