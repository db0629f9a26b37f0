// What the model-based suites share: the machine read as a plain table, and stories that fast-check can shrink.
import fc from 'fast-check'
import { arrowsOf } from '../../machines/diagram.js'
import type { Check, Edge, Lifecycle } from '../../machines/lifecycle.js'

export const edgeLabel = ({ name }: Lifecycle, { from, event, to }: Edge) =>
  `${name}: ${from || '(new)'} --${event}--> ${to}`

export const checkLabel = ({ name }: Lifecycle, guard: string, { says }: Check) =>
  `${name}: ${guard}: ${says}`

export const checksOf = (lifecycle: Lifecycle, guard: string | null) => lifecycle.guards[guard]?.checks ?? []

/** Every edge, and every check of every guard, by its label. */
export const labelsOf = (lifecycle: Lifecycle): string[] => [
  ...new Set(
    arrowsOf(lifecycle).flatMap((edge) => [
      edgeLabel(lifecycle, edge),
      ...checksOf(lifecycle, edge.guard).map((check) => checkLabel(lifecycle, edge.guard, check)),
    ]),
  ),
  `${lifecycle.name}: no such edge`,
]

/** The transition table, read without xstate. `labels` has each check that failed, and the edge that was taken. */
export function consult(lifecycle: Lifecycle, from: string, event: string, facts: object) {
  const { noun } = lifecycle.storage
  const labels: string[] = []
  const cannot = lifecycle.illegal?.[event] ?? `a ${noun} cannot take ${event} from state`
  let refusal = { code: 'illegal_transition', cause: `${cannot} ${from}` }
  for (const edge of event === 'CREATE' ? arrowsOf(lifecycle) : lifecycle.edges) {
    if (edge.from !== from || edge.event !== event) continue
    const unmet = checksOf(lifecycle, edge.guard).find((check) => !check.holds(facts))
    if (!unmet) return { to: edge.to, labels: [...labels, edgeLabel(lifecycle, edge)] }
    labels.push(checkLabel(lifecycle, edge.guard, unmet))
    refusal = { code: unmet.code, cause: unmet.refusal ?? `a ${noun} requires that ${unmet.says}` }
  }
  return { refusal, labels: labels.length > 0 ? labels : [`${lifecycle.name}: no such edge`] }
}

/** Seeded choices. */
export class Dice {
  constructor(private state: number) {}

  /** A whole number from 0 up to, and not including, `bound`. The generator is SplitMix32. */
  below(bound: number): number {
    let mixed = (this.state = (this.state + 0x9e3779b9) | 0)
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x21f0aaad)
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return ((mixed ^ (mixed >>> 15)) >>> 0) % bound
  }

  chance(percent: number): boolean {
    return this.below(100) < percent
  }

  pick<A>(choices: readonly A[]): A {
    return choices[this.below(choices.length || 1)]
  }

  /** The first value nine times in ten, and otherwise one of the others. */
  mostly<A>(usual: A, ...others: A[]): A {
    return this.chance(90) ? usual : this.pick(others)
  }
}

/** Lists of commands that are written with the model in view, since blind ones never get deep. */
export class Stories<Command> extends fc.Arbitrary<Command[]> {
  constructor(private readonly write: (dice: Dice) => Command[]) {
    super()
  }

  generate(random: fc.Random) {
    return new fc.Value(this.write(new Dice(random.nextInt())), undefined)
  }

  canShrinkWithoutContext(value: unknown): value is Command[] {
    return Array.isArray(value)
  }

  /** Leaves out ever shorter runs of commands. The context says where the last success was, to go on from there. */
  shrink(story: Command[], context?: { size: number; end: number }) {
    function* shorter() {
      const without = (size: number, end: number) =>
        new fc.Value(story.toSpliced(Math.max(0, end - size), Math.min(size, end)), { size, end: end - size })
      let { size, end } = context ?? { size: story.length >> 1, end: story.length }
      for (; size >= 1; size >>= 1, end = story.length) for (; end > 0; end -= size) yield without(size, end)
    }
    return fc.stream(shorter())
  }
}
