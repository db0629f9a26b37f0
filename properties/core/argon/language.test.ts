// Goal: each form of the language means what the reference says. Method: small programs, with their rows.
import * as E from 'fp-ts/lib/Either.js'
import { describe, expect, test } from 'vitest'
import { build, runTests, Session } from '../../../core/argon/index.js'
import {
  codesOf,
  diagnostic,
  gate,
  packageOf,
  right,
  rows,
  sessionOf,
  STANDOFF,
  TODAY,
} from '../../support/argon.js'

const NUMBERS = 'rel n(v: Int); fact n(1); fact n(2); fact n(4);'
const EDGES = 'rel e(a, b); fact e(a, b); fact e(a, c); fact e(b, c);'

test.each([
  [
    'exact arithmetic',
    'derive out(0.1 + 0.2, 1 / 3, -(2 - 5) * 1_000, 7 / 2, money(1.50));',
    ['0.3,1/3,3000,3.5,1.5'],
  ],
  [
    'large integers',
    'derive out(9007199254740993 + 2) :- 9007199254740993 > 9007199254740992;',
    ['9007199254740995'],
  ],
  [
    'dates',
    'derive out(#2024-02-28# + 2.days, #2025-01-01# - #2024-01-01#, today() - 1.days);',
    ['#2024-03-01#,366,#2025-12-31#'],
  ],
  ['a bare date is a subtraction', 'derive out(2025-04-15);', ['2006']],
  ['strings', 'derive out(format!("{} is \\"{}\\"", 1, "é")) :- "a" < "b";', ['"1 is \\"é\\""']],
  ['precedence', `${NUMBERS} derive out(x) :- n(x), x == 1 || not x == 1 && x > 2;`, ['1', '4']],
  ['a binding, in any order', `${NUMBERS} derive out(z) :- z = y * 2, y = x + 1, n(x);`, ['4', '6', '10']],
  ['a guard before a division', `${NUMBERS} derive out(y) :- y = 4 / (x - 1), n(x), x != 1;`, ['4/3', '4']],
  ['a condition as a value', `${NUMBERS} derive out(x, x > 1) :- n(x), x < 4;`, ['1,false', '2,true']],
  ['a call one argument short', `${EDGES} derive out(x) :- e(x, _), e(x) == b;`, ['a']],
  ['a disjunction that binds', `${EDGES} derive out(x) :- e(x, b) || e(b, x);`, ['a', 'c']],
  ['a variable of one branch', `${EDGES} derive out(x) :- e(_, x), e(x, y) || x == a;`, ['b']],
  [
    'a variable that two disjunctions share',
    `${EDGES} derive out(x) :- e(x, y) || e(x, y), e(y, c) || e(y, a);`,
    ['a'],
  ],
  [
    'both forms of exists',
    `${EDGES} derive out(x) :- e(x, _), exists y. e(y, x), not exists { e(x, z), e(z, w) };`,
    ['b'],
  ],
  ['a wildcard under not', `${EDGES} derive out(x) :- e(_, x), not e(x, _);`, ['c']],
  ['grouping', `${EDGES} derive out(x, k) :- e(_, x), k = count { e(y, x) };`, ['b,1', 'c,2']],
  [
    'folds',
    `${NUMBERS} derive out(sum(1 for x in n), min(x for x in n), max(x for x in n, x < 4), avg(x for x in n));`,
    ['3,1,2,7/3'],
  ],
  [
    'folds of nothing',
    'rel n(v: Int); derive out(count { n(x) } + sum(x for x in n)); derive out(min(x for x in n));',
    ['0'],
  ],
  ['a typed parameter', 'type V; type Truck <: V; fact Truck(t); fact V(u); derive out(v: Truck);', ['t']],
  [
    'three spellings of membership',
    'type A; type B <: A; fact B(k); derive out(x) :- A(x), x: B, x in A, iof(x, B);',
    ['k'],
  ],
  ['nested comments and CRLF', '\uFEFF/* a /* b */ c */\r\nderive out(1); // d\r\n', ['1']],
  [
    'an open concept',
    'type P; #[world(open)] type out <: P; fact P(a); fact out(b); fact P(c); not_fact out(c);',
    ['?a', 'b'],
  ],
  ['an open concept with no parent', `${EDGES} #[world(open)] type out; not_fact out(c);`, ['?a', '?b']],
  [
    'asserted and refuted',
    'type out; fact out(a); not_fact out(a); fact out(b); not_fact out(c);',
    ['?a', 'b'],
  ],
  [
    'asserted below an iff',
    'type P; rel ok(p); type D <: P iff { ok(self) } type out <: D; fact out(a); fact out(b); fact ok(b);',
    ['b'],
  ],
  [
    'several parents',
    'type A; type B; type out <: A, B iff { true }; fact A(x); fact A(y); fact B(y);',
    ['y'],
  ],
  [
    'a strict clause is not defeated',
    `${NUMBERS} #[default] derive out(x) :- n(x); derive out(2); #[defeats(out(x))] derive no(x) :- n(x), x > 1;`,
    ['1', '2'],
  ],
  [
    'a label picks one clause',
    `${NUMBERS} #[default] #[label(l)] derive out(x) :- n(x); #[default] derive out(4); #[defeats(out.l(x))] derive no(x) :- n(x);`,
    ['4'],
  ],
  [
    'a defeated attacker stops attacking',
    `${NUMBERS} #[default] derive out(x) :- n(x); #[default] #[defeats(out(x))] derive no(x) :- n(x); #[defeats(no(x))] derive yes(x) :- n(x), x > 1;`,
    ['2', '4'],
  ],
  [
    'facts of one name, each with its own constants and window',
    'rel out(v); fact out(1) since 2027-01-01; fact out(-2); fact out(money(3)) since 2026-01-01; fact out(4) during [2025-01-01, 2025-12-31];',
    ['-2', '3'],
  ],
  ['a rule window', 'derive out(1) since 2026-01-01; derive out(2) during [2025-01-01, 2025-12-31];', ['1']],
  ['exists is three-valued', `${STANDOFF} fact contested(a); derive out() :- exists { torn(x) };`, ['?']],
])('%s', (_, source, expected) => expect(rows(sessionOf(source), 'out')).toEqual(expected))

