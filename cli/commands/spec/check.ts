import { checkModel, type Report, storyOf } from '../../../machines/model/check.js'
import { columns } from '../../output.js'
import type { HandlerOf } from '../declare.js'
import type { specCheck } from './index.js'
import { machineNamed } from './read.js'

export const check: HandlerOf<typeof specCheck> = async ({ machine, failFast }, { progress }) => {
  const report = checkModel({
    machine: machine === undefined ? undefined : machineNamed(machine).name,
    failFast,
    onPart: (name) => progress(`Exploring the ${name} part`),
  })
  const rows = report.parts.map(({ part, states, transitions, depth, bounds }) => [
    part,
    states,
    transitions,
    depth,
    bounds,
  ])
  const sections = [
    columns(['PART', 'STATES', 'TRANSITIONS', 'DEPTH', 'BOUNDS'], rows),
    ...report.violations.map(storyOf),
    ...(report.unreached.length > 0 ? [['Never reached:', ...report.unreached].join('\n  ')] : []),
    ...(report.ok ? [summaryOf(report)] : []),
  ]
  return { json: report, text: sections.join('\n\n'), failed: !report.ok }
}

const summaryOf = ({ laws, states, transitions, declared }: Report): string =>
  [
    `All ${laws.length} laws hold in ${states} states, over ${transitions} transitions:`,
    ...laws.map((law) => `  ${law}`),
    `All ${declared.states} declared states and ${declared.edges} declared edges are reachable.`,
  ].join('\n')
