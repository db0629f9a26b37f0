// Tells one story to the model and to a real venue. After each command they must have answered alike, and hold
// the same states and balances. At the end the venue must be lawful.
import assert from 'node:assert/strict'
import fc from 'fast-check'
import { checkVenue } from '../../../core/check.js'
import { found } from '../../../core/operator/setup.js'
import { Venue } from '../../../core/venue/venue.js'
import { attempt, must } from '../../../spec/result.js'
import { venueFormat } from '../../../store/venue/format.js'
import { unsynced } from '../formats.js'
import { Dice, labelsOf, Stories } from '../stories.js'
import { challengeActions, railActions } from './challenge.js'
import { escrowActions } from './escrow.js'
import { headActions } from './head.js'
import { Model } from './model.js'
import { BUYERS, FINDINGS, saleActions, SELLER } from './sale.js'
import { UNREACHABLE } from './unreachable.js'
import { ROLE, upkeepActions } from './upkeep.js'

/** An action's name, and its arguments. */
export type Command = [string, ...unknown[]]

const actions = {
  ...saleActions,
  ...challengeActions,
  ...railActions,
  ...headActions,
  ...upkeepActions,
  ...escrowActions,
}

/** The machines in the model, each with the SQL for the model's name of a row where that is not its key. */
const NAMES = {
  ...{ challenge: '', bond: '', liability: '', quarantine: '', appeal: '', block: '', retraction: '' },
  ...{ allocation: '', admission: '', reservation: '', hold: '', principal: '', job: 'request_id' },
  ...{ escrow: '', remittance: '' },
  effect: "subject || ' ' || purpose",
  audit: 'CAST(epoch_index AS TEXT)',
  key: `CASE role WHEN '${ROLE}' THEN CAST(epoch AS TEXT) END`,
}
const modelled = venueFormat.tables.filter(({ lifecycle }) => lifecycle && lifecycle.name in NAMES)

const STATES = [
  "SELECT 'account ' || account || ' ' || CAST(units AS TEXT) AS line FROM accounts",
  ...modelled.map(
    ({ table, lifecycle: { name } }) =>
      `SELECT '${name} ' || ${NAMES[name] || table.key[0]} || ' ' || state FROM ${table.name}`,
  ),
].join(' UNION ALL ')

const statesIn = (model: Model) =>
  ['account', ...Object.keys(NAMES)].flatMap((table) =>
    model.all(table).map(({ id, state, units }) => `${table} ${id} ${state ?? units}`),
  )

/** Every edge, every check failing, and the store's own answers. */
export const LABELS = [
  ...modelled.flatMap(({ lifecycle }) => labelsOf(lifecycle)),
  ...['existing_same', 'conflict', 'not_found', 'insufficient_funds', 'already_purchased'],
]

const WANTED = LABELS.filter((label) => !(label in UNREACHABLE))
const MAX_DRAFTS = 400

const OPENING: Command[] = [
  ['enrol', SELLER, 'seller'],
  ['deposit', SELLER, 120, 'opening'],
  ...BUYERS.flatMap((id): Command[] => [
    ['enrol', id, 'buyer'],
    ['deposit', id, id === 'carol' ? 12 : 60, 'opening'],
  ]),
  ...FINDINGS.map((id): Command => ['publish', id]),
]

const play = (model: Model, [name, ...args]: Command, dry = false) =>
  model.transact(() => actions[name].model(model, ...args), dry)

function newModel(): Model {
  const model = new Model()
  model.transact(() => model.create('key', '1'))
  return model
}

function openedModel(): Model {
  const model = newModel()
  for (const command of OPENING) play(model, command)
  return model
}

/** Tries many commands on the model for each one that it keeps, and prefers one that shows something new. */
function writeStory(dice: Dice, steps: number, seen: Set<string>): Command[] {
  const model = openedModel()
  // Each story has its own temper, so that some rush through a dispute and others linger in a sale.
  const urn = Object.entries(actions).flatMap(([name, { weight = 4 }]) =>
    Array(Math.ceil(weight * dice.pick([4, 20, 20, 60]))).fill(name),
  )
  const names = [...new Set(urn)]
  const tryOne = (name: string) => {
    const command: Command = [name, ...actions[name].draw(model, dice)]
    return { command, ...play(model, command, true) }
  }
  const isNew = ({ labels }) => labels.some((label) => label !== 'skipped' && !seen.has(label))
  return Array.from({ length: steps }, () => {
    const novel = names.map(tryOne).filter(isNew)
    const isWild = dice.chance(25)
    let chosen = novel.find(({ refusal }) => refusal) ?? novel[0]
    while (!chosen) {
      const tried = tryOne(dice.pick(urn))
      if (isWild ? tried.refusal?.code !== 'skipped' : tried.changes) chosen = tried
    }
    for (const label of play(model, chosen.command).labels) seen.add(label)
    return chosen.command
  })
}

