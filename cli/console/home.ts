// The home page: what needs a person, and then how the venue is doing.
import { shellWord } from '../../core/replay/shell.js'
import type { Scope } from '../../core/venue/venue.js'
import type { View } from '../../machines/framework/view.js'
import {
  appeals,
  challenges,
  effects,
  liabilities,
  quarantines,
  withdrawals,
} from '../../store/venue/tables/index.js'
import { duration } from '../output.js'
import { FILES, type Site } from '../venue/site.js'
import { type Content, html, type Html, table } from '../web/html.js'
import { chainNotices } from './chain.js'
import { activityChart } from './chart.js'
import { disputeLink, principalLink } from './links.js'
import { excerpt, type Section } from './list.js'
import type { Page } from './page.js'
import * as parts from './parts.js'
import { amount, button, counted, deadline, notice, panel, type Query, written } from './parts.js'
import * as sections from './sections.js'
import { spaced } from './words.js'

/** How many rows of each kind of task the page shows. */
const SHOWN = 20

export async function homePage({ tx }: Scope, site: Site): Promise<Page> {
  const queues = await tx.look((view) => [appealsIn(view), quarantinesIn(view), withdrawalsIn(view)])
  const notices = [clockNotice(site.venue.clockJumpSecs), ...(await tx.look(chainNotices))].filter(Boolean)
  const waiting = queues.reduce((sum, { count }) => sum + count, notices.length)
  const reports = await excerpt(tx, sections.worklist, {}, { title: "The policy's worklist" })
  const isNew =
    (await sections.listings.total(tx, {})).count + (await sections.bounties.total(tx, {})).count === 0
  const tile = async (label: string, shown: Section, filter: Query, as: 'count' | 'units' = 'count') => {
    const total = await shown.total(tx, filter)
    const value = as === 'units' ? amount(total.units) : total.count.toLocaleString('en-US')
    return html`<a href="${parts.pathTo(shown.path, filter)}"><strong>${value}</strong>${label}</a>`
  }
  const tiles = html`<div class="tiles">
    ${await tile('Listed', sections.listings, { state: 'active' })}
    ${await tile('Open bounties', sections.bounties, { state: 'open' })}
    ${await tile('Disputes under way', sections.disputes, { state: 'under_way' })}
    ${await tile('In the ledger', sections.ledger, { state: 'holding' }, 'units')}
  </div>`
  return {
    title:
      waiting > 0 ? `${counted(waiting, 'thing needs', 'things need')} you` : 'Nothing is waiting for you',
    section: '',
    body: [
      notices,
      queues.map(({ count, shown }) => count > 0 && shown),
      reports,
      isNew ? firstSteps(site.directory) : [tiles, await activityChart(tx)],
    ],
  }
}

interface Queue {
  readonly count: number
  readonly shown: Html
}

function queue(title: string, header: string[], rows: Content[][], all: Html): Queue {
  const more =
    rows.length > SHOWN && html`<span class="faint">The first ${SHOWN} of ${rows.length} · ${all}</span>`
  return { count: rows.length, shown: panel(title, table(header, rows.slice(0, SHOWN)), more) }
}

const ALL_DISPUTES = parts.link('disputes', 'See all', { state: 'needs_operator' })

/** Most urgent first. */
function appealsIn(view: View): Queue {
  const rows = view
    .all(appeals, { state: 'undecided' })
    .flatMap((plea) =>
      view.all(liabilities, { liability_key: plea.liability_key }).map((owed) => ({ plea, owed })),
    )
    .sort((one, other) => (one.owed.appeal_deadline ?? 0) - (other.owed.appeal_deadline ?? 0))
    .map(({ plea, owed: { finding_id, penalty_units, appeal_deadline } }) => [
      [disputeLink(view, finding_id), html`<span class="plea">${written(plea.reason)}</span>`],
      sections.sellerLink(view, finding_id),
      amount(penalty_units),
      deadline(appeal_deadline, view.now),
      button(`disputes/${finding_id}`, 'Review'),
    ])
  return queue('Appeals to decide', ['Dispute', 'Seller', 'Slash', 'Decide by', ''], rows, ALL_DISPUTES)
}

function quarantinesIn(view: View): Queue {
  const stopped: { subject: string; reason: string; updated_at: number }[] = [
    ...view.all(quarantines, { state: 'quarantined' }).map((row) => ({ ...row, subject: row.liability_key })),
    ...view
      .all(effects, { state: 'quarantined' })
      .map((row) => ({ ...row, reason: `${spaced(row.purpose)}: ${row.last_error}` })),
  ]
  const rows = stopped
    .sort((one, other) => one.updated_at - other.updated_at)
    .flatMap(({ subject, reason, updated_at }) => {
      const about =
        view.find(liabilities, { liability_key: subject }) ?? view.find(challenges, { challenge_id: subject })
      if (!about) return []
      const { finding_id } = about
      const cause = html`<span class="prose">${written(reason)}</span>`
      return [
        [
          disputeLink(view, finding_id),
          cause,
          deadline(updated_at, view.now),
          button(`disputes/${finding_id}`, 'Review'),
        ],
      ]
    })
  return queue('Quarantines', ['Dispute', 'Cause', 'Stopped since', ''], rows, ALL_DISPUTES)
}

/** One waits for as long as it takes. */
function withdrawalsIn(view: View): Queue {
  const rows = view
    .all(withdrawals, { state: 'waiting' })
    .sort((one, other) => one.created_at - other.created_at)
    .map(({ withdrawal_id, owner, wallet, units, created_at }) => [
      principalLink(owner),
      parts.wholeId(wallet),
      amount(units),
      deadline(created_at, view.now),
      button(`withdrawals/${withdrawal_id}`, 'Review'),
    ])
  const all = parts.link('withdrawals', 'See all', { state: 'waiting' })
  return queue(
    'Withdrawals to approve',
    ['Principal', 'To the wallet', 'Amount', 'Waiting since', ''],
    rows,
    all,
  )
}

const clockNotice = (jumpSecs: number): Content =>
  jumpSecs > 0 &&
  notice(
    'bad',
    html`<strong>The clock has jumped ahead by ${duration(Math.round(jumpSecs))}.</strong> Deadlines are held
      until it is set back, or you run <code>chio finding operator confirm-clock</code>.`,
  )

function firstSteps(directory: string): Html {
  const file = (name: string): string => shellWord(`${directory}/${name}`)
  const steps: Record<string, string> = {
    'Sell a fix, from inside a checkout whose latest commit makes a failing test pass.': `chio finding sell --credential ${file(FILES.sellerClient)} \\\n    --upload --test 'npm test' --topic coding/verified-fix`,
    'Buy one, from inside a checkout whose tests fail. It is paid for only if they then pass.': `chio fix --credential ${file(FILES.buyerClient)} --test 'npm test' --max-price 500`,
    'Add a buyer or a seller, and hand it the credential.': `chio finding operator principal add --profile ${file(FILES.profile)} \\\n    --id NAME --role both --output NAME.json`,
  }
  return panel(
    'Nothing is listed yet',
    html`<ol class="steps">
      ${Object.entries(steps).map(([what, command]) => html`<li>${what}${parts.commands([command])}</li>`)}
    </ol>`,
  )
}
