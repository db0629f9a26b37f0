// The commands that take a store: query, derive and explain.
import * as E from 'fp-ts/lib/Either.js'
import { find } from '../../../core/argon/arguments.js'
import { summary } from '../../../core/argon/gate/verdicts.js'
import {
  type Answer,
  type Invocation,
  openStore,
  type Outcome,
  type Program,
} from '../../../core/argon/index.js'
import { renderExplanation, renderVerdict, Session, type Written } from '../../../core/argon/index.js'
import type { Reader } from '../../../core/argon/session.js'
import { fail } from '../../../spec/argon/diagnostics.js'
import { ensure } from '../../../spec/result.js'
import type { HandlerOf, Output, Values } from '../declare.js'
import type { deriveName, explainTuple, queryStore } from './index.js'
import { failure, loadTarget, settingsOf } from './outcome.js'

type Flags = Omit<Values<typeof deriveName.flags>, 'name' | 'withTruth4'>

/** What a question adds to the output. */
type Said = { readonly json: object; readonly lines: readonly string[] }

export const query: HandlerOf<typeof queryStore> = (flags) => {
  const { extent, checks, withTruth4 } = flags
  ensure(!(checks && extent), 'usage', '--checks and --extent ask different questions: give one')
  return withStore(flags, true, (store) => {
    if (checks)
      return E.flatMap(store.checks(flags), (verdicts) => {
        const violations = verdicts.filter(({ verdict }) => verdict === 'violation').length
        const rows = verdicts.map(
          (each) => `  [${each.verdict === 'violation' ? 'Is' : 'Can'}] ${each.check}: ${summary(each)}`,
        )
        const lines = [
          `checks: ${violations} violation(s), ${verdicts.length - violations} inconclusive`,
          ...rows,
        ]
        return E.right({ json: { verdicts }, lines })
      })
    if (extent === undefined)
      return E.flatMap(store.queries(flags), (answers) => {
        const queries = answers.map((answer) => visible(answer, withTruth4))
        const lines = queries.flatMap((each) =>
          listing(`query ${each.name}: ${each.rows.length} row(s)`, each, withTruth4),
        )
        return E.right({ json: { queries }, lines })
      })
    return E.flatMap(store.derive(extent, flags), (answer): Outcome<Said> => {
      if (answer.kind !== 'concept')
        return E.left([{ code: 'OE9002', severity: 'error', message: `\`${answer.name}\` is not a concept` }])
      const members = visible(answer, withTruth4)
      const heading = `extent(${answer.name}): ${members.rows.length} individual(s)`
      return E.right({ json: members, lines: listing(heading, members, withTruth4, (tuple) => tuple.join()) })
    })
  })
}

export const derive: HandlerOf<typeof deriveName> = (flags) =>
  withStore(flags, true, (store) =>
    E.flatMap(store.derive(flags.name, flags), (all) => {
      const answer = visible(all, flags.withTruth4 || all.kind === 'check')
      return E.right({
        json: answer,
        lines: listing(`derive(${flags.name}): ${answer.rows.length} tuple(s)`, answer, flags.withTruth4),
      })
    }),
  )

export const explain: HandlerOf<typeof explainTuple> = (flags) => {
  const [, name = flags.name, inside] = /^([\w:]+)\s*\((.*)\)$/s.exec(flags.name.trim()) ?? []
  const values = [...(inside?.match(/"(?:\\.|[^"\\])*"|[^,\s]+/gs) ?? []), ...flags.values]
  return withStore(flags, false, (store, supposing) =>
    E.flatMap(store.explain(name, values, flags, supposing), (explanation) =>
      E.right({ json: { explanation }, lines: [renderExplanation(explanation)] }),
    ),
  )
}

const visible = (answer: Answer, withCan: boolean): Answer =>
  withCan ? answer : { ...answer, rows: answer.rows.filter(({ truth }) => truth === 'Is') }

const listing = (
  heading: string,
  { rows }: Answer,
  tagged: boolean,
  show = (tuple: readonly string[]) => `(${tuple.join(', ')})`,
): string[] =>
  [heading].concat(
    rows.map(({ tuple, truth }) => `  ${tagged || truth === 'Can' ? `[${truth}] ` : ''}${show(tuple)}`),
  )

/** Opens the store, runs the mutations if they are to be kept, and asks the question unless one was refused. */
async function withStore(
  flags: Flags,
  writes: boolean,
  ask: (store: Reader, invocations: Invocation[]) => Outcome<Said>,
): Promise<Output> {
  const loaded = loadTarget(flags)
  if (E.isLeft(loaded)) return failure(loaded.left)
  const program = loaded.right
  const invocations = program.sources.guarded(() => invocationsOf(program, flags))
  if (E.isLeft(invocations)) return failure(invocations.left)
  const opened = flags.store
    ? await openStore(program, flags.store, settingsOf(flags))
    : E.right(new Session(program, settingsOf(flags)))
  if (E.isLeft(opened)) return failure(opened.left)
  const store = opened.right
  const written: Written[] = []
  try {
    for (const { mutation, args } of writes ? invocations.right : []) {
      const outcome = await store.mutate(mutation, args)
      if (E.isLeft(outcome)) return output(written, outcome)
      written.push(outcome.right)
      if (!outcome.right.admitted) return output(written, E.right({ json: {}, lines: [] }))
    }
    return output(written, ask(store, invocations.right))
  } finally {
    if ('close' in store) await store.close()
  }
}

/** The n-th value of a name goes to the n-th mutation that takes it, and the last to any after that. */
function invocationsOf({ mutations }: Program, { mutate, arg }: Flags): Invocation[] {
  const given = arg.map((text) => ({
    name: text.slice(0, text.indexOf('=')),
    value: text.slice(text.indexOf('=') + 1),
  }))
  const unused = new Set(given)
  const invocations = mutate.map((name) => {
    const { name: mutation, parameters } = find(mutations, name, 'mutation')
    const args = parameters.map((parameter): [string, string] => {
      const values = given.filter((each) => each.name === parameter.name)
      const taken = values.find((each) => unused.has(each)) ?? values.at(-1)
      if (!taken) fail('OE9002', `\`${mutation}\` needs --arg ${parameter.name}=VALUE`)
      unused.delete(taken)
      return [taken.name, taken.value]
    })
    return { mutation, args: Object.fromEntries(args) }
  })
  for (const { name, value } of unused) fail('OE9002', `no mutation that is run takes --arg ${name}=${value}`)
  return invocations
}

function output(written: readonly Written[], said: Outcome<Said>): Output {
  const refused = written.find(({ admitted }) => !admitted)
  const ran = written
    .filter(({ admitted }) => admitted)
    .map(
      ({ mutation, operations, events, value }) =>
        `ran ${mutation}: ${operations} ops, ${events} events emitted${value ? `\n  returned ${value}` : ''}`,
    )
  const notes = written.flatMap(({ verdicts }) => verdicts.map(renderVerdict))
  if (refused)
    notes.push(
      `Error:   × mutation \`${refused.mutation}\` rejected by check guard: ${refused.verdicts.length} new violation(s) at \`Severity::Error\``,
    )
  const { json, lines } = E.isRight(said) ? said.right : { json: { diagnostics: said.left }, lines: [] }
  if (E.isLeft(said)) notes.push(failure(said.left).notes ?? '')
  const failed = E.isLeft(said) || refused !== undefined
  return {
    json: { ok: !failed, mutations: written, ...json },
    text: ran.concat(lines).join('\n'),
    notes: notes.join('\n\n'),
    failed,
  }
}
