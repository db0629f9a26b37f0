// The lists that the operator's commands, the console and `account` read. `q` is what a search box takes.
import { sql } from 'kysely'
import { LIVE, statesIn } from '../../machines/framework/chart.js'
import type { PrincipalId } from '../../spec/brands.js'
import { query } from './format.js'
import {
  type Condition,
  contains,
  either,
  equals,
  forIds,
  hasId,
  inDocument,
  list,
  oneOf,
  startsWith,
  through,
  type Window,
} from './list.js'
import { challenges, liabilities } from './tables/index.js'

const state = equals('state')
const finding = equals('finding_id')
const seller = through('finding_id', 'admissions', equals('seller'))
const titled = either(
  through('finding_id', 'findings', contains('topic')),
  through('finding_id', 'search_entries', contains('title')),
)
const replayed = (key: string): Condition => forIds(through(key, 'jobs', hasId('job_id', 'request_id')))

export const listingList = list((db) => db.selectFrom('admissions').selectAll(), {
  order: ['created_at', 'finding_id'],
  filters: {
    state: equals('state', 'end_reason'),
    party: equals('seller'),
    q: either(hasId('finding_id', 'admission_id', 'allocation_id'), replayed('finding_id'), titled),
  },
})

/** A slash repays every paid purchase of its listing, and changes the state of none. */
const isRepaid = sql<boolean>`state = 'consumed' AND finding_id IN (
  SELECT finding_id FROM liabilities
  WHERE EXISTS (SELECT 1 FROM transfers WHERE subject = liability_key AND kind = 'impairment'))`

export const purchaseList = list(
  (db) =>
    db
      .selectFrom('reservations')
      .selectAll()
      .select(sql<string>`CASE WHEN ${isRepaid} THEN 'repaid' ELSE state END`.as('standing')),
  {
    order: ['created_at', 'reservation_id'],
    units: 'price_units',
    filters: {
      id: equals('reservation_id'),
      state: equals('standing'),
      finding,
      party: either(equals('buyer'), seller),
      q: hasId('reservation_id', 'request_id', 'purchase_key'),
    },
  },
)

export const trialList = list((db) => db.selectFrom('trials').selectAll(), {
  order: ['created_at', 'trial_id'],
  units: 'price_units',
  filters: {
    state,
    finding,
    party: either(equals('buyer'), seller),
    q: hasId('trial_id', 'job_id', 'request_id'),
  },
})

export const bountyList = list((db) => db.selectFrom('bounties').selectAll(), {
  order: ['created_at', 'bounty_id'],
  units: 'reward_units',
  filters: {
    state,
    party: either(equals('poster'), through('bounty_id', 'submissions', equals('seller'))),
    q: either(
      hasId('bounty_id', 'job_id'),
      forIds(through('bounty_id', 'submissions', hasId('submission_id', 'job_id'))),
      contains('title'),
    ),
  },
})

const among = (rows: string) => sql<boolean>`listed.finding_id IN (${sql.raw(rows)})`
const NEEDS_OPERATOR = `SELECT finding_id FROM liabilities WHERE liability_key IN (
    SELECT liability_key FROM appeals WHERE state = 'undecided'
    UNION SELECT liability_key FROM quarantines WHERE state = 'quarantined'
    UNION SELECT subject FROM effects WHERE state = 'quarantined')
  UNION SELECT finding_id FROM challenges WHERE challenge_id IN (SELECT subject FROM effects WHERE state = 'quarantined')`
const UNDER_WAY = [challenges, liabilities]
  .map(
    ({ name, chart }) =>
      `SELECT finding_id FROM ${name} WHERE state IN ('${statesIn(chart, LIVE).join("', '")}')`,
  )
  .join(' UNION ')
const IS_CONTESTED = "(challenger IS NOT NULL OR state <> 'rejected')"
const CONTESTED = `SELECT finding_id FROM challenges WHERE ${IS_CONTESTED}`

const ofChallenge = either(
  hasId('challenge_id', 'outcome_envelope_sha256'),
  // Reading the outcome of every audit that passed would take too long.
  (id) =>
    sql`(${sql.raw(IS_CONTESTED)} AND ${inDocument('outcome', 'outcome_envelope_sha256', 'outcome_id')(id)})`,
  through('challenge_id', 'effects', hasId('intent_key'), 'subject'),
)
const ofLiability = either(
  hasId('liability_key'),
  through('liability_key', 'appeals', inDocument('appeal', 'sanction_case_id', 'appeal_id')),
  through('liability_key', 'effects', hasId('intent_key')),
)

const ITS_CHALLENGES = sql`challenges WHERE challenges.finding_id = admissions.finding_id`

