// The page of one listing, purchase, trial, bounty, principal or transfer.
import { bountyView } from '../../core/attempt/board.js'
import { Obstacles, orderOf } from '../../core/attempt/runs.js'
import { resolveFinding, standingOf } from '../../core/sale/catalogue.js'
import { Delistings, Packages, Statements } from '../../core/venue/documents.js'
import { principalNamed, roleName } from '../../core/venue/principals.js'
import type { Scope } from '../../core/venue/venue.js'
import { TRANSFER_KINDS } from '../../machines/accounts.js'
import { balanceOf, spendable } from '../../machines/decisions/ledger.js'
import { filingDeadlineOf } from '../../machines/decisions/window.js'
import type { View } from '../../machines/framework/view.js'
import type { FixClaim } from '../../spec/artifacts/statement.js'
import { abort } from '../../spec/result.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { purchaseList, transferList } from '../../store/venue/lists.js'
import * as tables from '../../store/venue/tables/index.js'
import { duration, money, short } from '../output.js'
import { type Content, html, table } from '../web/html.js'
import { accountLink, idLink, listingLink, principalLink, subjectLink, titleOf } from './links.js'
import { excerpt } from './list.js'
import type { Page } from './page.js'
import * as parts from './parts.js'
import { amount, columns, facts, panel, when, wholeId, written } from './parts.js'
import * as sections from './sections.js'
import * as words from './words.js'
import { stateBadge } from './words.js'

const FIRST = { offset: 0, limit: 1 }

export const missing = (noun: string, id: string): never =>
  abort('not_found', `the venue has no ${noun} ${id}`)

export const moneyOf = (tx: Transaction, subject: string): Promise<Content> =>
  excerpt(tx, sections.transfers, { subject }, { direction: 'asc' })

export async function listingPage({ tx }: Scope, typed: string): Promise<Page> {
  const finding_id = await resolveFinding(tx, typed)
  const row = (await tx.find(tables.admissions, { finding_id })) ?? missing('listing', typed)
  const { sale, sold, collateral } = await tx.look(standingOf, row)
  const fix = (await Packages.find(tx, finding_id))?.parameters
  const claim = (await Statements.find(tx, finding_id))?.body
  const delisting = await Delistings.find(tx, finding_id)
  const terms = facts({
    Seller: principalLink(row.seller),
    Price: amount(row.price_units),
    Sold: `${sold} of ${row.max_sales}`,
    Collateral: parts.link('transfers', amount(collateral), { party: `collateral:${finding_id}` }),
    'Filing window': duration(row.filing_window_secs),
    'If retracted': row.refundable ? 'Buyers are refunded' : 'No refund',
    Listed: when(row.created_at),
    [row.end_reason ? 'Ended' : 'Expires']: when(row.end_reason ? row.updated_at : row.expires_at),
    Id: wholeId(finding_id),
  })
  const about = facts({
    Topic: written((await tx.get(tables.findings, { finding_id })).topic),
    Repository: claim && written(claim.repository),
    'Base commit': fix && wholeId(fix.baseRevision.slice(0, 12)),
    ...claimFacts(claim),
  })
  const filter = { finding: finding_id }
  return {
    kind: 'Listing',
    section: 'listings',
    title: await tx.look(titleOf, finding_id),
    subtitle: sections.saleBadge(row, sale),
    buttons: row.state === 'active' && parts.button(`listings/${finding_id}/delist`, 'Delist…'),
    body: [
      delisting && parts.notice('bad', [html`<strong>Delisted: </strong>`, written(delisting.reason)]),
      columns(panel('Terms', terms), panel('The finding', [about, fix && parts.commands(fix.commands)])),
      await excerpt(tx, sections.disputes, filter, { title: 'Its dispute' }),
      await excerpt(tx, sections.purchases, filter),
      await excerpt(tx, sections.trials, filter),
      await excerpt(tx, sections.worklist, { subject: finding_id }),
      await excerpt(
        tx,
        sections.transfers,
        { party: `collateral:${finding_id}` },
        { title: 'Its collateral' },
      ),
    ],
  }
}

