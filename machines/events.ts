// The events that principals hear of. Each is written in the commit of the step or the transfer that causes it, and
// numbered by the one writer, so a reader that follows the numbers misses none.
import { type TransferKind, transfers } from './accounts.js'
import { admissions } from './admission.js'
import { appeals } from './appeal.js'
import { bounties } from './bounty.js'
import { challenges } from './challenge.js'
import { groupBy } from './framework/group.js'
import { mapValues } from './framework/lifecycle.js'
import type { Change, Write } from './framework/snapshot.js'
import { asRowsOf, integer, type StateRow, table, type Table, text, time } from './framework/table.js'
import type { View } from './framework/view.js'
import { fundings } from './funding.js'
import { liabilities } from './liability.js'
import { reservations } from './reservation.js'
import { retractions } from './retraction.js'
import { submissions } from './submission.js'
import { trials } from './trial.js'
import { withdrawals } from './withdrawal.js'

export const events = table(
  'events',
  { seq: integer, principal: text, type: text, facts: text, happened_at: time },
  { key: ['seq'], standalone: true },
)

interface Notice {
  readonly to: readonly (string | null | undefined)[]
  /** A `deadline` is the last second at which to act. */
  readonly facts: Readonly<Record<string, string | number | null | undefined>>
}

interface Source {
  readonly table: string
  noticeOf(write: Write, view: View): (Notice & { type: string }) | undefined
}

/** When a row enters one of these states, those whom `tell` names get an event of that type. */
const on = <Row extends StateRow>(
  lifecycle: Table<Row>,
  types: Readonly<Partial<Record<NoInfer<Row>['state'], string>>>,
  tell: (row: NoInfer<Row>, view: View) => Notice,
): Source => ({
  table: lifecycle.name,
  noticeOf({ before, after }, view) {
    const [row] = asRowsOf(lifecycle, [after])
    if (!row || before?.state === row.state) return undefined
    const state: Row['state'] = row.state
    const type = types[state]
    return type ? { type, ...tell(row, view) } : undefined
  },
})

const sellerOf = (view: View, { finding_id }: { finding_id: string }): string | undefined =>
  view.find(admissions, { finding_id })?.seller

/** A buyer's own hold coming back is no news, and fundings and withdrawals have events of their own. */
const UNTOLD: readonly TransferKind[] = [
  'release',
  'trial_release',
  'reward_return',
  'funding',
  'withdrawal_return',
]

/** Only a principal's account has no colon in its name. */
const payouts: Source = {
  table: transfers.name,
  noticeOf({ after }) {
    const [paid] = asRowsOf(transfers, [after])
    if (!paid || UNTOLD.includes(paid.kind) || /:|^external$/.test(paid.to_account)) return undefined
    const { kind, to_account, units } = paid
    return { type: kind === 'deposit' ? 'deposit' : 'payout', to: [to_account], facts: { kind, units } }
  },
}

