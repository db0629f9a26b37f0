// The commands that take a store: query, derive and explain.
import * as E from 'fp-ts/lib/Either.js'
import { failed } from '../../../core/argon/diagnostics.js'
import { summary } from '../../../core/argon/gate/verdicts.js'
import { type Answer, type Outcome, renderExplanation, type Verdict } from '../../../core/argon/index.js'
import { ensure } from '../../../spec/result.js'
import type { HandlerOf } from '../declare.js'
import type { deriveName, explainTuple, queryStore } from './index.js'
import { type Said, withStore } from './session.js'

export const query: HandlerOf<typeof queryStore> = (flags, context) => {
  const { extent, checks, withTruth4 } = flags
  ensure(!(checks && extent), 'usage', '--checks and --extent ask different questions: give one')
  return withStore(flags, context, 'keep', (store) => {
    if (checks) return E.map(verdictListing)(store.checks(flags))
    if (extent !== undefined)
      return E.flatMap(store.derive(extent, flags), (answer) => members(answer, withTruth4))
    return E.flatMap(store.queries(flags), (answers) => {
      const listings = answers.map((each) =>
        listing(each, withTruth4, (count) => `query ${each.name}: ${count} row(s)`),
      )
      return E.right({
        rows: listings.reduce((sum, { rows = 0 }) => sum + rows, 0),
        json: () => ({ queries: listings.map(({ json }) => json()) }),
        *lines() {
          for (const { lines } of listings) yield* lines()
        },
      })
    })
  })
}

export const derive: HandlerOf<typeof deriveName> = (flags, context) =>
  withStore(flags, context, 'keep', (store) =>
    E.flatMap(store.derive(flags.name, flags), (answer) =>
      E.right(listing(answer, flags.withTruth4, (count) => `derive(${flags.name}): ${count} tuple(s)`)),
    ),
  )

export const explain: HandlerOf<typeof explainTuple> = (flags, context) => {
  const [, name = flags.name, inside] = /^([\w:]+)\s*\((.*)\)$/s.exec(flags.name.trim()) ?? []
  const values = [...(inside?.match(/"(?:\\.|[^"\\])*"|[^,\s]+/gs) ?? []), ...flags.values]
  return withStore(flags, context, 'suppose', (store, supposing) =>
    E.flatMap(store.explain(name, values, flags, supposing), (explanation) =>
      E.right({ json: () => ({ explanation }), lines: () => [renderExplanation(explanation)] }),
    ),
  )
}

function members(answer: Answer, tagged: boolean): Outcome<Said> {
  const { name, kind } = answer
  if (kind !== 'concept') return failed('OE9002', `\`${name}\` is not a concept`)
  return E.right(listing(answer, tagged, (count) => `extent(${name}): ${count} individual(s)`, String))
}

/** Rows that are `Can` show only when rows are tagged, or when they are a check's. */
function listing(
  { name, kind, rows }: Answer,
  tagged: boolean,
  heading: (count: number) => string,
  show = (tuple: readonly string[]): string => `(${tuple.join(', ')})`,
): Said {
  const withCan = tagged || kind === 'check'
  const count = rows.definite + (withCan ? rows.undecided : 0)
  return {
    rows: count,
    json: () => ({ name, rows: [...rows].filter(({ truth }) => withCan || truth === 'Is') }),
    *lines() {
      yield heading(count)
      for (const { tuple, truth } of rows)
        if (withCan || truth === 'Is')
          yield `  ${tagged || truth === 'Can' ? `[${truth}] ` : ''}${show(tuple)}`
    },
  }
}

function verdictListing(verdicts: readonly Verdict[]): Said {
  const violations = verdicts.filter(({ verdict }) => verdict === 'violation').length
  const lines = verdicts.map(
    (each) => `  [${each.verdict === 'violation' ? 'Is' : 'Can'}] ${each.check}: ${summary(each)}`,
  )
  return {
    json: () => ({ verdicts }),
    lines: () =>
      [`checks: ${violations} violation(s), ${verdicts.length - violations} inconclusive`].concat(lines),
  }
}
