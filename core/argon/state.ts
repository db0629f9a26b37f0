// A program, its facts, and the settings of every evaluation.
import type { Day } from '../../spec/argon/values.js'
import { MAX_ARGON_TUPLES } from '../../spec/limits/argon.js'
import { readDay } from './arguments.js'
import type { Program } from './program.js'
import { Model, type Reading } from './reason/model.js'
import { World } from './reason/world.js'
import { BASE } from './rules.js'

export interface Settings {
  /** The clock: a date, as YYYY-MM-DD, or a function that answers it. */
  readonly today: string | (() => string)
  readonly maxTuples?: number
}

export interface State {
  readonly program: Program
  readonly world: World
  readonly today: Day
  readonly maxTuples: number
}

export const stateOf = (
  program: Program,
  { today, maxTuples = MAX_ARGON_TUPLES }: Settings,
  world = new World(program.facts),
): State => ({ program, world, maxTuples, today: readDay(typeof today === 'string' ? today : today()) })

/** The model of the base layer as it stands, on the all-times view, except as `view` says. */
export const modelOf = ({ world, today, maxTuples }: State, view: Partial<Reading>): Model =>
  new Model(world, { standpoint: BASE, time: world.time, today, maxTuples, ...view })
