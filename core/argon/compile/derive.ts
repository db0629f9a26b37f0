// Clauses, and the attacks between them. Each `#[defeats]` is a hidden predicate that attacked clauses negate.
import { fail, Problem } from '../../../spec/argon/diagnostics.js'
import type { Declaration, Directive, Expr, Path } from '../../../spec/argon/syntax.js'
import { quoted } from '../diagnostics.js'
import { cycles, entry } from '../graph.js'
import { atom, type Literal, type Predicate, type Term } from '../rules.js'
import type { Build } from './build.js'
import { checkArity, conjunction } from './conditions.js'
import { constantWindow } from './facts.js'
import { type Clause, mentions, type RuleScope, Scope } from './scope.js'
import { term } from './terms.js'

export interface Derivation {
  readonly clause: Clause
  readonly predicate: Predicate
  readonly head: readonly Term[]
  readonly body: Literal[]
  readonly within: RuleScope
  readonly directives: readonly Directive[]
  readonly attacks: readonly Attack[]
}

interface Attack {
  readonly directive: Directive & { kind: 'defeats' }
  readonly of: Predicate
  readonly args: readonly Term[]
  readonly literals: readonly Literal[]
}

/** Lowers a head and a body. A typed parameter is also an atom of the body. `more` may mention their variables. */
export function lowerClause(
  clause: Clause,
  { head, body }: { head: readonly Expr[]; body: readonly Expr[] },
  more: readonly Expr[],
): { scope: Scope; head: Term[] } {
  const scope = new Scope(clause)
  const ascribed = head.filter((expr) => expr.kind === 'call' && expr.ascribed)
  const values = head.map((expr) => (expr.kind === 'call' && expr.ascribed ? (expr.args[0] ?? expr) : expr))
  const used = new Set(mentions([...ascribed, ...body], true).map(({ name }) => name))
  for (const path of mentions(values)) if (used.has(path.name)) declareParameter(scope, path)
  scope.introduce([...body, ...head, ...more])
  conjunction(scope, [...ascribed, ...body])
  return { scope, head: values.map((value) => term(scope, value)) }
}

function declareParameter(scope: Scope, path: Path): void {
  const { build } = scope.clause
  if (build.isIndividual(path.name) && scope.lookUp(path.name) === undefined)
    build.report(
      new Problem('OW9002', `\`${path.name}\` is a variable here, and also a named individual`, path),
    )
  scope.declare(path)
}

export function lowerDerive(
  clause: Clause,
  predicate: Predicate,
  derive: Declaration<'derive'>,
  directives: readonly Directive[],
): Derivation {
  const { module } = clause
  const free =
    derive.body.length === 0 && mentions(derive.head).find(({ name }) => !clause.isIndividual(name))
  if (free && !derive.head.some((expr) => expr.kind === 'call' && expr.ascribed))
    fail('OE1342', `\`${free.name}\` is a variable, in a \`derive\` that has no body`, free)
  const defeats = directives.filter((directive) => directive.kind === 'defeats')
  const { scope, head } = lowerClause(
    clause,
    derive,
    defeats.flatMap(({ target }) => target.args),
  )
  const attacks = defeats.map((directive): Attack => {
    const { target } = directive
    const entity = module.resolve(target)
    if (entity.kind !== 'derive') fail('OE9005', `\`${target.name}\` is not a \`derive\` head`, target)
    checkArity(target, target.args.length, entity.predicate.arity)
    const own = new Scope(clause, scope)
    return {
      directive,
      of: entity.predicate,
      args: target.args.map((arg) => term(own, arg)),
      literals: own.literals,
    }
  })
  const within = { window: constantWindow(derive.when), standpoint: module.standpoint }
  return { clause, predicate, head, body: scope.literals, within, directives, attacks }
}

/** `complete` is false when some clause failed to lower, and so may be the target that seems to be missing. */
export function lowerDefeats(build: Build, derivations: readonly Derivation[], complete: boolean): void {
  const defaults = new Map<Predicate, Derivation[]>()
  for (const each of derivations)
    if (each.directives.some(({ kind }) => kind === 'default'))
      entry(defaults, each.predicate, () => []).push(each)
  const victimsOf = ({ of, directive: { label } }: Attack): Derivation[] =>
    (defaults.get(of) ?? []).filter(
      ({ directives }) => !label || directives.some((each) => each.kind === 'label' && each.word === label),
    )

  const hidden = new Map<Attack, Predicate>()
  for (const { attacks, predicate: by } of derivations)
    for (const attack of attacks) {
      const { of, directive } = attack
      const predicate = Object.assign(build.predicate(by.name, 'attack', of.arity, directive), {
        defeat: { by, of },
      })
      hidden.set(attack, predicate)
      for (const victim of victimsOf(attack)) victim.body.push(atom(predicate, victim.head, directive, true))
      const wanted = `\`#[default]\` clause${directive.label ? ` labelled \`${directive.label}\`` : ''}`
      if (complete && victimsOf(attack).length === 0)
        build.report(new Problem('OE9005', `\`${of.name}\` has no ${wanted}`, directive))
    }
  // An attack copies its clause's finished body, so an attacker that is defeated stops attacking.
  for (const { clause, predicate, head, body, within, attacks } of derivations)
    build.attempt(() => {
      clause.rule(predicate, head, body, within)
      for (const attack of attacks)
        clause.rule(hidden.get(attack) ?? predicate, attack.args, [...body, ...attack.literals], within)
    })

  for (const cycle of cycles(derivations, ({ attacks }) => attacks.flatMap(victimsOf))) {
    const message = `clauses of ${quoted(cycle.map(({ predicate }) => predicate.name))} defeat each other directly`
    build.report(new Problem('OE0718', message, cycle[0]?.attacks[0]?.directive))
  }
}