const SOURCES: readonly Source[] = [
  on(admissions, { active: 'listing.started', ended: 'listing.ended' }, (row) => ({
    to: [row.seller],
    facts: { findingId: row.finding_id, reason: row.end_reason },
  })),
  on(reservations, { consumed: 'sale.paid', refunded: 'sale.refunded' }, (row, view) => ({
    to: [sellerOf(view, row)],
    facts: { findingId: row.finding_id, units: row.price_units },
  })),
  on(
    reservations,
    {
      consumed: 'purchase.paid',
      released: 'purchase.released',
      expired: 'purchase.expired',
      refunded: 'purchase.refunded',
    },
    ({ buyer, finding_id, request_id, price_units, closed_at, state }, view) => ({
      to: [buyer],
      facts: {
        findingId: finding_id,
        requestId: request_id,
        units: price_units,
        deadline:
          closed_at && state !== 'refunded'
            ? closed_at + view.get(admissions, { finding_id }).filing_window_secs
            : null,
      },
    }),
  ),
  on(
    challenges,
    {
      submitted: 'challenge.filed',
      upheld: 'challenge.upheld',
      rejected: 'challenge.rejected',
      indeterminate_closed: 'challenge.indeterminate',
    },
    (row, view) => ({
      to: [row.challenger, sellerOf(view, row)],
      facts: { findingId: row.finding_id, challengeId: row.challenge_id },
    }),
  ),
  on(
    liabilities,
    {
      pending_appeal: 'slash.appealable',
      settled: 'slash.settled',
      reversed_before_impairment: 'slash.reversed',
    },
    (row, view) => ({
      to: [
        sellerOf(view, row),
        view.find(challenges, { challenge_id: row.upheld_challenge_id ?? [] })?.challenger,
      ],
      facts: {
        findingId: row.finding_id,
        units: row.penalty_units,
        deadline: row.state === 'pending_appeal' ? row.appeal_deadline : null,
      },
    }),
  ),
  on(
    appeals,
    { undecided: 'appeal.lodged', granted: 'appeal.granted', denied: 'appeal.denied' },
    (row, view) => {
      const owed = view.get(liabilities, { liability_key: row.liability_key })
      return { to: [sellerOf(view, owed)], facts: { findingId: owed.finding_id } }
    },
  ),
  on(retractions, { published: 'finding.retracted' }, ({ finding_id, source }, view) => ({
    to: [
      sellerOf(view, { finding_id }),
      ...view.all(reservations, { finding_id, state: ['consumed', 'refunded'] }).map(({ buyer }) => buyer),
    ],
    facts: { findingId: finding_id, reason: source },
  })),
  // A concealed trial is no news yet, and the seller hears only of the sale.
  on(
    trials,
    { passed: 'trial.passed', failed: 'trial.failed', unsold: 'trial.unsold', voided: 'trial.voided' },
    (row) => ({
      to: [row.buyer],
      facts: { findingId: row.finding_id, trialId: row.trial_id, reason: row.ending },
    }),
  ),
  on(
    bounties,
    {
      open: 'bounty.opened',
      refused: 'bounty.refused',
      awarded: 'bounty.awarded',
      returned: 'bounty.returned',
    },
    (row) => ({
      to: [row.poster],
      facts: { bountyId: row.bounty_id, units: row.reward_units },
    }),
  ),
  on(
    submissions,
    {
      won: 'submission.won',
      lost: 'submission.lost',
      voided: 'submission.voided',
      passed_over: 'submission.passed_over',
    },
    (row) => ({
      to: [row.seller],
      facts: { bountyId: row.bounty_id, submissionId: row.submission_id },
    }),
  ),
  on(fundings, { credited: 'funding.credited', expired: 'funding.expired' }, (row) => ({
    to: [row.owner],
    facts: { fundingId: row.funding_id, units: row.units },
  })),
  on(
    withdrawals,
    { paid: 'withdrawal.paid', returned: 'withdrawal.returned', declined: 'withdrawal.declined' },
    (row) => ({ to: [row.owner], facts: { withdrawalId: row.withdrawal_id, units: row.units } }),
  ),
  payouts,
]

const SOURCES_BY_TABLE = groupBy(SOURCES, (source) => source.table)

/** The rows that announce a change. `view` has the change already. */
export function announce(view: View, change: Change): Change {
  const rows = []
  for (const write of change)
    for (const source of SOURCES_BY_TABLE.get(write.table.name) ?? []) {
      const notice = source.noticeOf(write, view)
      if (!notice) continue
      const facts = JSON.stringify(mapValues(notice.facts, (value) => value ?? undefined))
      for (const principal of new Set(notice.to))
        if (principal) rows.push({ principal, type: notice.type, facts, happened_at: view.now })
    }
  const last = rows.length > 0 ? view.highest(events, 'seq', {}) : 0
  return rows.map((row, at) => ({ table: events, after: { seq: last + at + 1, ...row } }))
}
