// The checks of a lifecycle's guards that the database repeats, as rules of its update trigger.
import { aRow, enforcedChecks, type Edge, type Lifecycle } from '../../machines/framework/lifecycle.js'
import { sqlOf } from './terms.js'
import type { Rule } from './triggers.js'

const IN_A_TRIGGER = { own: 'NEW', now: 'NEW.updated_at' }

export const guardRules = (lifecycle: Lifecycle): Rule[] =>
  lifecycle.enforced.flatMap((guard) => {
    const edges = lifecycle.edges.filter((edge) => edge.guard === guard)
    const taken = edges.map((edge) => onlyWay(lifecycle, edge)).join('\n    OR ')
    return enforcedChecks(lifecycle, guard).map(({ says, condition }) => ({
      when: [taken, `${sqlOf(condition.node, IN_A_TRIGGER)} IS NOT TRUE`],
      message: `${aRow(lifecycle.storage)} requires that ${says}`,
    }))
  })

/** A trigger sees two states, and not the event. So a move passes if any event between those states would. */
function onlyWay(lifecycle: Lifecycle, edge: Edge): string {
  const others = lifecycle.edges.filter(
    (each) => each !== edge && each.from === edge.from && each.to === edge.to,
  )
  const failing = others.map(({ guard }) => {
    const checks = enforcedChecks(lifecycle, guard).map(({ condition }) =>
      sqlOf(condition.node, IN_A_TRIGGER),
    )
    return `(${['TRUE', ...checks].join(' AND ')}) IS NOT TRUE`
  })
  return [`OLD.state = '${edge.from}'`, `NEW.state = '${edge.to}'`, ...failing].join(' AND ')
}
