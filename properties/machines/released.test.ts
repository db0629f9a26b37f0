// Goal: `chio/machines` answers as the first release did, to the facts that the release took.
// Method: that release is built from the repository's history. Facts are generated from their exported types.
import { execFileSync, spawnSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { buildSync } from 'esbuild'
import fc from 'fast-check'
import ts from 'typescript'
import { describe, expect, test } from 'vitest'
import { transition } from 'xstate'
import * as today from '../../machines/index.js'
import { scratch } from '../support/index.js'

const RELEASE = '8bc1ac0c'
const hasRelease = spawnSync('git', ['cat-file', '-e', `${RELEASE}^{commit}`]).status === 0

function importRelease() {
  const directory = scratch()
  const input = execFileSync('git', ['archive', RELEASE, 'spec', 'machines'], { maxBuffer: 2 ** 28 })
  execFileSync('tar', ['-x', '-C', directory], { input })
  symlinkSync(resolve('node_modules'), join(directory, 'node_modules'))
  const outfile = join(directory, 'machines.mjs')
  const entryPoints = [join(directory, 'machines/index.ts')]
  buildSync({ entryPoints, outfile, platform: 'node', format: 'esm', bundle: true, packages: 'external' })
  return import(outfile)
}

const release = hasRelease ? await importRelease() : { lifecycles: [] }

const FACTS = 'machines/released/facts.ts'
const program = ts.createProgram([FACTS], { strict: true, types: [], lib: ['lib.es5.d.ts'] })
const checker = program.getTypeChecker()
const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(FACTS)))

const statesOf = (name: string) => fc.constantFrom(...today[name].states.map((state) => state.name))
const kinds = fc.constantFrom('seller_impair', 'root_intent', 'retraction', 'fee', 'challenge_bond')
const effectOf = (kind) =>
  fc.record({ kind, state: fc.constantFrom('confirmed', 'confirmed', 'confirmed', 'pending') })

const WORDS = {
  headState: statesOf('liability'),
  challengeState: statesOf('challenge'),
  reservationState: statesOf('reservation'),
  payment: statesOf('hold'),
  kind: kinds,
  effects: fc.oneof(
    fc.array(effectOf(kinds), { maxLength: 4 }),
    fc.tuple(...['seller_impair', 'root_intent', 'retraction'].map((kind) => effectOf(fc.constant(kind)))),
  ),
}

function arbitraryOf(fact: ts.Symbol) {
  const type = checker.typeToString(checker.getTypeOfSymbol(fact))
  if (type === 'boolean') return fc.boolean()
  if (type === 'number') return fc.oneof({ arbitrary: fc.nat(3), weight: 5 }, fc.nat(20))
  return type.endsWith('null') ? fc.option(WORDS[fact.name], { freq: 2 }) : WORDS[fact.name]
}

/** Each event of a lifecycle, with exactly the facts that it takes. */
function eventsOf(name: string) {
  const declared = exported.find((each) => each.name.toLowerCase() === `${name}facts`)
  return checker.getPropertiesOfType(checker.getDeclaredTypeOfSymbol(declared)).map((event) => {
    const facts = checker.getPropertiesOfType(checker.getTypeOfSymbol(event))
    return [event.name, fc.record(Object.fromEntries(facts.map((fact) => [fact.name, arbitraryOf(fact)])))]
  })
}

/** Words may have been made plainer, except a cause that the specification fixes. */
function answerOf(lifecycle, { right, left }) {
  const fixed = Object.values(lifecycle.guards).flatMap(({ checks }) => checks.map(({ refusal }) => refusal))
  const cause = left?.cause.replace(/^a effect/, 'an effect')
  return right ?? [left.code, fixed.includes(cause) || / from state /.test(cause) ? cause : '']
}

describe.skipIf(!hasRelease)('against the release', () => {
  test('every export is still there', () => {
    expect(Object.keys(today)).toEqual(expect.arrayContaining(Object.keys(release)))
    const names = ({ lifecycles }) => lifecycles.map(({ name }) => name)
    expect(names(today).slice(0, release.lifecycles.length)).toEqual(names(release))
  })

  test.for(release.lifecycles)('$name answers the same', (before) => {
    const now = today[before.name]
    expect(Object.keys(now)).toEqual(expect.arrayContaining(Object.keys(before)))
    expect(now).toMatchObject({ initial: before.initial, entry: before.entry, storage: before.storage })
    expect(now.edges).toEqual(expect.arrayContaining(before.edges))
    for (const { name, terminal } of before.states)
      expect(now.states).toContainEqual(expect.objectContaining({ name, terminal }))

    for (const [type, generated] of eventsOf(before.name)) {
      const guards =
        type === 'CREATE'
          ? [before.entry]
          : before.edges.filter(({ event }) => event === type).map(({ guard }) => guard)
      const answersOf = (lifecycle, facts) => ({
        guards: guards.filter(Boolean).map((name) => lifecycle.guards[name]({ event: { ...facts, type } })),
        results: (type === 'CREATE'
          ? [lifecycle.enter(facts)]
          : before.states.map(({ name }) => lifecycle.next(name, type, facts))
        ).map((result) => answerOf(before, result)),
        targets: before.edges
          .filter(({ event }) => event === type)
          .map(({ from: value }) => {
            const { machine } = lifecycle
            return transition(machine, machine.resolveState({ value, context: {} }), { ...facts, type })[0]
              .value
          }),
      })
      fc.assert(
        fc.property(
          generated,
          (facts) => void expect(answersOf(now, facts)).toEqual(answersOf(before, facts)),
        ),
        { numRuns: guards.some(Boolean) ? 300 : 1 },
      )
    }
  })
})
