// A dispute, told as a case: who, what was found, on what evidence, what the seller says, and who gets how much.
import { payoutIn } from '../../core/dispute/claims.js'
import { matterOf } from '../../core/dispute/governance.js'
import { disputeOf } from '../../core/dispute/progress.js'
import { replaysOf } from '../../core/dispute/replays.js'
import { outcomeOf } from '../../core/dispute/ruling.js'
import { resolveFinding } from '../../core/sale/catalogue.js'
import { Packages, Statements } from '../../core/venue/documents.js'
import { OPERATOR } from '../../core/venue/principals.js'
import type { Scope } from '../../core/venue/venue.js'
import { account } from '../../machines/accounts.js'
import type { AppealRow } from '../../machines/decisions/appeal.js'
import { effectFor } from '../../machines/decisions/effect.js'
import type { ChallengeRow } from '../../machines/decisions/filing.js'
import type { Leg } from '../../machines/decisions/ledger.js'
import { type Liability, latestLiability } from '../../machines/decisions/liability.js'
import type { View } from '../../machines/framework/view.js'
import type { ChallengeOutcome } from '../../spec/artifacts/outcome.js'
import type { Dispute } from '../../spec/messages/dispute.js'
import { ensure } from '../../spec/result.js'
import { Hash } from '../../spec/scalars.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { admissions, appeals, challenges, liabilities } from '../../store/venue/tables/index.js'
import { type Content, html, type Html, table } from '../web/html.js'
import { claimFacts } from './details.js'
import { drawTrails, trailsOf } from './diagrams.js'
import { accountLink, listingLink, principalLink, titleOf } from './links.js'
import { excerpt } from './list.js'
import type { Page } from './page.js'
import * as parts from './parts.js'
import { amount, button, facts, panel, when } from './parts.js'
import { replayPanel } from './replays.js'
import * as sections from './sections.js'
import * as words from './words.js'

/** An audited listing gains a challenge in each round that draws it, so the page keeps to those that matter most. */
const SHOWN_CHALLENGES = 10

interface Heard {
  readonly row: ChallengeRow
  readonly outcome: ChallengeOutcome['body'] | undefined
}

export async function casePage(scope: Scope, typed: string): Promise<Page> {
  const { tx } = scope
  const finding_id = await resolveFinding(tx, typed)
  const dispute = await disputeOf(tx, finding_id)
  ensure(dispute.challenges.length > 0, 'not_found', `the finding ${finding_id} has not been challenged`)
  const owed = await tx.look(latestLiability, finding_id)
  const generations = (await tx.all(liabilities, { finding_id })).map(({ liability_key }) => liability_key)
  const pleas = await tx.all(appeals, { liability_key: generations })
  const heard = await hearingsOf(tx, finding_id)
  const subjects = [...heard.map(({ row }) => row.challenge_id), ...generations]
  const omitted = dispute.challenges.length - heard.length
  const story = [
    await tx.look(nextNotice, dispute, pleas),
    parts.columns(
      await partiesPanel(tx, dispute),
      panel('The verdict', [
        heard.map((each) => verdictOf(each, dispute)),
        omitted > 0 &&
          html`<p class="faint">
            ${parts.counted(omitted, 'earlier challenge is', 'earlier challenges are')} not shown.
          </p>`,
      ]),
    ),
    await evidencePanels(tx, finding_id, heard),
    pleas.sort((one, other) => other.created_at - one.created_at).map(pleaPanel),
    owed && (await payoutPanel(scope, owed)),
    await excerpt(
      tx,
      sections.transfers,
      { subject: subjects.join(' ') },
      { title: 'Money that has moved', direction: 'asc' },
    ),
  ]
  const trails = await trailsOf(
    tx,
    finding_id,
    heard.map(({ row }) => row),
  )
  return {
    kind: 'Dispute',
    section: 'disputes',
    title: await tx.look(titleOf, finding_id),
    subtitle: [words.disputeBadge(dispute), ' ', parts.id(finding_id)],
    body: async () => [story, await drawTrails(trails)],
  }
}

/** Those that were upheld, and then the newest. */
async function hearingsOf(tx: Transaction, finding_id: string): Promise<Heard[]> {
  const isUpheld = ({ state }: ChallengeRow): number => Number(state === 'upheld')
  const filed = (await tx.all(challenges, { finding_id })).sort(
    (one, other) => isUpheld(other) - isUpheld(one) || other.created_at - one.created_at,
  )
  const heard = []
  for (const row of filed.slice(0, SHOWN_CHALLENGES))
    heard.push({ row, outcome: (await outcomeOf(tx, row))?.body })
  return heard
}

function nextNotice(view: View, dispute: Dispute, pleas: readonly AppealRow[]): Content {
  const { findingId, waitingFor, liability } = dispute
  const deadline = sections.deadlineOf(view, dispute)
  if (!waitingFor) return undefined
  const action = (name: string, label: string): Html => button(`disputes/${findingId}/${name}`, label)
  const buttons = pleas.some(({ state }) => state === 'undecided')
    ? [action('grant', 'Grant the appeal…'), action('deny', 'Deny the appeal…')]
    : liability?.quarantined && action('reconcile', 'Reconcile…')
  const by = deadline && [' Deadline: ', when(deadline), `, ${parts.fromNow(deadline, view.now)}.`]
  const waiting = words.nextStep(dispute).replace(/^./, (first) => first.toLowerCase())
  return parts.notice(
    waitingFor === 'operator' ? 'bad' : 'busy',
    [html`<strong>Waiting for ${parts.written(waiting)}.</strong>`, by],
    buttons,
  )
}