const lines = (all: readonly Content[]): Content =>
  all.length > 0 && all.map((line) => html`<div>${line}</div>`)

export const claimFacts = (claim: FixClaim | undefined): Record<string, Content> => ({
  'Judged by': claim && (claim.evidence === 'per_test' ? 'Each test by name' : "The commands' exit status"),
  'Makes pass': lines(claim?.failing_tests.map(({ name }) => written(name)) ?? []),
  Changes: lines(
    claim?.files.map(({ path, added, removed, sensitive }) => [
      written(path),
      parts.faint(` +${added} −${removed} `),
      sensitive && parts.badge('Sensitive', 'busy'),
    ]) ?? [],
  ),
})

const parties = (view: View, row: { finding_id: string; buyer: string; payer: string }) => ({
  Listing: listingLink(view, row.finding_id),
  Buyer: principalLink(row.buyer),
  'Paid from': row.payer !== row.buyer && accountLink(row.payer),
  Seller: sections.sellerLink(view, row.finding_id),
})

export async function purchasePage({ tx }: Scope, id: string): Promise<Page> {
  const row = (await purchaseList.page(tx, FIRST, { id }))[0] ?? missing('purchase', id)
  const { finding_id, closed_at, buyer } = row
  const { filing_window_secs } = await tx.get(tables.admissions, { finding_id })
  const lastFiling =
    closed_at && (await tx.look(filingDeadlineOf, buyer, finding_id, closed_at + filing_window_secs))
  const order = facts({
    ...(await tx.look(parties, row)),
    Price: amount(row.price_units),
    'Escrow service': row.escrow_service,
    Trial: (await tx.find(tables.trials, { trial_id: id })) && idLink('trials', id),
  })
  const record = facts({
    Ordered: when(row.created_at),
    Closed: closed_at !== null && when(closed_at),
    'Challenge by': !!lastFiling && row.standing === 'consumed' && when(lastFiling),
    Id: wholeId(id),
    'Request id': wholeId(row.request_id),
    'Purchase key': row.purchase_key && wholeId(row.purchase_key),
  })
  return {
    kind: 'Purchase',
    section: 'purchases',
    title: `${buyer} ordered ${short(finding_id)}`,
    subtitle: stateBadge(words.PURCHASE, row.standing),
    body: [
      columns(panel('The order', order), panel('The record', record)),
      await moneyOf(tx, id),
      await excerpt(tx, sections.disputes, { finding: finding_id }, { title: "The listing's dispute" }),
      await excerpt(tx, sections.worklist, { subject: id }),
    ],
  }
}

export async function trialPage({ tx }: Scope, trial_id: string): Promise<Page> {
  const row = (await tx.find(tables.trials, { trial_id })) ?? missing('trial', trial_id)
  const tests =
    (await orderOf(tx, row.job_id)).tests ?? (await Packages.get(tx, row.finding_id)).parameters.commands
  const obstacle = await Obstacles.find(tx, trial_id)
  const order = facts({
    ...(await tx.look(parties, row)),
    Price: amount(row.price_units),
    'Fee if it fails': amount(row.fee_units),
    Purchase:
      (await tx.find(tables.reservations, { reservation_id: trial_id })) && idLink('purchases', trial_id),
  })
  const run = facts({
    Started: when(row.created_at),
    Ending: row.ending && words.sentence(row.ending),
    'Told to the buyer': row.reveal_at !== null && when(row.reveal_at),
    'Not sold because': obstacle && written(obstacle.cause),
    Id: wholeId(trial_id),
  })
  return {
    kind: 'Trial',
    section: 'trials',
    title: `${row.buyer} tried ${short(row.finding_id)}`,
    subtitle: stateBadge(words.TRIAL, row.state),
    body: [
      columns(panel('The order', order), panel('The run', [run, parts.commands(tests)])),
      await moneyOf(tx, trial_id),
    ],
  }
}

