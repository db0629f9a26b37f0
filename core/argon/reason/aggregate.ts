// The value of an aggregate. Its helper has a row for each binding, which starts with the group and ends with the value.
import { fail } from '../../../spec/argon/diagnostics.js'
import { UNDETERMINED, type Value } from '../../../spec/argon/values.js'
import { type Literal, masked, type Predicate, variablesOf } from '../rules.js'
import { STEPS } from './budget.js'
import { type Frame, join } from './join.js'
import { fold } from './operations.js'
import { planOf } from './plan.js'
import { IS, NOT } from './residual.js'
import { at, Ints, NONE, type Places, Table } from './table.js'

/** Told of each binding that may hold: whether it definitely does, and the symbol of its value. */
type Visit = (isDefinite: boolean, value: number) => void

/** Visits the bindings of the group in one row of a table of groups. */
type Bindings = (groups: Table, group: number) => void

/** Returns the symbol of the value for the group that the frame then holds, or NONE. Each group is folded once. */
export function aggregating(
  frame: Frame,
  { op, predicate, span }: Literal & { kind: 'fold' },
  places: Places,
): () => number {
  const { model, meter, values } = frame
  const { symbols } = model
  const groups = new Table(places.length)
  const results = new Ints()
  let count = 0
  let undecided = false
  let members: Value[] = []
  const visit: Visit = (isDefinite, value) => {
    count++
    undecided ||= !isDefinite
    if (op !== 'count') members.push(symbols.value(value))
  }
  const bindings = streamed(frame, predicate, visit) ?? tabled(frame, predicate, places, visit)

  function evaluate(group: number): Value | undefined {
    count = 0
    undecided = false
    members = []
    bindings(groups, group)
    if (undecided && model.view.lenient) return UNDETERMINED
    if (undecided) fail('OE1332', `\`${op}\` cannot be taken over rows that are \`Can\``, span)
    return op === 'count' ? String(count) : fold(op, members, span, meter)
  }

  return () => {
    const group = groups.add(values, places)
    if (group === results.size) {
      meter.spend(STEPS.computation + places.length)
      const value = evaluate(group)
      results.push(value === undefined ? NONE : symbols.number(value))
    }
    return results.get(group)
  }
}

/** Where the helper's rows show every variable of its body, no two solutions make one row, and none need be kept. */
function streamed(
  { model }: Frame,
  { rules: [rule], inputs }: Predicate,
  visit: Visit,
): Bindings | undefined {
  if (!rule || ![...variablesOf(rule.body)].every((variable) => rule.head.includes(variable)))
    return undefined
  const plan = planOf(rule, masked(rule.head, inputs), { wanted: rule.head })
  const last = plan.head.at(-1) ?? 0
  return join(
    model,
    plan,
    ({ values }) =>
      (doubt) =>
        visit(doubt === 0, at(values, last)),
  )
}

function tabled({ model, meter, values }: Frame, helper: Predicate, key: Places, visit: Visit): Bindings {
  const { table, ask, truth } = model.extent(helper, meter)
  const index = table.index(helper.inputs)
  return () => {
    ask(helper.inputs, values, key)
    for (let row = index.first(values, key); row !== NONE; row = index.next(row, values, key)) {
      meter.spend(1)
      if (truth(row) !== NOT) visit(truth(row) === IS, table.cell(row, table.width - 1))
    }
  }
}
