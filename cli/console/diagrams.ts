// Each row of a dispute, drawn on its machine with the steps that it took.
import { appeal } from '../../machines/appeal.js'
import { bond } from '../../machines/bond.js'
import { challenge } from '../../machines/challenge.js'
import type { ChallengeRow } from '../../machines/decisions/filing.js'
import { effect } from '../../machines/effect.js'
import { transitions } from '../../machines/framework/history.js'
import type { Lifecycle } from '../../machines/framework/lifecycle.js'
import type { RowOf } from '../../machines/framework/table.js'
import { liability } from '../../machines/liability.js'
import { quarantine } from '../../machines/quarantine.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { appeals, effects, liabilities } from '../../store/venue/tables/index.js'
import { html, type Html, table } from '../web/html.js'
import { machineSvg } from '../web/svg.js'
import { faint, id, panel, when, written } from './parts.js'
import { sentence, spaced } from './words.js'

interface Trail {
  readonly lifecycle: Lifecycle
  readonly subject: string
  /** For an effect: what it does, and its last error. */
  readonly about?: string
  readonly steps: RowOf<typeof transitions>[]
}

export async function trailsOf(
  tx: Transaction,
  finding_id: string,
  filed: readonly ChallengeRow[],
): Promise<Trail[]> {
  const trails: Trail[] = []
  const follow = async (lifecycle: Lifecycle, subject: string, about?: string): Promise<void> => {
    const steps = await tx.all(transitions, { subject, machine: lifecycle.name })
    if (steps.length > 0) trails.push({ lifecycle, subject, about, steps })
  }
  const followEffects = async (subject: string): Promise<void> => {
    for (const { intent_key, purpose, last_error } of await tx.all(effects, { subject }))
      await follow(effect, intent_key, [spaced(purpose), last_error].filter(Boolean).join(': '))
  }
  for (const { liability_key } of await tx.all(liabilities, { finding_id })) {
    await follow(liability, liability_key)
    for (const plea of await tx.all(appeals, { liability_key })) await follow(appeal, plea.sanction_case_id)
    await follow(quarantine, liability_key)
    await followEffects(liability_key)
  }
  for (const { challenge_id } of filed) {
    await follow(challenge, challenge_id)
    await follow(bond, challenge_id)
    await followEffects(challenge_id)
  }
  return trails
}

export async function drawTrails(trails: readonly Trail[]): Promise<Html> {
  const legend = faint('The filled state is the current one, and the coloured edges were taken.')
  return panel('Step by step', await Promise.all(trails.map(draw)), legend)
}

async function draw({ lifecycle, subject, about, steps }: Trail, place: number): Promise<Html> {
  const path = steps.map(({ from_state: from, event, to_state: to }) => ({ from, event, to }))
  const current = path.at(-1)?.to ?? ''
  const taken = steps.map(({ taken_at, event, to_state }) => [
    html`<code>${event}</code>`,
    spaced(to_state),
    when(taken_at),
  ])
  return html`<details class="trail" ${(place === 0 || current === 'quarantined') && 'open'}>
    <summary>
      <strong>${sentence(lifecycle.name)}</strong> ${id(subject)} is ${spaced(current)}
      ${about && faint(['(', written(about), ')'])}
    </summary>
    ${await machineSvg(lifecycle, { current, path })} ${table(['Event', 'To', 'At'], taken)}
  </details>`
}
