// From a package's files to a program, or to every diagnostic that can be found in one run.
import * as E from 'fp-ts/lib/Either.js'
import { driverRules, NOWHERE } from '../../../spec/argon/diagnostics.js'
import type { Item } from '../../../spec/argon/syntax.js'
import { compareText } from '../../../spec/argon/values.js'
import type { Outcome } from '../diagnostics.js'
import type { Program } from '../program.js'
import { Facts } from '../reason/facts.js'
import { BASE, type Predicate, type Standpoint } from '../rules.js'
import { Build } from './build.js'
import { lowerCheck, lowerQuery, lowerRefinement } from './checks.js'
import { readersOf, standoffsOf, stratify, withClosures } from './closures.js'
import { checkHierarchy, EVERYONE, lowerMemberships } from './concepts.js'
import { declareName, declareSignature } from './declare.js'
import { type Derivation, lowerDefeats, lowerDerive } from './derive.js'
import { lowerFact } from './facts.js'
import { checkKinds } from './kinds.js'
import type { Entity, Module } from './names.js'
import { type Files, load, type Package } from './package.js'
import { computesInRecursion, passes } from './passes.js'
import { Clause } from './scope.js'
import { Script } from './script.js'
import { lowerMutation, lowerTest } from './statements.js'
import { loosen } from './undetermined.js'

export function compile(files: Files, withTests: boolean): Outcome<Program> {
  const build = new Build()
  const program = build.attempt(() => {
    const loaded = load(build, files, withTests)
    const standpoints = [...new Set([BASE, ...loaded.modules.map(({ standpoint }) => standpoint)])]
    lower(build, loaded, declare(build, loaded), standpoints)
    const ranked = stratify(build.predicates)
    checkKinds(build, ranked)
    for (const rule of driverRules) passes[rule](build).forEach(build.report)
    return build.failed ? undefined : finish(build, loaded, standpoints)
  })
  return program ? E.right(program) : E.left(build.diagnostics())
}

/** Returns what each item that has a name declared. */
function declare(build: Build, { modules, prelude, openWorld }: Package): Map<Item, Entity | undefined> {
  const entities = new Map<Item, Entity | undefined>()
  eachItem(build, modules, (module, item) => {
    declareName(build, module, item, openWorld)
    const { declares } = item
    if ('name' in declares && declares.kind !== 'broken')
      entities.set(item, module.declared(declares.name.name))
  })
  for (const module of [prelude, ...modules]) module.checkImports(build)
  eachItem(build, modules, (module, item) => declareSignature(build, module, item, entities.get(item)))
  checkHierarchy(build)
  return entities
}

function lower(
  build: Build,
  { modules, prelude }: Package,
  entities: Map<Item, Entity | undefined>,
  standpoints: Standpoint[],
): void {
  const everyone = build.predicate(EVERYONE, 'helper', 1, NOWHERE)
  const derivations: Derivation[] = []
  eachItem(build, modules, (module, item) => {
    const { declares, directives } = item
    if (declares.kind === 'fact') return lowerFact(build, module, declares)
    const entity = entities.get(item)
    const owner =
      'name' in declares && declares.kind !== 'broken'
        ? { name: module.qualified(declares.name.name), span: declares.name }
        : {
            name: declares.kind === 'test' ? declares.title : module.name,
            span: { at: item.at, end: item.end },
          }
    const clause = new Clause(build, module, owner)
    if (declares.kind === 'query') lowerQuery(build, module, declares)
    if (declares.kind === 'test') lowerTest(new Script(build, module, owner, true), declares)
    if (declares.kind === 'mutate' && entity?.kind === 'mutation')
      lowerMutation(new Script(build, module, owner, false), entity.mutation, declares)
    if (declares.kind === 'derive' && entity?.kind === 'derive')
      derivations.push(lowerDerive(clause, entity.predicate, declares, directives))
    if (declares.kind === 'check' && entity?.kind === 'check')
      lowerCheck(clause, entity.predicate, declares, directives.length > 0)
    if (declares.kind === 'type' && entity?.kind === 'concept' && declares.refinement)
      lowerRefinement(clause, entity.concept, declares.refinement.body, { everyone, standpoints })
  })
  lowerDefeats(build, derivations, !build.failed)
  lowerMemberships(build, prelude, everyone)
  // Compiled statements keep their modules, which need not keep the syntax.
  for (const module of modules) module.items = []
}

function finish(build: Build, { modules }: Package, standpoints: Standpoint[]): Program {
  const { sources, predicates, named, mutations, tests } = build
  const declared = build.checks.map((check) => ({ check, standoffs: standoffsOf(build, check) }))
  loosen(build, stratify(predicates))
  stratify(predicates)
  const byName = (a: { name: string }, b: { name: string }): number => compareText(a.name, b.name)
  const stored = predicates
    .filter(({ kind, concept }) => kind === 'stored' && !concept?.defined)
    .map((each): [string, Predicate] => [each.name, each])
  return {
    sources,
    standpoints,
    named,
    facts: new Facts(build.symbols, build.facts),
    canRunForEver: predicates.some(({ rules }) => rules.some(computesInRecursion)),
    mutations,
    tests,
    warnings: build.diagnostics(),
    modules: modules.filter(({ name }) => !name.startsWith('std::')).length,
    stored: new Map(stored),
    readers: readersOf(predicates),
    checks: declared.map(({ check, standoffs }) => withClosures(check, standoffs)).sort(byName),
    queries: build.queries.sort(byName),
  }
}

function eachItem(
  build: Build,
  modules: readonly Module[],
  visit: (module: Module, item: Item) => void,
): void {
  for (const module of modules) for (const item of module.items) build.attempt(() => visit(module, item))
}
