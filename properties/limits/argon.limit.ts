// Goal: Argon takes input that is exactly at each limit, and past it refuses with OE9012 and the limit's value.
// Method: packages of the true sizes, through the built command.
import { rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import {
  MAX_ARGON_ARITY,
  MAX_ARGON_BODY_LITERALS,
  MAX_ARGON_DATA_BYTES,
  MAX_ARGON_DIAGNOSTICS,
  MAX_ARGON_EXPLANATION_STEPS,
  MAX_ARGON_FORMAT_CHARS,
  MAX_ARGON_JSON_ROWS,
  MAX_ARGON_NESTING,
  MAX_ARGON_NUMBER_DIGITS,
  MAX_ARGON_RECURSION_STEPS,
  MAX_ARGON_SOURCE_BYTES,
  MAX_ARGON_TOKENS,
  MAX_ARGON_TUPLES,
  MAX_ARGON_WRITE_STATEMENTS,
} from '../../spec/limits/argon.js'
import { diagnostic, directoryOf, packageOf } from '../support/argon.js'
import { chio, scratch } from '../support/index.js'
import { capMemory } from './cap.js'

capMemory(2048)

const SEVEN = 'rel r(v); fact r(7);'

const times = (count, make, separator = ', ') =>
  Array.from({ length: count }, (_, n) => make(n)).join(separator)
const columns = (count) => times(count, (n) => `c${n}`)
const numbers = (name, count) => `rel ${name}(v); ${times(count, (n) => `fact ${name}(${n});`, '\n')}`

/** Runs commands in turn on one package, which is the source of its entry or else its files. Returns the last, or the first that fails. */
async function argon(source, ...commands) {
  const files = typeof source === 'string' ? packageOf(source) : { ...packageOf(''), ...source }
  const cwd = directoryOf(files, scratch())
  let ran
  for (const command of commands) {
    ran = await chio(['argon', ...command.split(' ')], { cwd })
    if (ran.code !== 0) break
  }
  rmSync(cwd, { recursive: true })
  return ran
}

/** `run(size)` prints `shows` at the limit, and is refused one past it. */
function bothSides(limit, cases) {
  test.each(cases)('%s', async (_, run, shows) => {
    const taken = await run(limit)
    expect(taken.code, taken.stderr).toBe(0)
    expect(taken.stdout.slice(0, 2000)).toContain(shows)
    const refused = await run(limit + 1)
    expect(refused).toMatchObject({ code: 1, stdout: '' })
    expect(refused.stderr).toMatch(new RegExp(`OE9012.* past the limit of ${limit}\\b`))
    expect(new Set(refused.stderr.match(/\bOE\d{4}/g))).toEqual(new Set(['OE9012']))
  })
}

const out = (source) => argon(source, 'derive . out')

test('a data file is taken at its limit, and refused one byte past it', async () => {
  const row = `${'1,'.padEnd(1023, 'x')}\n`
  const text = (bytes) => `v,note\n${row.repeat(MAX_ARGON_DATA_BYTES / row.length - 1)}`.padEnd(bytes)
  const load = (bytes) =>
    argon({ 'root.ar': 'rel r(v: Nat);', 'r.csv': text(bytes) }, 'derive . r --facts r=r.csv')
  expect(await load(MAX_ARGON_DATA_BYTES)).toMatchObject({
    code: 0,
    stdout: 'derive(r): 1 tuple(s)\n  (1)\n',
  })
  expect((await load(MAX_ARGON_DATA_BYTES + 1)).stderr).toMatch(
    `OE9012: r.csv is over the limit of ${MAX_ARGON_DATA_BYTES} bytes`,
  )
})

test('a recursion that computes for ever ends at its bound, with no flag', async () => {
  const { stderr } = await out('derive out(0); derive out(m) :- out(n), m = n + 1;')
  expect(stderr).toMatch(`OE9013: the work is past the limit of ${MAX_ARGON_RECURSION_STEPS} steps`)
})

describe('source', () => {
  /** A second file brings the package to this size. */
  function sized(bytes, source) {
    const files = packageOf(`mod rest; ${source}`)
    return { ...files, 'rest.ar': ' '.repeat(bytes - Buffer.byteLength(Object.values(files).join(''))) }
  }
  const LINE = 48
  const facts = Math.floor(MAX_ARGON_SOURCE_BYTES / LINE) - 10
  // The dated ones alone would be past the limit of tokens, if facts counted.
  const fact = (n) => `\nfact paid(account_${n}, ${n % 8 ? '1250)' : '-2) at 2025-01-01'};`.padEnd(LINE)
  const ledger = () => times(facts, fact, '')
  const quotes = () => `//é${'"'.repeat(MAX_ARGON_SOURCE_BYTES - 200)}`

  bothSides(MAX_ARGON_SOURCE_BYTES, [
    [
      'of facts',
      (bytes) => out(sized(bytes, `rel paid(who, amount); derive out(count { paid(x, y) }); ${ledger()}`)),
      `(${facts})`,
    ],
    [
      'through an artifact, which also holds the standard library',
      (bytes) =>
        argon(
          sized(bytes, `use std::venue::*; derive out(7); ${quotes()}`),
          'build',
          'derive target/root.oxbin out',
        ),
      '(7)',
    ],
  ])
})

describe('tokens', () => {
  /** A rule has 11 tokens, the first line 12, and the last 6 and one for each `!`. */
  function rules(tokens) {
    const count = Math.floor((tokens - 20) / 11)
    const chain = times(count, (n) => `derive p${n + 1}(x) :- p${n}(x);`, '\n')
    return `derive p0(7); derive q(1);\n${chain}\nderive r(${'!'.repeat(tokens - 18 - 11 * count)}true);`
  }
  bothSides(MAX_ARGON_TOKENS, [['of rules', (tokens) => argon(rules(tokens), 'check'), 'no errors']])

  test('the largest source, in one rule, is refused before it is all held', async () => {
    const { stderr } = await argon(
      { 'root.ar': 'mod a;', 'a.ar': `derive p(${'1,'.repeat(MAX_ARGON_SOURCE_BYTES / 2 - 100)});` },
      'check',
    )
    expect(stderr.match(/×.*/g)).toEqual([expect.stringContaining(`limit of ${MAX_ARGON_TOKENS} tokens`)])
  })
})

describe('nesting', () => {
  /** An expression is itself the first level. */
  const around = (levels, open, close = '') => `${open.repeat(levels - 1)}true${close.repeat(levels - 1)}`
  const files = (levels) =>
    Object.fromEntries(
      Array.from({ length: levels + 1 }, (_, n) => [
        n === 0 ? 'root.ar' : `m${n}.ar`,
        n < levels ? `mod m${n + 1};` : 'derive out(7);',
      ]),
    )
  const calls = (levels) =>
    `mutate m0() { 7 } ${times(levels - 1, (n) => `mutate m${n + 1}() { m${n}() }`, '\n')}`

  bothSides(MAX_ARGON_NESTING, [
    ['of brackets', (n) => out(`derive out(${around(n, '(', ')')});`), '(true)'],
    ['of negations', (n) => out(`derive out(${around(n, 'not ')});`), '(false)'],
    ['of conditions', (n) => out(`derive out(7) :- ${around(n, 'exists {', '}')};`), '(7)'],
    [
      'of a chain, whose last operand is a level too',
      (n) => out(`derive out(${'1 + '.repeat(n - 2)}1);`),
      '(255)',
    ],
    ['of inline modules', (n) => argon(`${'mod m {'.repeat(n)}${'}'.repeat(n)}`, 'check'), '257 module(s)'],
    ['of modules in files', (n) => out(files(n)), '(7)'],
    ['of calls', (n) => argon(calls(n), `query . --mutate m${n - 1}`), 'returned 7'],
  ])
})

describe('columns', () => {
  const wide = (n) => `rel w(${columns(n)}); fact w(${times(n, String)});`
  const atoms = (n) => times(n, (place) => `r(c${place})`)

  bothSides(MAX_ARGON_ARITY, [
    ['of a relation', (n) => argon(wide(n), 'derive . w'), `(${times(MAX_ARGON_ARITY, String)})`],
    [
      'of a head that recurs through its own negation',
      (n) =>
        argon(
          `${SEVEN} derive out(${columns(n)}) :- ${atoms(n)}, not out(${columns(n)});`,
          'derive . out --with-truth4',
        ),
      '[Can] (7, 7,',
    ],
    [
      'shared with a condition',
      (n) => out(`${SEVEN} derive out(c0) :- ${atoms(n)}, exists { ${atoms(n)} };`),
      '(7)',
    ],
    ['in an aggregate', (n) => out(`${SEVEN} derive out(count { ${atoms(n)} });`), '(1)'],
    [
      'of a check with its message',
      (n) => out(`${SEVEN} check out(${columns(n - 1)}) :- ${atoms(n - 1)} ${diagnostic('Info')}`),
      '1 tuple(s)',
    ],
  ])
})

describe('conditions in a rule', () => {
  const EDGE = 'rel e(a, b); fact e(7, 7);'
  const path = (n, name) => times(n, (place) => `${name}(x${place}, x${place + 1})`)

  bothSides(MAX_ARGON_BODY_LITERALS, [
    ['atoms', (n) => out(`${EDGE} derive out(x0) :- ${path(n, 'e')};`), '(7)'],
    [
      'recursive atoms',
      (n) => out(`derive out(7, 7); derive out(x0, x${n}) :- ${path(n, 'out')};`),
      '(7, 7)',
    ],
    [
      'with comparisons and a computation',
      (n) => out(`${EDGE} derive out(x + 1) :- e(x, x), ${times(n - 2, () => 'x < 9')};`),
      '(8)',
    ],
  ])
})

describe('characters of a number', () => {
  const KEEP = 'rel out(v: Real); mutate keep(v: Real) { insert out(v); }'
  const kept = (text) =>
    argon(KEEP, `query . --store s.db --mutate keep --arg v=${text}`, 'derive . out --store s.db')
  const NINES = '9'.repeat(MAX_ARGON_NUMBER_DIGITS)

  bothSides(MAX_ARGON_NUMBER_DIGITS, [
    ['written', (n) => out(`derive out(${'9'.repeat(n)});`), `(${NINES})`],
    ['computed', (n) => out(`derive out(${'9'.repeat(n - 1)} * 10 + 9);`), `(${NINES})`],
    ['as an argument', (n) => kept('9'.repeat(n)), `(${NINES})`],
    // One over the n-th power of two has n decimal places.
    ['as a short fraction with a long decimal', (n) => kept(`1/${2n ** BigInt(n - 2)}`), '(0.000'],
  ])
})

describe('characters that format! makes', () => {
  const made = (n) => `format!("<{}{}>", "${'\\n'.repeat(n - 3)}", 7)`

  bothSides(MAX_ARGON_FORMAT_CHARS, [
    ['in a rule', (n) => out(`derive out(${made(n)});`), '("<\\n\\n'],
    [
      'in a message',
      (n) => argon(`check c() :- true ${diagnostic('Info', 'T::1', made(n))}`, 'check'),
      '1 warning(s)',
    ],
  ])
})

/** `pair` has `count` tuples, of which all but the last few are a product. */
function pairs(count) {
  const rows = Math.floor(count / 5000)
  const rest = count % 5000
  return `${numbers('a', rows)} ${numbers('b', 5000)} ${numbers('c', rest)}
    derive pair(x, y) :- a(x), b(y); derive pair(-1, y) :- c(y);`
}

describe('tuples', () => {
  const derived = (tuples) => `${pairs(tuples - 1)} derive out(7) :- pair(0, 0);`
  bothSides(MAX_ARGON_TUPLES, [['by default', (n) => out(derived(n)), '(7)']])
  bothSides(10_000, [
    ['with --max-tuples', (n) => argon(pairs(n), 'derive . pair --max-tuples 10000'), '10000 tuple(s)'],
  ])

  test('--max-tuples raises the limit', async () => {
    const more = MAX_ARGON_TUPLES + 1
    expect((await argon(derived(more), `derive . out --max-tuples ${more}`)).stdout).toContain('(7)')
  })
})

describe('rows as JSON', () => {
  test('are listed up to the limit, and past it only as text', async () => {
    const { stdout } = await argon(pairs(MAX_ARGON_JSON_ROWS), 'derive . pair --json')
    expect(JSON.parse(stdout).rows.length).toBe(MAX_ARGON_JSON_ROWS)
    const source = `${pairs(MAX_ARGON_JSON_ROWS + 1)} query all() -> pair;`
    for (const command of ['derive . pair --json', 'query . --json'])
      expect(JSON.parse((await argon(source, command)).stdout)).toMatchObject({
        ok: false,
        diagnostics: [
          { code: 'OE9012', message: expect.stringContaining(`limit of ${MAX_ARGON_JSON_ROWS}`) },
        ],
      })
    expect((await argon(source, 'query .')).stdout.match(/^ {2}\(/gm).length).toBe(MAX_ARGON_JSON_ROWS + 1)
  })
})

describe('statements of a write', () => {
  /** Each call is a statement, and runs 999 more. */
  const source = (n) => `type P; derive out(count { P(p) }); mutate some() { ${'insert P {};'.repeat(999)} }
    mutate all() { ${'some();'.repeat(Math.floor(n / 1000))} ${'insert P {};'.repeat(n % 1000)} }`
  const WRITE = 'query . --store s.db --mutate all'

  bothSides(MAX_ARGON_WRITE_STATEMENTS, [
    [
      'to a store on disk, which then opens',
      (n) => argon(source(n), WRITE, 'derive . out --store s.db'),
      `(${(MAX_ARGON_WRITE_STATEMENTS / 1000) * 999})`,
    ],
  ])
})

describe('diagnostics', () => {
  const MOST = MAX_ARGON_DIAGNOSTICS
  const codes = async (source) => (await argon(source, 'check --codes')).stdout.trim().split('\n')
  const warnings = (n) => `rel r(v); fact r(x); ${'derive p(x) :- r(x);\n'.repeat(n)}`
  const violations = (n, severity) => `${pairs(n)} check paired(x, y) :- pair(x, y) ${diagnostic(severity)}`

  test.each([
    ['OE0001', (n) => 'derive;\n'.repeat(n)],
    ['OE9001', (n) => 'derive p(x) :- nope(x);\n'.repeat(n)],
    ['OE9002', (n) => `rel r(v: Nat); ${'fact r(-1);\n'.repeat(n)}`],
    ['OW9002', warnings],
    ['T::1', (n) => violations(n, 'Error')],
  ])('of %s, all are reported up to the limit, and then no more', async (code, source) => {
    for (const n of [MOST - 1, MOST, MOST + 1])
      expect(await codes(source(n))).toEqual(Array(Math.min(n, MOST)).fill(code))
  })

  test.each([
    ['OE1303', 'derive q(y, z) :- r(y);'],
    ['T::1', `check c(y) :- r(y) ${diagnostic()}`],
  ])('the error %s takes the place of a warning', async (code, source) => {
    expect(await codes(warnings(MOST) + source)).toEqual([...Array(MOST - 1).fill('OW9002'), code])
  })

  test('millions of violations are not all held', async () => {
    expect(await codes(violations(5_000_000, 'Error'))).toHaveLength(MOST)
  })
})

describe('steps of an explanation', () => {
  const MOST = MAX_ARGON_EXPLANATION_STEPS

  // The tuple that is asked about is the first step.
  test.each([
    [
      'deep',
      (n) =>
        `derive p1(7); ${times(n - 1, (k) => `derive p${k + 2}(x) :- p${k + 1}(x);`, '\n')}`.replace(
          `p${n}(`,
          'out(',
        ),
    ],
    ['wide', (n) => `${SEVEN} derive out(x) :- r(x), ${times(n - 2, (k) => `x < ${k + 8}`)};`],
    [
      'of many clauses that fail',
      (n) => `${SEVEN} ${times(n - 1, (k) => `derive out(x) :- r(x), x > ${k + 8};`, '\n')}`,
    ],
  ])('%s', async (_, source) => {
    async function cuts(steps) {
      const { stdout } = await argon(source(steps), 'explain . out(7)')
      return stdout.match(/^ *\[(Is|Not)\].*/gm).map((step) => step.endsWith('cut short here'))
    }
    const whole = Array(MOST).fill(false)
    expect(await cuts(MOST)).toEqual(whole)
    for (const steps of [MOST + 1, 2 * MOST]) expect(await cuts(steps)).toEqual([...whole, true])
  })
})