test('an absent field leaves an iff undecided only in an open world', () => {
  const source =
    'type P { age: Nat } type A <: P iff { self.age >= 18 }; mutate m() { insert P {}; insert P { age: 20 }; insert P { age: 2 }; }'
  const extents = ['open', 'closed'].map((world) => {
    const session = sessionOf(source, `default_world = "${world}"`)
    right(session.mutate('m'))
    return rows(session, 'A')
  })
  expect(extents).toEqual([['?#i1', '#i2'], ['#i2']])
})

test('a plain read refuses an aggregate over Can, but only for a group that has one', () => {
  const source = `${STANDOFF} rel g(a, b); fact g(1, a); fact g(2, b); fact contested(a);
    derive all(k, n) :- g(k, _), n = count { g(k, x), torn(x) }; derive some(n) :- n = count { g(2, x), torn(x) };`
  expect([codesOf(sessionOf(source).derive('all')), rows(sessionOf(source), 'some')]).toEqual([
    ['OE1332'],
    ['0'],
  ])
})

test("a standpoint's clause of a base head counts only in its view", () => {
  const session = sessionOf(
    'derive p(1); standpoint s { derive p(2); } standpoint t { derive q(x) :- p(x); }',
  )
  expect([
    rows(session, 'p'),
    rows(session, 'p', { standpoint: 's' }),
    rows(session, 's::p'),
    rows(session, 'q'),
  ]).toEqual([['1'], ['1', '2'], ['1', '2'], ['1']])
})

test('a dated statement reads the real today, and a field may be called days', () => {
  const session =
    sessionOf(`type Trip { booked: Date, days: Nat } derive ends(t.booked + t.days.days, 1 + t.days) :- Trip(t);
    mutate m() { insert Trip { booked: today(), days: 2 } at 2020-01-01; }`)
  right(session.mutate('m'))
  expect(rows(session, 'ends')).toEqual(['#2026-01-03#,3'])
})

