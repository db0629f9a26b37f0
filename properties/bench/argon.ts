// Argon beside SWI-Prolog's tabling, whole process against whole process, and the cost of a gated write as the
// store grows. The two sides alternate, so that load falls on both alike, and their answers must agree.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { build, openStore, Session } from '../../core/argon/index.js'
import { directoryOf, packageOf, right } from '../support/argon.js'
import { type Figure, median, type Setting } from './figure.js'
import { meter } from './meter.js'

const ROUNDS = 3
const WRITES = 400

function randomPairs(nodes: number, count: number): string[] {
  let state = 1
  const node = () => `n${(state = (state * 48271) % 2147483647) % nodes}`
  const pairs = new Set<string>()
  while (pairs.size < count) pairs.add(`${node()}, ${node()}`)
  return [...pairs]
}

const CLOSURE = {
  argon:
    'derive path(x, y) :- e(x, y); derive path(x, z) :- path(x, y), e(y, z); derive answer(n) :- n = count { path(x, y) };',
  prolog: `:- table path/2.\npath(X, Y) :- e(X, Y).\npath(X, Z) :- path(X, Y), e(Y, Z).
main :- aggregate_all(count, path(_, _), N), format("  [Is] (~w)~n", [N]).`,
}

const GAME = {
  argon: 'derive answer(x) :- e(x, y), not answer(y);',
  prolog: `:- table win/1.\nwin(X) :- e(X, Y), tnot(win(Y)).
main :- forall(call_delays(win(X), D), ((D == true -> T = 'Is' ; T = 'Can'), format("  [~w] (~w)~n", [T, X]))).`,
}

const WORKLOADS = [
  {
    name: 'transitive closure (1,000 nodes, 3,000 edges)',
    rules: CLOSURE,
    pairs: () => randomPairs(1000, 3000),
  },
  {
    name: 'win/move chain of 50,000',
    rules: GAME,
    pairs: () => Array.from({ length: 50_000 }, (_, n) => `n${n}, n${n + 1}`),
  },
  {
    name: 'random win/move game (20,000 nodes, 60,000 moves)',
    rules: GAME,
    pairs: () => randomPairs(20_000, 60_000),
  },
]

function metered(...command: string[]) {
  const { amounts, stdout } = meter(command)
  return {
    amounts,
    rows: stdout
      .split('\n')
      .filter((line) => line.startsWith('  ['))
      .sort(),
  }
}

function againstProlog(
  { bin, root: directory }: Setting,
  { name, rules, pairs }: (typeof WORKLOADS)[number],
): Figure[] {
  const facts = pairs()
  const files = {
    ...packageOf(`rel e(from, to);\n${rules.argon}\n${facts.map((pair) => `fact e(${pair});\n`).join('')}`),
    'peer.pl': `${rules.prolog}\n${facts.map((pair) => `e(${pair}).\n`).join('')}`,
  }
  directoryOf(files, directory)
  const rounds = Array.from({ length: ROUNDS }, () => [
    metered(process.execPath, bin, 'argon', 'derive', directory, 'answer', '--with-truth4'),
    metered('swipl', '-g', 'main', '-t', 'halt', join(directory, 'peer.pl')),
  ])
  for (const [ours, theirs] of rounds)
    assert.deepEqual(ours.rows, theirs.rows, `the answers to ${name} differ`)
  return [
    ['time', 's'],
    ['CPU time', 's'],
    ['peak memory', 'MiB'],
  ].map(([what, unit], place) => {
    const [value, baseline] = [0, 1].map((side) => median(rounds.map((round) => round[side].amounts[place])))
    return { measure: `Argon, ${name}, ${what}`, value, against: 'SWI-Prolog', baseline, unit, atMost: 1 }
  })
}

/** A gated blocking check, over a computed concept and a defeasible head. `hire_N` makes N individuals. */
const STAFF = `
type Person { mut age: Nat, mut suspended: Bool }
type Adult <: Person iff { self.age >= 18 };
#[default] derive badged(p) :- Person(p);
#[defeats(badged(p))] derive barred(p) :- Person(p), p.suspended == true;
check badge_required(p: Adult) :- not badged(p)
  => Diagnostic { severity: Severity::Error, code: "Bench::E001", message: "no badge" };
mutate hire_1() { insert Person { age: 30, suspended: false }; }
${[1, 10, 100].map((n) => `mutate hire_${n * 10}() { ${`hire_${n}();`.repeat(10)} }`).join('\n')}
mutate birthday(p: Person, age: Nat) { update p set { age = age }; }`

type Store =
  | Pick<Session, 'mutate'>
  | { mutate(...args: Parameters<Session['mutate']>): Promise<ReturnType<Session['mutate']>> }

async function gatedWrite(where: string, [small, large]: Store[]): Promise<Figure> {
  right(await small.mutate('hire_1000'))
  for (let thousands = 0; thousands < 100; thousands++) right(await large.mutate('hire_1000'))
  const times: number[][] = [[], []]
  for (let write = 1; write <= WRITES; write++)
    for (const [side, store] of [large, small].entries()) {
      // Each write takes a different adult out of the computed concept.
      const args = { p: `#i${write * (store === large ? 250 : 2)}`, age: '17' }
      const began = performance.now()
      const written = right(await store.mutate('birthday', args))
      times[side].push(performance.now() - began)
      assert.deepEqual([written.admitted, written.checksRun], [true, 1])
    }
  const [value, baseline] = times.map(median)
  return {
    measure: `Argon, a gated write ${where} of 100,000 individuals`,
    value,
    against: 'of 1,000',
    baseline,
    unit: 'ms',
    atMost: 2,
  }
}

export async function argonFigures({ bin, root }: Setting): Promise<Figure[]> {
  const figures = WORKLOADS.flatMap((workload) => againstProlog({ bin, root }, workload))
  const program = right(build(packageOf(STAFF)))
  const settings = { today: '2026-01-01' }
  figures.push(
    await gatedWrite(
      'to a store in memory',
      [0, 1].map(() => new Session(program, settings)),
    ),
  )
  const stores = await Promise.all(
    ['small.db', 'large.db'].map(async (name) => right(await openStore(program, join(root, name), settings))),
  )
  figures.push(await gatedWrite('to an open SQLite store', stores))
  for (const store of stores) await store.close()
  return figures
}