export class Unlawful extends Error {}

/** Gives the labels of what the story showed. */
export async function tell(story: Command[], location: string): Promise<string[]> {
  const model = newModel()
  const dice = new Dice(1)
  const shown = []
  const random = (bytes: number) => Buffer.from(Array.from({ length: bytes }, () => dice.below(256)))
  const secrets = { signing: '01'.repeat(32), storage: '02'.repeat(32) }
  const ports = { clock: () => model.now, random, provider: async () => undefined }
  const open = async () => {
    const opened = await Venue.open({ location, secrets, ports, create: true, serve: true })
    return unsynced(opened.store).then(() => opened)
  }
  let venue = await open()

  async function follow(command: Command) {
    const [name, ...args] = command
    const said = JSON.stringify(command)
    const { write, run, law } = actions[name]
    const expected = play(model, command)
    if (name === 'reopen') venue = await venue.close().then(open)
    if (expected.refusal?.code === 'skipped' || !(write ?? run)) return
    const { left, right } = await attempt(() =>
      run ? run(venue, ...args) : venue.write((scope) => write(scope, ...args)),
    )
    const answer = right?.write ?? right
    if (
      law &&
      !left &&
      answer !== 'existing_same' &&
      !(await venue.read((scope) => law.holds(scope, ...args)))
    )
      throw new Unlawful(`${law.says}: broken by ${said}`)
    assert.deepEqual(
      {
        said,
        code: left?.code,
        cause: expected.refusal?.cause && left?.cause,
        write: expected.write && answer,
      },
      { said, code: expected.refusal?.code, cause: expected.refusal?.cause, write: expected.write },
    )
    const lines = (await venue.store.raw(STATES)).flatMap(({ line }) => line ?? [])
    assert.deepEqual({ said, lines: lines.sort() }, { said, lines: statesIn(model).sort() })
    shown.push(...expected.labels)
  }

  try {
    await venue.write((scope) => found(venue, scope, { openingBalance: 0 }))
    for (const command of [...OPENING, ...story]) await follow(command)
    const [broken] = must(await checkVenue(venue.store)).violations
    if (broken) throw new Unlawful(`${broken.law}: ${broken.message}`)
    return shown
  } finally {
    await venue.close()
  }
}

/** Drafts stories on the model until they show all that can be shown, and keeps those that add to it. */
export function showingStories(seed: number, steps: number): Command[][] {
  const seen = new Set<string>()
  const kept = []
  let drafts = 0
  const isDone = () => drafts >= MAX_DRAFTS || WANTED.every((label) => seen.has(label))
  const adding = new Stories<Command>((dice) => {
    for (const { size } = seen; ; drafts++) {
      const story = writeStory(dice, steps, seen)
      if (seen.size > size || isDone()) return story
    }
  })
  while (!isDone()) kept.push(...fc.sample(adding, { seed: seed + kept.length, numRuns: 1 }))
  return kept
}

/** Tells stories, and shrinks one that fails. Gives what none of them showed. */
export async function checkStories(stories: Command[][], location: () => Promise<string>) {
  const shown = new Set<string>()
  const agrees = async (story) => (await tell(story, await location())).forEach((label) => shown.add(label))
  for (const story of stories)
    await fc.assert(fc.asyncProperty(new Stories(() => story), agrees), { numRuns: 1 })
  return LABELS.filter((label) => !shown.has(label))
}

/** Cuts each story off after the last thing that it is the first to show. */
export function abridged(stories: Command[][]): Command[][] {
  const seen = new Set<string>()
  return stories.map((story) => {
    const model = openedModel()
    const sizes = story.map((command) => {
      for (const label of play(model, command).labels) seen.add(label)
      return seen.size
    })
    return story.slice(0, sizes.indexOf(seen.size) + 1)
  })
}