test('modules, imports and re-exports', () => {
  const files = {
    'ox.toml': '[package]\nname = "m"\nversion = "1"',
    'src/root.ar': 'mod a; mod b; use b::{shared}; derive out(x) :- shared(x), pkg::a::inner::deep(x);',
    'src/a.ar':
      'use std::core::*; pub rel base(x); fact base(1); fact base(2); pub mod inner { pub derive deep(x) :- super::base(x), x > 1; }',
    'src/b/mod.ar': 'use super::a::*; mod c; pub use c::shared;',
    'src/b/c.ar': 'use super::*; pub derive shared(x) :- base(x);',
  }
  const program = right(build(files))
  expect([program.modules, rows(new Session(program, { today: TODAY }), 'root::out')]).toEqual([5, ['2']])
})

describe('writes and time', () => {
  const SOURCE = `type Account { owner: String, mut balance: Money } rel linked(a: Account, b: Account); type Frozen <: Account;
    mutate open(owner: String) -> Account { let a = insert Account { owner: owner, balance: 0 }; update a set { balance += 10 }; a }
    mutate pay(a: Account, amount: Money, day: Date) { require { a.balance >= amount } update a set { balance -= amount } at day; }
    mutate link(a: Account, b: Account) { insert linked(a, b) during [2025-03-01, 2025-03-31]; insert iof(a, Frozen); }
    mutate unlink(a: Account, b: Account, day: Date) { delete linked(a, b) during [day, day + 1.days]; }
    mutate close(a: Account) { delete iof(a, Account) at 2025-06-01; }
    mutate forget(a: Account) { retract a; }
    derive balance(a, a.balance) :- Account(a);
    query then() -> balance as_of #2025-01-01#; query first() -> balance as_of 5;`
  const opened = () => {
    const session = sessionOf(SOURCE)
    for (const owner of ['Ann', 'Bo']) right(session.mutate('open', { owner }))
    return session
  }

  test('a body reads its own writes, and counts its events', () => {
    expect(right(sessionOf(SOURCE).mutate('open', { owner: 'Ann' }))).toMatchObject({
      operations: 2,
      events: 5,
      value: '#i1',
    })
  })

  test('an update holds inside its window, and history stays readable', () => {
    const session = opened()
    right(session.mutate('pay', { a: '#i1', amount: '2.5', day: '2025-05-01' }))
    const asked = [
      { at: '2025-04-30' },
      { at: '2025-05-01' },
      { asOf: 11 },
      { asOf: 12 },
      { asOf: 9 },
      { asOf: 4 },
    ]
    expect(asked.map((point) => rows(session, 'balance', point).join(' '))).toEqual([
      ...['#i1,10 #i2,10', '#i1,7.5 #i2,10', '#i1,10 #i2,10', '#i1,7.5 #i2,10', '#i1,10', ''],
    ])
    expect(
      right(session.queries()).map(({ name, rows }) => [name, ...[...rows].map(({ tuple }) => tuple.join())]),
    ).toEqual([
      ['root::first', '#i1,10'],
      ['root::then', '#i1,10', '#i2,10'],
    ])
  })

  test('a window includes both ends, and a delete cuts a hole in it', () => {
    const session = opened()
    right(session.mutate('link', { a: '#i1', b: '#i2' }))
    right(session.mutate('unlink', { a: '#i1', b: '#i2', day: '2025-03-10' }))
    const days = ['02-28', '03-01', '03-09', '03-10', '03-11', '03-12', '03-31', '04-01']
    expect(days.map((day) => rows(session, 'linked', { at: `2025-${day}` }).length)).toEqual([
      0, 1, 1, 0, 0, 1, 1, 0,
    ])
  })

  test('deleting a membership leaves its descendants too, and retract withdraws every mention', () => {
    const session = opened()
    right(session.mutate('link', { a: '#i1', b: '#i2' }))
    right(session.mutate('close', { a: '#i1' }))
    expect([rows(session, 'Account'), rows(session, 'Frozen', { at: '2025-05-31' })]).toEqual([
      ['#i2'],
      ['#i1'],
    ])
    right(session.mutate('forget', { a: '#i2' }))
    const march = { at: '2025-03-05' }
    expect([rows(session, 'linked', march), rows(session, 'linked', { ...march, asOf: 12 })]).toEqual([
      [],
      ['#i1,#i2'],
    ])
  })

  test.each([
    [{ a: '#i1', amount: '11', day: '2025-05-01' }, 'OE9008'],
    [{ a: '#i9', amount: '1', day: '2025-05-01' }, 'OE9008'],
    [{ a: '#i1', amount: 'ten', day: '2025-05-01' }, 'OE9002'],
    [{ a: '#i1', amount: '1', day: '2025-02-30' }, 'OE9002'],
    [{ a: '#i1', amount: '1' }, 'OE9002'],
  ])('%j is refused with %s, and changes nothing', (args, code) => {
    const session = opened()
    expect([codesOf(session.mutate('pay', args)), rows(session, 'balance')]).toEqual([
      [code],
      ['#i1,10', '#i2,10'],
    ])
  })

  test('a where refuses the grant and the later update that break it', () => {
    const session =
      sessionOf(`type P { mut age: Int } type Adult <: P where { self.age >= 18 }; standpoint s {}
      mutate make(age: Int) { insert Adult { age: age }; } mutate set(p: P, age: Int) { update p set { age = age } at 2025-01-01; }`)
    const writes = [
      gate(session, 'make', { age: '17' }),
      gate(session, 'make', { age: '18' }),
      gate(session, 'set', { p: '#i1', age: '3' }),
    ]
    expect(writes).toEqual(['refused OE0668', 'admitted', 'refused OE0668'])
  })

  test("a mutation's value has its declared type, even when another mutation gives it", () => {
    const session = sessionOf('mutate given(v) { v } mutate m(v) -> Nat { given(v) }')
    expect(['1', '-1'].map((v) => codesOf(session.mutate('m', { v })))).toEqual([[], ['OE9002']])
  })

  test('a mutation that calls itself for ever is stopped', () => {
    expect(codesOf(sessionOf('mutate m() { m(); }').mutate('m'))).toEqual(['OE9012'])
  })
})