/** One row for each finding that has been challenged. */
export const disputeList = list(
  (db) =>
    db
      .selectFrom('admissions')
      .select(['finding_id', sql<number>`(SELECT min(created_at) FROM ${ITS_CHALLENGES})`.as('created_at')])
      .where(sql<boolean>`EXISTS (SELECT 1 FROM ${ITS_CHALLENGES})`),
  {
    order: ['created_at', 'finding_id'],
    filters: {
      state: oneOf({
        contested: among(CONTESTED),
        needs_operator: among(NEEDS_OPERATOR),
        under_way: among(UNDER_WAY),
        settled: among("SELECT finding_id FROM liabilities WHERE state = 'settled'"),
        passed_audits: sql<boolean>`NOT ${among(CONTESTED)}`,
      }),
      finding,
      party: either(seller, through('finding_id', 'challenges', equals('challenger'))),
      q: either(
        hasId('finding_id'),
        forIds(through('finding_id', 'challenges', ofChallenge)),
        forIds(through('finding_id', 'liabilities', ofLiability)),
        titled,
      ),
    },
  },
)

export const principalList = list(
  (db) =>
    db
      .selectFrom('principals')
      .leftJoin('accounts', 'account', 'principal_id')
      .selectAll('principals')
      .select(sql<number>`coalesce(units, 0)`.as('units')),
  {
    order: ['principal_id'],
    units: 'units',
    filters: {
      state,
      role: oneOf({
        buyer: sql`role = 'buyer'`,
        seller: sql`role = 'seller' OR selling_key IS NOT NULL`,
        joined: sql`joined = 1`,
      }),
      q: either(
        contains('principal_id'),
        hasId('public_key', 'selling_key'),
        forIds(startsWith('payout_destination')),
      ),
    },
  },
)

export const accountList = list((db) => db.selectFrom('accounts').selectAll(), {
  order: ['account'],
  units: 'units',
  filters: {
    state: oneOf({ holding: sql`units > 0`, empty: sql`units = 0` }),
    kind: startsWith('account'),
    q: contains('account'),
  },
})

export const transferList = list((db) => db.selectFrom('transfers').selectAll(), {
  order: ['seq'],
  isScattered: true,
  units: 'units',
  filters: {
    id: (value) => sql<boolean>`seq = ${Number(value)}`,
    kind: equals('kind'),
    party: equals('from_account', 'to_account'),
    subject: either(
      equals('subject'),
      (several) => sql<boolean>`subject IN (${sql.join(several.split(' '))})`,
    ),
    // The console shows a transfer as `#52`. The subject of a deposit or a withdrawal holds its reference.
    q: either(
      hasId('subject'),
      (text) => sql`seq = ${Number(/^#(\d{1,15})$/.exec(text)?.[1] ?? 0)}`,
      (text) => sql`(kind IN ('deposit', 'withdrawal') AND ${contains('subject')(text)})`,
    ),
  },
})

/** A wallet's address may be written in either case. */
const onChain = either(contains('wallet'), startsWith('tx_hash'))

export const fundingList = list((db) => db.selectFrom('fundings').selectAll(), {
  order: ['created_at', 'funding_id'],
  units: 'units',
  filters: { state, party: equals('owner'), q: either(hasId('funding_id'), forIds(onChain)) },
})

export const withdrawalList = list((db) => db.selectFrom('withdrawals').selectAll(), {
  order: ['created_at', 'withdrawal_id'],
  units: 'units',
  filters: {
    state,
    party: equals('owner'),
    q: either(hasId('withdrawal_id'), equals('request_id'), forIds(onChain)),
  },
})

export const reportList = list((db) => db.selectFrom('worklist').selectAll(), {
  order: ['reported_at', 'subject', 'ordinal'],
  filters: { subject: equals('subject'), q: either(hasId('subject'), contains('report')) },
})

export const keyList = list((db) => db.selectFrom('keys').selectAll(), {
  order: ['role', 'epoch'],
  filters: { state, role: equals('role'), q: either(hasId('public_key'), contains('role')) },
})

/** Oldest first, so that what the buyer adds meanwhile moves no page. */
export const purchasesBy = query((db, buyer: PrincipalId, { offset, limit }: Required<Window>) =>
  db
    .selectFrom('reservations')
    .innerJoin('admissions', 'admissions.finding_id', 'reservations.finding_id')
    .selectAll('reservations')
    .select('filing_window_secs')
    .where('buyer', '=', buyer)
    .orderBy('reservations.created_at')
    .orderBy('reservation_id')
    .limit(limit)
    .offset(offset),
)
