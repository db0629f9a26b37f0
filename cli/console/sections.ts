// Each of the console's lists: its columns, its filters, and its words.
import { disputeOf } from '../../core/dispute/progress.js'
import { standingOf } from '../../core/sale/catalogue.js'
import { reportIn } from '../../core/venue/policy.js'
import { roleName } from '../../core/venue/principals.js'
import { TRANSFER_KINDS } from '../../machines/accounts.js'
import type { Listing } from '../../machines/decisions/listing.js'
import type { View } from '../../machines/framework/view.js'
import type { Dispute } from '../../spec/messages/dispute.js'
import * as lists from '../../store/venue/lists.js'
import { admissions, liabilities } from '../../store/venue/tables/index.js'
import { short } from '../output.js'
import { html, type Html } from '../web/html.js'
import {
  accountLink,
  disputeLink,
  idLink,
  listingLink,
  principalLink,
  subjectLink,
  titleLink,
} from './links.js'
import { eachRow, section } from './list.js'
import { amount, deadline, faint, figure, id, link, when, written } from './parts.js'
import * as words from './words.js'
import { sentence, stateBadge } from './words.js'

const choicesOf = (labels: words.Labels): Record<string, string> =>
  Object.fromEntries(Object.entries(labels).map(([state, [label]]) => [state, label]))

export const saleBadge = ({ end_reason }: Listing, sale: string): Html =>
  end_reason ? stateBadge(words.LISTING, end_reason) : stateBadge(words.SALE, sale)

export const sellerLink = (view: View, finding_id: string): Html =>
  principalLink(view.find(admissions, { finding_id })?.seller ?? '')

export const listings = section(lists.listingList, {
  title: 'Listings',
  noun: 'listing',
  empty: 'Nothing is listed yet.',
  finds: 'Title, topic or id',
  choices: { state: choicesOf(words.LISTING) },
  header: ['Listing', 'Seller', 'State', 'Sold', 'Price', 'Collateral', 'Listed'],
  cells: eachRow((row, view) => {
    const { sale, sold, collateral } = standingOf(view, row)
    return [
      [listingLink(view, row.finding_id), faint(id(row.finding_id))],
      principalLink(row.seller),
      saleBadge(row, sale),
      figure(`${sold} of ${row.max_sales}`),
      amount(row.price_units),
      amount(collateral),
      when(row.created_at),
    ]
  }),
})

export const purchases = section(lists.purchaseList, {
  title: 'Purchases',
  noun: 'purchase',
  empty: 'Nothing has been bought yet.',
  finds: 'Purchase or request id',
  sum: 'priced at',
  choices: { state: choicesOf(words.PURCHASE) },
  header: ['Purchase', 'Listing', 'Buyer', 'State', 'Price', 'Ordered'],
  cells: eachRow((row, view) => [
    idLink('purchases', row.reservation_id),
    listingLink(view, row.finding_id),
    principalLink(row.buyer),
    stateBadge(words.PURCHASE, row.standing),
    amount(row.price_units),
    when(row.created_at),
  ]),
})

export const trials = section(lists.trialList, {
  title: 'Trials',
  noun: 'trial',
  empty: 'No buyer has tried a fix yet.',
  finds: 'Trial or request id',
  sum: 'priced at',
  choices: { state: choicesOf(words.TRIAL) },
  header: ['Trial', 'Listing', 'Buyer', 'State', 'Price', 'Started'],
  cells: eachRow((row, view) => [
    idLink('trials', row.trial_id),
    listingLink(view, row.finding_id),
    principalLink(row.buyer),
    stateBadge(words.TRIAL, row.state),
    amount(row.price_units),
    when(row.created_at),
  ]),
})

export const bounties = section(lists.bountyList, {
  title: 'Bounties',
  noun: 'bounty',
  plural: 'bounties',
  empty: 'No bounty has been posted.',
  finds: 'Title or id',
  sum: 'offering',
  choices: { state: choicesOf(words.BOUNTY) },
  header: ['Bounty', 'Poster', 'State', 'Reward', 'Posted', 'Expires'],
  cells: eachRow((row) => [
    [titleLink(`bounties/${row.bounty_id}`, row.title), faint(id(row.bounty_id))],
    principalLink(row.poster),
    stateBadge(words.BOUNTY, row.state),
    amount(row.reward_units),
    when(row.created_at),
    when(row.expires_at),
  ]),
})

/** An appeal never lapses. But once its window has closed, only the decision keeps the buyers from their money. */
export const deadlineOf = (view: View, { deadline, liability }: Dispute): number | null | undefined =>
  deadline ??
  (liability && view.find(liabilities, { liability_key: liability.liabilityKey, state: 'pending_appeal' }))
    ?.appeal_deadline

export const disputes = section(lists.disputeList, {
  title: 'Disputes',
  noun: 'dispute',
  empty: 'No finding has been challenged.',
  finds: 'Title, topic or id',
  choices: {
    state: {
      contested: 'All but passed audits',
      needs_operator: 'Needs you',
      under_way: 'Under way',
      settled: 'Slashed',
      passed_audits: 'Passed audits',
    },
  },
  usual: { state: 'contested' },
  header: ['Dispute', 'Seller', 'State', 'Slash', 'Waiting for', 'Deadline'],
  async cells(tx, rows) {
    const found: Dispute[] = []
    for (const { finding_id } of rows) found.push(await disputeOf(tx, finding_id))
    return eachRow((dispute: Dispute, view) => [
      [disputeLink(view, dispute.findingId), faint(id(dispute.findingId))],
      sellerLink(view, dispute.findingId),
      words.disputeBadge(dispute),
      dispute.liability ? amount(dispute.liability.penaltyUnits) : faint('none'),
      html`<span class="prose">${words.nextStep(dispute)}</span>`,
      deadline(deadlineOf(view, dispute), tx.now),
    ])(tx, found)
  },
})

