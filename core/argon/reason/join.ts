// Turns a plan into nested loops over indexes.
import { UNDETERMINED } from '../../../spec/argon/values.js'
import type { Model } from './model.js'
import { compute, conforms, holds } from './operations.js'
import type { Match, Plan, Step } from './plan.js'
import { CAN, IS, NOT } from './residual.js'
import { at, NONE, type Table, type Values } from './table.js'

/** Why the literals so far may not be definitely true: a set of these bits. */
export const UNCERTAIN = 1
export const CONDITIONAL = 2

/** Carries on with the rest of a body. */
export type Next = (doubt: number) => void

/** Runs a body for the given values in one row of a table. */
export type Join = (given: Table, row: number) => void

/** `special` may supply the loop for a step, as a recursion does for the atoms that it defines itself. */
export function join(
  model: Model,
  { rule, constants, entry, steps }: Plan,
  last: (values: Values) => Next,
  special?: (step: Step, values: Values, next: Next) => Next | undefined,
): Join {
  const values = [...rule.variables.map(() => 0), ...constants.map((each) => model.symbols.number(each))]
  const body = steps.reduceRight(
    (next, step) => special?.(step, values, next) ?? loop(model, step, values, next),
    last(values),
  )
  const checked = {
    ...entry,
    repeated: [...entry.places.keys()].filter((each) => !entry.fresh.includes(each)),
  }
  return (given, row) => void (take(checked, given, row, values) && body(0))
}

/** Gives a row's values to the variables, unless they disagree where a variable repeats. */
export function take({ places, fresh, repeated }: Match, table: Table, row: number, values: Values): boolean {
  for (let each = 0; each < fresh.length; each++)
    values[at(places, at(fresh, each))] = table.cell(row, at(fresh, each))
  for (let each = 0; each < repeated.length; each++)
    if (at(values, at(places, at(repeated, each))) !== table.cell(row, at(repeated, each))) return false
  return true
}

function loop(model: Model, step: Step, values: Values, next: Next): Next {
  const { literal, places, mask, key } = step
  const { symbols } = model
  const arg = (column: number): string => symbols.value(at(values, at(places, column)))
  const proceed = (truth: number, doubt: number): void => {
    if (truth !== NOT) next(truth === IS ? doubt : doubt | UNCERTAIN)
  }
  const yielding =
    (target: number, evaluate: () => string | undefined): Next =>
    (doubt) => {
      const value = evaluate()
      if (value === undefined) return
      const other = step.compares ? symbols.value(at(values, target)) : value
      if (!step.compares) values[target] = symbols.number(value)
      proceed(value === UNDETERMINED || other === UNDETERMINED ? CAN : value === other ? IS : NOT, doubt)
    }
  const testing =
    (test: () => boolean): Next =>
    (doubt) =>
      proceed(places.some((_, column) => arg(column) === UNDETERMINED) ? CAN : test() ? IS : NOT, doubt)

  switch (literal.kind) {
    case 'unknown':
      return (doubt) => next(doubt | UNCERTAIN)
    case 'test':
      return testing(() => holds(literal.op, arg(0), arg(1)))
    case 'typed':
      return testing(() => conforms(arg(0), literal.type))
    case 'compute':
      return yielding(literal.target, () =>
        compute(
          literal.op,
          places.map((_, column) => arg(column)),
          model.today,
          literal.span,
        ),
      )
    case 'fold':
      return yielding(literal.target, model.folding(literal, values, places))
    case 'atom': {
      const { table, ask, truth } = model.extent(literal.predicate)
      const index = table.index(mask)
      if (literal.negated)
        return (doubt) => {
          ask(mask, values, key)
          const row = index.first(values, key)
          proceed(row === NONE ? IS : IS - truth(row), doubt)
        }
      return (doubt) => {
        ask(mask, values, key)
        for (let row = index.first(values, key); row !== NONE; row = index.next(row, values, key))
          if (take(step, table, row, values)) proceed(truth(row), doubt)
      }
    }
  }
}