export async function bountyPage({ tx }: Scope, bounty_id: string): Promise<Page> {
  const row = (await tx.find(tables.bounties, { bounty_id })) ?? missing('bounty', bounty_id)
  const { tests, hasHiddenTests, confirmed, refusal, winner } = await bountyView(tx, row.poster, bounty_id)
  const made = (await tx.all(tables.submissions, { bounty_id })).sort((one, other) => one.place - other.place)
  const terms = facts({
    Poster: principalLink(row.poster),
    Reward: amount(row.reward_units),
    Winner: winner && principalLink(winner),
    'Refused because': refusal && written(refusal.cause),
    'Hidden tests': hasHiddenTests ? 'Yes' : 'No',
    Posted: when(row.created_at),
    Expires: when(row.expires_at),
    Id: wholeId(bounty_id),
  })
  const submitted = made.map((each) => [
    parts.id(each.submission_id),
    principalLink(each.seller),
    stateBadge(words.SUBMISSION, each.state),
    when(each.created_at),
  ])
  return {
    kind: 'Bounty',
    section: 'bounties',
    title: row.title,
    subtitle: stateBadge(words.BOUNTY, row.state),
    body: [
      columns(
        panel('Terms', terms),
        panel('The tests', [parts.commands(tests), confirmed?.failure && parts.output(confirmed.failure)]),
      ),
      made.length > 0 &&
        panel('Submissions', table(['Submission', 'Seller', 'State', 'Submitted'], submitted)),
      await moneyOf(tx, bounty_id),
    ],
  }
}

export async function principalPage({ tx }: Scope, party: string): Promise<Page> {
  const row = await principalNamed(tx, party)
  const account = facts({
    Balance: amount(await tx.look(balanceOf, party)),
    'Free to spend': amount(await tx.look(spendable, party)),
    'Escrow service': row.escrow_service,
    'Payout address': wholeId(row.payout_destination),
  })
  const identity = facts({
    [row.joined ? 'Joined by itself' : 'Added']: when(row.created_at),
    Key: wholeId(row.public_key),
    Repositories: row.repository_root && written(row.repository_root),
    Provider: row.provider_url && written(row.provider_url),
  })
  const { disputes, listings, purchases, trials, bounties, fundings, withdrawals, transfers } = sections
  const lists: Content[] = []
  for (const each of [disputes, listings, purchases, trials, bounties, fundings, withdrawals, transfers])
    lists.push(await excerpt(tx, each, { ...each.usual, party }))
  return {
    kind: sections.roleIn(roleName(row)),
    section: 'principals',
    title: party,
    subtitle: stateBadge(words.STANDING, row.state),
    body: [columns(panel('Account', account), panel('Identity', identity)), lists],
  }
}

export async function transferPage({ tx }: Scope, id: string): Promise<Page> {
  const [row = missing('transfer', id)] = /^\d{1,15}$/.test(id)
    ? await transferList.page(tx, FIRST, { id })
    : []
  const posting = facts({
    From: accountLink(row.from_account),
    To: accountLink(row.to_account),
    Amount: amount(row.units),
    For: await tx.look(subjectLink, row.subject),
    Posted: when(row.posted_at),
    'In the books as': [wholeId(row.kind), ' of ', wholeId(row.subject)],
  })
  return {
    kind: `Transfer #${id}`,
    section: 'transfers',
    title: `${words.transferName(row.kind)} of ${money(row.units)}`,
    subtitle: TRANSFER_KINDS[row.kind],
    body: [
      panel('The posting', posting),
      await excerpt(
        tx,
        sections.transfers,
        { subject: row.subject },
        { title: 'All transfers for the same thing', direction: 'asc' },
      ),
    ],
  }
}
