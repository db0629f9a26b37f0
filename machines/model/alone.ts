// Any machine by itself, with facts found by search. This is how one that no composed part has is explored.
import { arrowsOf, branches } from '../diagram.js'
import type { Edge, EventFacts, Lifecycle } from '../lifecycle.js'
import { type Action, action, only, tableOf } from './draft.js'
import type { Part } from './explore.js'

type Facts = Record<string, unknown>

/** The most assignments that are tried for one edge. */
const MAX_TRIES = 100_000

export function alone(lifecycle: Lifecycle<EventFacts & Record<string, object>>): Part {
  const { name, states } = lifecycle
  const isTerminal = (state: string): boolean => states.some((each) => each.terminal && each.name === state)
  const actions = arrowsOf(lifecycle).flatMap((edge): Action[] => {
    const facts = witness(lifecycle, edge)
    if (!facts) return []
    return [
      action('venue', `${edge.event} with ${JSON.stringify(facts)}`, (draft) => {
        if (edge.from === '') return draft.create(lifecycle, name, facts)
        only(draft.stateOf(tableOf(lifecycle), name) === edge.from)
        draft.step(lifecycle, name, edge.event, facts)
      }),
    ]
  })
  return {
    name,
    bounds: 'one row alone, under facts searched for each edge',
    machines: [lifecycle],
    actions,
    unrested: (world) =>
      world[tableOf(lifecycle)].flatMap(({ state }) => (isTerminal(state) ? [] : [`${name} is ${state}`])),
  }
}

/** Facts under which an edge's guard passes, and that of each earlier branch fails. */
function witness(lifecycle: Lifecycle, edge: Edge): Facts | undefined {
  const rivals = branches(lifecycle, edge.from, edge.event)
  const checksOf = ({ guard }: Edge) => lifecycle.guards[guard ?? '']?.checks ?? []
  const passes = (each: Edge, facts: Facts): boolean => checksOf(each).every((check) => check.holds(facts))
  const earlier = rivals.slice(0, Math.max(0, rivals.indexOf(edge)))
  // A check compares its facts with each other, with a limit, or with text that its own source spells out.
  const source = [edge, ...earlier].flatMap(checksOf).map(({ holds }) => String(holds))
  const words = [...source.join().matchAll(/(['"])(\w+)\1/g)].map((match) => match[2])
  const values = [0, 1, 2, Number.MAX_SAFE_INTEGER, true, false, null, [], ...new Set(words)]
  let tries = 0

  function search(known: Facts): Facts | undefined {
    if (++tries > MAX_TRIES) return undefined
    let unknown: string | undefined
    const get = (_: Facts, fact: string): unknown => (fact in known ? known[fact] : void (unknown ??= fact))
    const watched = new Proxy(known, { get })
    const taken = holdsOf(() => passes(edge, watched) && !earlier.some((each) => passes(each, watched)))
    if (unknown === undefined) return taken ? known : undefined
    for (const value of values) {
      const found = search({ ...known, [unknown]: value })
      if (found) return found
    }
    return undefined
  }
  return search({})
}

/** A fact of the wrong type satisfies no check. */
function holdsOf(checks: () => boolean): boolean {
  try {
    return checks()
  } catch (error) {
    if (error instanceof TypeError) return false
    throw error
  }
}
