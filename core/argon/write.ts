// A write under way. Its events count at once, so that a body reads its own earlier writes.
import { fail, type Span } from '../../spec/argon/diagnostics.js'
import {
  ALWAYS,
  dateValue,
  minted,
  overlap,
  shownTuple,
  type Value,
  type Window,
} from '../../spec/argon/values.js'
import { MAX_ARGON_NESTING, MAX_ARGON_WRITE_STATEMENTS } from '../../spec/limits/argon.js'
import type { Event, Mutation, Pattern } from './program.js'
import type { Model } from './reason/model.js'
import { STEPS } from './reason/budget.js'
import { BASE, type Owner, type Predicate, type Standpoint } from './rules.js'
import { modelOf, type State } from './state.js'

export class Write {
  readonly events: Event[] = []
  operations = 0
  private statements = 0
  private depth = 0

  readonly today: Value | undefined

  constructor(private readonly state: State) {
    this.today = dateValue(state.today)
  }

  model(standpoint: Standpoint, point = this.state.today): Model {
    return modelOf(this.state, { standpoint, point })
  }

  count(owner: Owner): void {
    this.state.budget.meter(owner).spend(STEPS.answer)
    if (++this.statements > MAX_ARGON_WRITE_STATEMENTS)
      fail('OE9012', `the write is past the limit of ${MAX_ARGON_WRITE_STATEMENTS} statements`)
  }

  call({ name, parameters, run }: Mutation, args: readonly Value[]): Value | undefined {
    if (++this.depth > MAX_ARGON_NESTING)
      fail('OE9012', `calls of \`${name}\` nest past the limit of ${MAX_ARGON_NESTING}`)
    const value = run(this, new Map(args.map((arg, place) => [parameters[place]?.name ?? '', arg])))
    this.depth--
    return value
  }

  mint(): Value {
    return minted(++this.state.world.minted)
  }

  emit(event: Event): void {
    this.events.push(event)
    this.state.world.apply(event)
  }

  /** Retracts, inside a window, each matching tuple that holds there. Returns how many there were. */
  withdraw(
    relation: Predicate,
    pattern: Pattern,
    window: Window,
    standpoint: Standpoint,
    span: Span,
  ): number {
    const held = new Map<string, Value[]>()
    for (const { tuple, belief } of this.state.world.beliefs(relation, pattern)) {
      if (!overlap(belief.window, window)) continue
      if (belief.standpoint === standpoint) held.set(tuple.join('\n'), tuple)
      else if (belief.standpoint === BASE)
        fail(
          'OE9008',
          `\`${standpoint}\` cannot withdraw ${relation.name}${shownTuple(tuple)}, which is in the base layer`,
          span,
        )
    }
    for (const tuple of held.values()) this.emit({ action: 'retract', relation, tuple, window, standpoint })
    return held.size
  }

  /** Withdraws every fact that mentions an individual: from one standpoint, or from the base layer and all. */
  retractIndividual(subject: Value, from: Standpoint): void {
    this.operations++
    for (const relation of this.state.program.stored.values())
      for (let column = 0; column < relation.arity; column++) {
        const pattern = relation.types.map((_, each) => (each === column ? subject : undefined))
        const found = this.state.world
          .beliefs(relation, pattern)
          .map(({ tuple, belief: { standpoint } }) => ({ tuple, standpoint }))
        for (const each of new Map(found.map((each) => [JSON.stringify(each), each])).values())
          if (from === BASE || each.standpoint === from)
            this.emit({ action: 'retract', relation, window: ALWAYS, ...each })
      }
  }
}
