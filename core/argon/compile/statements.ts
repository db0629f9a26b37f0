// Compiles the statements of mutations and tests to actions on a write.
import { fail, Problem } from '../../../spec/argon/diagnostics.js'
import type { Assignment, Call, Declaration, Expr, Statement } from '../../../spec/argon/syntax.js'
import { isDated, type Value } from '../../../spec/argon/values.js'
import { quoted } from '../diagnostics.js'
import type { Action, Mutation, TestStep } from '../program.js'
import type { Field, Type } from '../rules.js'
import { ancestorsOf, descendantsOf, fieldsNamed } from './concepts.js'
import { checkArity } from './conditions.js'
import { refuseDefined, writable } from './facts.js'
import { type Evaluation, Script } from './script.js'

/** What a statement does, and the type of the value that it answers. */
interface Compiled {
  readonly type?: Type
  readonly run: Action
}

export function lowerMutation(
  script: Script,
  mutation: Mutation,
  { parameters, body }: Declaration<'mutate'>,
): void {
  parameters.forEach(({ name }, place) => {
    if (script.locals.has(name.name)) fail('OE9001', `the parameter \`${name.name}\` is declared twice`, name)
    script.locals.set(name.name, mutation.parameters[place]?.type)
  })
  mutation.run = block(script, body, mutation.returns)
}

export function lowerTest(script: Script, { title, body }: Declaration<'test'>): void {
  const steps = body.flatMap((each) => script.build.attempt(() => testStep(script, each)) ?? [])
  script.build.tests.push({ name: title, steps })
}

function testStep(script: Script, span: Statement): TestStep {
  switch (span.kind) {
    case 'assert':
      return { kind: 'assert', span, run: script.reading(span.value).run }
    case 'derivable': {
      const { call, expected } = span
      for (const arg of call.args) script.introduce(arg)
      const holds: Expr = {
        kind: 'and',
        args: [call, { ...call, kind: 'literal', value: 'true' }],
        at: call.at,
        end: call.end,
      }
      return {
        kind: 'assert',
        span,
        run: script.reading(expected ? holds : { ...span, kind: 'not', args: [call] }).run,
      }
    }
    case 'rejects': {
      const outside = new Map(script.locals)
      const run = block(script, span.body)
      script.locals.clear()
      for (const [name, type] of outside) script.locals.set(name, type)
      return { kind: 'rejects', span, code: span.code, run }
    }
    default:
      return { kind: 'write', span, run: block(script, [span]) }
  }
}

function block(script: Script, body: readonly Statement[], returns?: Type): Action {
  const compiled = body.map((each) => script.build.attempt(() => statement(script, each, returns)))
  const end = body.findIndex(({ kind }) => kind === 'return')
  return (write, locals) => {
    for (const [place, each] of compiled.entries()) {
      write.count()
      const value = each?.run(write, locals)
      if (place === end) return value
    }
    return undefined
  }
}

function statement(script: Script, span: Statement, returns?: Type): Compiled {
  switch (span.kind) {
    case 'let': {
      const { name } = span.name
      const bound = script.build.attempt(() => statement(script, span.value))
      script.locals.set(name, bound?.type)
      const noValue = (): never => fail('OE9008', `\`${name}\` is bound to something that has no value`, span)
      return { run: (write, locals) => void locals.set(name, bound?.run(write, locals) ?? noValue()) }
    }
    case 'evaluate':
    case 'return': {
      const { value } = span
      const entity = value.kind === 'call' ? script.module.resolve(value) : undefined
      if (value.kind === 'call' && entity?.kind === 'mutation')
        return invocation(script, entity.mutation, value)
      return script.value(value, span.kind === 'return' ? returns : undefined)
    }
    case 'require': {
      const conditions = span.conditions.map((expr) => ({ expr, ...script.reading(expr, 'Bool') }))
      return {
        run(write, locals) {
          for (const { expr, run } of conditions) {
            const value = run(write, locals)
            if (value !== 'true')
              fail('OE9008', `this requirement ${value === 'false' ? 'does not hold' : 'is undecided'}`, expr)
          }
          return undefined
        },
      }
    }
    case 'retract': {
      const subject = script.value(span.value, 'Individual')
      return {
        run: (write, locals) =>
          void write.retractIndividual(subject.run(write, locals), script.module.standpoint),
      }
    }
    case 'create':
      return guarded(script, () => create(script, span))
    case 'update':
      return update(script, span)
    case 'insert':
    case 'refute':
    case 'delete':
      return guarded(script, () => tupleWrite(script, span))
    default:
      return fail('OE0001', 'an assertion belongs directly in a test', span)
  }
}

/** In a test, OE0211 is raised when the statement runs, so that `assert rejects` can observe it. */
function guarded(script: Script, compile: () => Compiled): Compiled {
  try {
    return compile()
  } catch (error) {
    if (!script.isTest || !(error instanceof Problem) || error.code !== 'OE0211') throw error
    return { run: () => fail(error.code, error.message, error.span) }
  }
}