export const principals = section(lists.principalList, {
  title: 'Principals',
  noun: 'principal',
  empty: 'There is no buyer or seller.',
  finds: 'Name or key',
  sum: 'holding',
  direction: 'asc',
  choices: {
    role: { buyer: 'Buyers', seller: 'Sellers', joined: 'Joined by themselves' },
    state: choicesOf(words.STANDING),
  },
  header: ['Principal', 'Role', 'State', 'Balance', 'Added'],
  cells: eachRow((row) => [
    principalLink(row.principal_id),
    roleIn(roleName(row)),
    stateBadge(words.STANDING, row.state),
    amount(row.units),
    when(row.created_at),
  ]),
})

export const roleIn = (role: string): string => (role === 'both' ? 'Buyer and seller' : sentence(role))

export const ledger = section(lists.accountList, {
  title: 'Ledger',
  noun: 'account',
  empty: 'No money has moved.',
  finds: 'Account',
  sum: 'adding up to',
  direction: 'asc',
  choices: {
    state: { holding: 'Holding money', empty: 'Empty' },
    kind: {
      'collateral:': 'Collateral',
      'hold:': 'Holds',
      'bond:': 'Bonds',
      'trial:': 'Trials',
      'bounty:': 'Rewards',
      'budget:': 'Budgets',
      'pool:': 'Fees',
    },
  },
  usual: { state: 'holding' },
  header: ['Account', 'For', 'Balance'],
  cells: eachRow(({ account, units }, view) => [
    accountLink(account),
    /[0-9a-f]{64}/.test(account) && subjectLink(view, account),
    amount(units),
  ]),
})

export const transfers = section(lists.transferList, {
  title: 'Transfers',
  noun: 'transfer',
  empty: 'No money has moved.',
  finds: 'Id or reference',
  sum: 'adding up to',
  choices: {
    kind: Object.fromEntries(Object.keys(TRANSFER_KINDS).map((kind) => [kind, words.transferName(kind)])),
  },
  header: ['Transfer', 'For', 'From', 'To', 'Amount', 'Posted'],
  cells: eachRow((row, view) => [
    link(`transfers/${row.seq}`, [words.transferName(row.kind), ' ', faint(`#${row.seq}`)]),
    subjectLink(view, row.subject),
    accountLink(row.from_account),
    accountLink(row.to_account),
    amount(row.units),
    when(row.posted_at),
  ]),
})

const PAYMENT_COLUMNS = ['Principal', 'Wallet', 'State', 'Amount', 'Asked']

const wallet = (address: string): Html =>
  html`<code class="id" title="${address}">${address.slice(0, 8)}…${address.slice(-4)}</code>`

export const fundings = section(lists.fundingList, {
  title: 'Fundings',
  noun: 'funding',
  empty: 'No money has come in from a chain.',
  finds: 'Id, wallet or transaction',
  sum: 'for',
  choices: { state: choicesOf(words.FUNDING) },
  header: ['Funding', ...PAYMENT_COLUMNS],
  cells: eachRow((row) => [
    idLink('fundings', row.funding_id),
    principalLink(row.owner),
    wallet(row.wallet),
    stateBadge(words.FUNDING, row.state),
    amount(row.units),
    when(row.created_at),
  ]),
})

export const withdrawals = section(lists.withdrawalList, {
  title: 'Withdrawals',
  noun: 'withdrawal',
  empty: 'Nobody has cashed out to a chain.',
  finds: 'Id, wallet or transaction',
  sum: 'for',
  choices: { state: choicesOf(words.WITHDRAWAL) },
  header: ['Withdrawal', ...PAYMENT_COLUMNS],
  cells: eachRow((row) => [
    idLink('withdrawals', row.withdrawal_id),
    principalLink(row.owner),
    wallet(row.wallet),
    stateBadge(words.WITHDRAWAL, row.state),
    amount(row.units),
    when(row.created_at),
  ]),
})

export const worklist = section(lists.reportList, {
  title: 'Worklist',
  noun: 'report',
  empty: 'The policy has reported nothing.',
  finds: 'Code, message or id',
  header: ['Report', 'Code', 'About', 'Reported'],
  cells: eachRow((row, view) => {
    const { message, code, verdict } = reportIn(row)
    return [
      html`<span class="prose">${written(short(message))}</span>`,
      [html`<code>${code}</code>`, html`<span class="aside">${words.spaced(verdict)}</span>`],
      subjectLink(view, row.subject),
      when(row.reported_at),
    ]
  }),
})

export const keys = section(lists.keyList, {
  title: 'Keys',
  noun: 'key',
  empty: 'The venue has no keys.',
  finds: 'Role or key',
  direction: 'asc',
  choices: { state: { active: 'Active', retired: 'Retired', revoked: 'Revoked' } },
  header: ['Role', 'Key', 'State', 'Epoch', 'Made', 'Revoked from'],
  cells: eachRow((row) => [
    html`<span class="prose">${row.role}</span>`,
    id(row.public_key),
    stateBadge(words.STANDING, row.state),
    figure(String(row.epoch)),
    when(row.created_at),
    when(row.revoked_from),
  ]),
})