test.each([
  ['let p = insert P { age: 3 }; assert p.age + 1 == 4; assert not derivable Adult(p);', 'PASS'],
  ['assert 1 == 2; assert true;', 'FAIL'],
  ['assert derivable P(nobody);', 'FAIL'],
  ['assert 1 + 1;', 'ERROR'],
  ['assert 1 / 0 == 1;', 'ERROR'],
  ['insert contested(k); assert derivable torn(k);', 'INCONCLUSIVE'],
  ['insert iof(k, P); assert not derivable Maybe(k);', 'INCONCLUSIVE'],
  ['insert iof(k, P); insert not iof(k, Maybe); assert not derivable Maybe(k);', 'PASS'],
  ['assert rejects("T::1") { insert P { age: 200 }; } assert count { P(p) } == 0;', 'PASS'],
  ['assert rejects { insert P { age: 1 }; } assert count { P(p) } == 0;', 'FAIL'],
  ['assert rejects(OE1430) { insert P { age: 200 }; }', 'FAIL'],
  ['assert rejects(OE1431) { insert P { age: 1 } at 2025-01-01; insert P { age: 1 }; }', 'PASS'],
  ['assert rejects(OE0211) { insert Adult {}; }', 'PASS'],
  ['assert rejects { require { false } }', 'ERROR'],
  ['insert P { age: 200 };', 'ERROR'],
])('the test { %s } is %s', (body, status) => {
  const source = `${STANDOFF} type P { age: Nat } type Adult <: P iff { self.age >= 18 }; #[world(open)] type Maybe <: P;
    check old(p: Adult) :- p.age > 150 ${diagnostic()} test "t" { ${body} }`
  const results = right(E.flatMap(build(packageOf(source)), (program) => runTests(program, { today: TODAY })))
  expect(results.map((each) => each.status)).toEqual([status])
})