async function partiesPanel(tx: Transaction, { findingId: finding_id, challenges }: Dispute): Promise<Html> {
  const { seller, price_units } = await tx.get(admissions, { finding_id })
  const challengers = [...new Set(challenges.map(({ challenger }) => challenger))]
  const bought = (await sections.purchases.total(tx, { finding: finding_id })).count
  return panel(
    'The parties',
    facts({
      Seller: principalLink(seller),
      Challenger: challengers.map(
        (name) => html`<div>${name ? principalLink(name) : "The venue's audit"}</div>`,
      ),
      Listing: await tx.look(listingLink, finding_id),
      Buyers: [
        parts.link('purchases', parts.counted(bought, 'purchase'), { finding: finding_id }),
        ' at ',
        amount(price_units),
      ],
    }),
  )
}

const BONDS: Readonly<Record<string, string>> = {
  locked: 'is held',
  returned: 'was returned',
  forfeited: 'was forfeited',
}

function verdictOf({ row, outcome }: Heard, dispute: Dispute): Html {
  const { challenge_id, challenger, evidence_class, state, created_at } = row
  const bond = dispute.challenges.find(({ challengeId }) => challengeId === challenge_id)?.bond
  return html`<article class="verdict">
    <p>
      ${words.stateBadge(words.CHALLENGE, state)}
      <strong>${outcome ? words.REASONS[outcome.reason] : 'There is no verdict yet.'}</strong>
    </p>
    <p class="faint">
      ${challenger ? [principalLink(challenger), ' filed'] : 'An audit filed'} ${parts.id(challenge_id)} on
      ${when(created_at)}, to show that ${words.COMPLAINTS[evidence_class]}
      ${bond && `Its bond ${BONDS[bond] ?? bond}.`}
    </p>
  </article>`
}

async function evidencePanels(
  tx: Transaction,
  finding_id: string,
  heard: readonly Heard[],
): Promise<Content> {
  const fix = (await Packages.find(tx, finding_id))?.parameters
  if (!fix) return undefined
  const claim = (await Statements.find(tx, finding_id))?.body
  const judged = heard.flatMap(({ row, outcome }) =>
    outcome && 'replay_contradiction' in outcome.facet
      ? { challengeId: row.challenge_id, runId: outcome.facet.replay_contradiction.replay_run_id }
      : [],
  )
  const { replays } = await replaysOf(tx, finding_id, OPERATOR)
  // The other tools are known only by a digest.
  const named = fix.toolchain.filter(({ version }) => !Hash.is(version))
  const tools = named
    .map(({ program, version }) => `${program.replace(/^(program\.|platform$)/, '')} ${version}`.trim())
    .join(', ')
  return [
    panel('What the seller claimed', [
      html`<p>
        These commands fail at ${parts.wholeId(fix.baseRevision.slice(0, 12))}, and pass once the patch is
        applied.
      </p>`,
      parts.commands(fix.commands),
      facts({ ...claimFacts(claim), Tools: tools && parts.written(tools) }),
    ]),
    replays.map((replay, place) =>
      replayPanel(replay, place === 0, judged.find(({ runId }) => runId === replay.replayRunId)?.challengeId),
    ),
  ]
}

export const pleaPanel = ({ by_seller, reason, state, created_at }: AppealRow): Html =>
  panel(
    by_seller ? "The seller's plea" : "The venue's own appeal",
    html`<blockquote>${parts.written(reason)}</blockquote>`,
    html`<span class="faint">${when(created_at)} ${words.stateBadge(words.APPEAL, state)}</span>`,
  )

export const legsTable = (legs: readonly Leg[]): Html =>
  table(
    ['To', 'From', 'Amount'],
    legs.map(({ from, to, units }) => [accountLink(to), accountLink(from), amount(units)]),
  )

async function payoutPanel(scope: Scope, owed: Liability): Promise<Html> {
  const { state, penalty_units, finding_id } = owed
  const slash = amount(penalty_units)
  if (state === 'reversed_before_impairment')
    return panel(
      'Who gets how much',
      html`<p>Nobody. The slash of ${slash} was reversed before it was paid.</p>`,
    )
  const { legs } = await payoutIn(scope.tx, await matterOf(scope, owed))
  const impairment = await scope.tx.look((view) => effectFor(view, owed.liability_key, 'impairment'))
  const verb =
    impairment?.state === 'confirmed'
      ? 'was taken'
      : state === 'finalizing'
        ? 'is being taken'
        : 'will be taken'
  const collateral = parts.link('transfers', "the seller's collateral", {
    party: account.collateral(finding_id),
  })
  return panel('Who gets how much', [
    html`<p>
      ${slash} ${verb} from ${collateral}${verb === 'will be taken' && ', unless an appeal is granted'}. It
      repays the buyers, and the rest goes to the community fund.
    </p>`,
    legsTable(legs),
  ])
}