function invocation(script: Script, mutation: Mutation, call: Call): Compiled {
  checkArity(call, call.args.length, mutation.parameters.length)
  const args = call.args.map((arg, place) => {
    const type = mutation.parameters[place]?.type
    if (script.isTest || typeof type === 'object') script.introduce(arg)
    return script.value(arg, type)
  })
  return {
    type: mutation.returns,
    run: (write, locals) =>
      write.call(
        mutation,
        args.map(({ run }) => run(write, locals)),
      ),
  }
}

function tupleWrite(script: Script, span: Statement & { kind: 'insert' | 'refute' | 'delete' }): Compiled {
  const { standpoint } = script.module
  const { relation, args } = writable(script.build, script.module, span.call, span.kind === 'refute')
  if (script.isTest) for (const arg of args) script.introduce(arg)
  const values = args.map((arg, column) => script.value(arg, relation.types[column]))
  const when = script.window(span.when)
  // Whoever is asserted in a descendant is a member too, and has to leave that as well.
  const below = relation.concept
    ? descendantsOf(relation.concept)
        .slice(1)
        .map(({ asserted }) => asserted)
    : []
  return {
    run(write, locals) {
      const window = when(write, locals)
      const tuple = values.map(({ run }) => run(write, locals, isDated(window) ? window.from : undefined))
      write.operations++
      if (span.kind !== 'delete')
        return void write.emit({ action: 'assert', relation, tuple, window, standpoint })
      if (write.withdraw(relation, tuple, window, standpoint, span) === 0)
        write.emit({ action: 'retract', relation, tuple, window, standpoint })
      for (const each of below) write.withdraw(each, tuple, window, standpoint, span)
      return undefined
    },
  }
}

function create(script: Script, span: Statement & { kind: 'create' }): Compiled {
  const { standpoint } = script.module
  const concept = script.module.concept(span.type)
  if (concept.defined) refuseDefined(concept.name, span.type)
  const fields = assigned(script, span.fields, [concept], ({ value }) => value)
  const stray = fields.find(({ field }) => !ancestorsOf(concept).includes(field.owner))
  if (stray) fail('OE9001', `\`${concept.name}\` has no field \`${stray.name.name}\``, stray.name)
  const when = script.window(span.when)
  return {
    type: concept,
    run(write, locals) {
      const window = when(write, locals)
      const values = fields.map(({ run }) => run(write, locals, isDated(window) ? window.from : undefined))
      const subject = write.mint()
      write.operations++
      write.emit({ action: 'assert', relation: concept.asserted, tuple: [subject], window, standpoint })
      fields.forEach(({ field: { relation } }, place) =>
        write.emit({
          action: 'assert',
          relation,
          tuple: [subject, values[place] as Value],
          window,
          standpoint,
        }),
      )
      return subject
    },
  }
}

function update(script: Script, span: Statement & { kind: 'update' }): Compiled {
  const { standpoint } = script.module
  const { name, type: written } = span.subject
  const subject = script.value(name, 'Individual')
  const type = written ? script.module.concept(written) : script.locals.get(name.name)
  const fields = assigned(
    script,
    span.fields,
    typeof type === 'object' ? [type] : [],
    ({ name: field, op, value }) => {
      const old: Expr = { ...field, kind: 'field', args: [name] }
      return op === '='
        ? value
        : {
            kind: 'arithmetic',
            op: op === '+=' ? '+' : '-',
            args: [old, value],
            at: field.at,
            end: value.end,
          }
    },
  )
  const fixed = fields.find(({ field }) => !field.mutable)
  if (fixed) fail('OE9003', `the field \`${fixed.name.name}\` is not \`mut\``, fixed.name)
  const when = script.window(span.when)
  return {
    run(write, locals) {
      const [window, who] = [when(write, locals), subject.run(write, locals)]
      const values = fields.map(({ run }) => run(write, locals, isDated(window) ? window.from : undefined))
      write.operations++
      fields.forEach(({ field: { relation } }, place) => {
        write.withdraw(relation, [who, undefined], window, standpoint, span)
        write.emit({ action: 'assert', relation, tuple: [who, values[place] as Value], window, standpoint })
      })
      return undefined
    },
  }
}

function assigned(
  script: Script,
  assignments: readonly Assignment[],
  types: readonly Type[],
  valueOf: (assignment: Assignment) => Expr,
): (Evaluation & Assignment & { field: Field })[] {
  return assignments.map((assignment, place) => {
    const { name } = assignment
    if (assignments.findIndex((each) => each.name.name === name.name) < place)
      fail('OE9001', `the field \`${name.name}\` is given twice`, name)
    const [field, ...others] = fieldsNamed(script.build, name, types)
    if (!field || others.length > 0)
      fail(
        'OE9001',
        `\`${name.name}\` is ambiguous: it is also a field of ${quoted(others.map(({ owner }) => owner.name))}`,
        name,
      )
    if (script.isTest && typeof field.type === 'object') script.introduce(assignment.value)
    return { ...assignment, field, ...script.value(valueOf(assignment), field.type) }
  })
}
