// Any one lifecycle, through a decision on a real store, beside a model that is a map of histories.
// Each check is replaced by one that fails when the command says so. guards.ts tries the checks themselves.
import assert from 'node:assert/strict'
import fc from 'fast-check'
import { decision } from '../../machines/framework/decision.js'
import { arrowsOf } from '../../machines/framework/diagram.js'
import { transitions } from '../../machines/framework/history.js'
import { check, given, lifecycle as declare, not, text } from '../../machines/framework/index.js'
import { aRow, type Lifecycle, mapValues } from '../../machines/framework/lifecycle.js'
import { abort, must } from '../../spec/result.js'
import { bare, openStore, valueOf } from './formats.js'

const OTHERS = ['not_found', 'undone', 'repeat of CREATE', 'repeat of a step', 'conflict with a step']

function obedient({ table, guards, entry, illegal, storage }: Lifecycle): Lifecycle {
  const failing = (guard, says, code) => check(says, code, not(given(`${guard}: ${says}`, text)))
  const replaced = mapValues(guards, ({ checks }, guard) =>
    checks.map(({ says, code }) => failing(guard, says, code)),
  )
  return declare(table, { guards: replaced, entry, illegal, storage })
}

/** Runs `runs` sequences of commands, each on rows of its own. Gives what they never reached. */
export async function checkLifecycle({ format, lifecycle }, { location, seed, runs }): Promise<string[]> {
  const { table, storage, guards } = lifecycle
  const machine = obedient(lifecycle)
  const arrows = arrowsOf(lifecycle)
  const checksOf = ({ guard }) =>
    (guards[guard]?.checks ?? []).map(({ says, code }) => ({ label: `${guard}: ${says}`, says, code }))
  const nameOf = ({ from, event, to }) => `${from} ${event} ${to}`
  const everyCheck = arrows.flatMap(checksOf).map(({ label }) => label)
  const unreached = new Set([...arrows.map(nameOf), ...everyCheck, ...OTHERS])
  const kept = [
    'state',
    'created_at',
    'updated_at',
    ...['counters', 'writeOnce', 'latest'].flatMap((kind) => storage[kind] ?? []),
  ]
  const born = Object.entries(table.columns).filter(([name]) => !kept.includes(name))

  let now = 1000
  let rows = 0
  const open = () => openStore(location, bare({ ...format, tables: [{ table, lifecycle }] }), () => now)
  let store = await open()

  /** What the store must answer. It adds to the history, if the command is to stay. */
  function expected(history, { event, attempt, content, failing, isUndone }): string {
    const shows = (label, answer) => (unreached.delete(label), answer)
    if (history.length === 0 && event !== 'CREATE') return shows('not_found', 'not_found')
    const earlier = history.find((taken) => taken.event === event && taken.attempt === attempt)
    if (earlier && event === 'CREATE') return shows('repeat of CREATE', 'existing_same')
    if (earlier?.content === content) return shows('repeat of a step', 'existing_same')
    if (earlier) return shows('conflict with a step', 'conflict')
    const from = history.at(-1)?.to_state ?? ''
    let answer = 'illegal_transition'
    for (const edge of arrows.filter((each) => each.from === from && each.event === event)) {
      const unmet = checksOf(edge).find(({ label }) => failing.includes(label))
      if (unmet) answer = shows(unmet.label, `${unmet.code}: ${aRow(storage)} requires that ${unmet.says}`)
      else if (isUndone) return shows('undone', 'usage')
      else
        return (
          history.push({ event, attempt, content, to_state: edge.to, taken_at: now }),
          shows(nameOf(edge), 'inserted')
        )
    }
    return answer
  }

  const take = decision('take an event', (draft, { id, event, attempt, content, failing }) => {
    const given = Object.fromEntries(everyCheck.map((label) => [label, failing.includes(label)]))
    const row = Object.fromEntries(born.map(([name, column]) => [name, valueOf(column, id)]))
    if (event === 'CREATE') draft.create(machine, row, { given })
    else draft.step(machine, row, event, { given, attempt, content: { content } })
  })

  async function write(model, command): Promise<void> {
    const wanted = expected(model.histories.get(model.id), command)
    const { left, right } = await store.transact(async (tx) => {
      const written = await tx.decide(take, { id: model.id, ...command })
      return command.isUndone && written === 'inserted' ? abort('usage', 'undone') : written
    })
    assert.equal(
      right ?? (left.cause.includes(' requires that ') ? `${left.code}: ${left.cause}` : left.code),
      wanted,
    )
  }

  const newRow = (model) => model.histories.set((model.id = ++rows), [])
  const timesTaken = (model, event) =>
    model.histories.get(model.id).filter((each) => each.event === event).length
  const command = (name, run) =>
    fc.gen().map((gen) => ({
      check: () => true,
      run: (model) => run(model, gen),
      toString: () => `${name} ${gen}`,
    }))

  /** Aims at one edge out of the row's state, or at one of its checks. What is not yet reached comes first. */
  const onward = command('onward', (model, gen) => {
    const edgesNow = () =>
      arrows.filter(({ from }) => from === (model.histories.get(model.id).at(-1)?.to_state ?? ''))
    if (edgesNow().length === 0) newRow(model)
    const aims = edgesNow().flatMap((edge, _, all) => {
      const before = all.slice(0, all.indexOf(edge)).filter(({ event }) => event === edge.event)
      const passing = before.map((rival) => checksOf(rival).at(-1).label)
      const refusals = checksOf(edge).map(({ label }) => ({
        label,
        event: edge.event,
        failing: [...passing, label],
      }))
      return [...refusals, { label: nameOf(edge), event: edge.event, failing: passing }]
    })
    const lawful = aims.filter(({ label }) => !everyCheck.includes(label))
    const { event, failing } =
      aims.find(({ label }) => unreached.has(label)) ?? lawful[gen(fc.noBias, CHOICE) % lawful.length]
    return write(model, {
      event,
      attempt: event === 'CREATE' ? 0 : timesTaken(model, event),
      content: 0,
      failing,
    })
  })
  const blind = command('any event', (model, gen) => {
    const [choice, attempt, content, isUndone] = gen(fc.noBias, BLIND)
    const { event } = arrows[choice % arrows.length]
    return write(model, { event, attempt: event === 'CREATE' ? 0 : attempt, content, failing: [], isUndone })
  })
  const repeat = command('repeat', (model, gen) => {
    const [choice, , content] = gen(fc.noBias, BLIND)
    const history = model.histories.get(model.id)
    if (history.length > 0)
      return write(model, { ...history[choice % history.length], content, failing: everyCheck })
  })
  const jump = command('the clock jumps', (_, gen) => void (now += gen(fc.constantFrom, 1, 3600, -1, -50)))
  const another = command('another row', newRow)
  const reopen = command('reopen', async () => void (store = await store.close().then(open)))
  const weighted = [
    [onward, 40],
    [blind, 15],
    [repeat, 12],
    [another, 5],
    [jump, 4],
    [reopen, 1],
  ]
  const commands = fc.commands(
    [fc.noBias(fc.oneof(...weighted.map(([arbitrary, weight]) => ({ arbitrary, weight }))))],
    { maxCommands: 50, size: 'max' },
  )

  async function agrees(sequence): Promise<void> {
    const model = { histories: new Map() }
    newRow(model)
    await fc.asyncModelRun(() => ({ model, real: {} }), sequence)
    const summary = ({ event, attempt, to_state, taken_at }) => [event, attempt, to_state, taken_at]
    for (const [id, history] of model.histories) {
      const key = { [table.key[0]]: `v${id}` }
      const [row, taken] = must(
        await store.read((tx) =>
          tx.look((view) => [view.find(table, key), view.all(transitions, { subject: `v${id}` })]),
        ),
      )
      assert.deepEqual(taken.map(summary), history.map(summary))
      assert.equal(row?.state, history.at(-1)?.to_state)
      if (row) assert.equal(row.updated_at, Math.max(...history.map(({ taken_at }) => taken_at)))
    }
  }

  try {
    await fc.assert(fc.asyncProperty(commands, agrees), { seed, numRuns: runs })
    // What is left is rare, so a few more sequences look for it.
    for (let more = 1; more <= 20 && unreached.size > 0; more++)
      await fc.assert(fc.asyncProperty(commands, agrees), { seed: seed + more, numRuns: runs })
  } finally {
    await store.close()
  }
  return [...unreached]
}

const CHOICE = fc.nat(999)
const BLIND = fc.tuple(CHOICE, fc.nat(1), fc.nat(1), fc.boolean())
