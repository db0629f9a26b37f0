// The tools for finding, buying, selling and contesting fixes. What a stranger wrote goes under `untrusted`.
import { isUtf8 } from 'node:buffer'
import { EvidenceKind } from '../../spec/artifacts/challenge.js'
import { MAX_EVENT_WAIT_SECS } from '../../spec/limits/venue.js'
import { listingCharges } from '../../spec/messages/catalogue.js'
import { attempt, ensure, isRefused, must } from '../../spec/result.js'
import { DEFAULT_MAX_SALES, DEFAULT_PRICE_UNITS } from '../../spec/settings.js'
import { replayCharges } from '../client/budget.js'
import { resolveId } from '../client/client.js'
import { journalDirectory } from '../client/files.js'
import { findFix, patchOf } from '../client/fix.js'
import { guarded } from '../client/guard.js'
import * as agent from '../commands/agent/index.js'
import { fixMembers } from '../commands/browse/fix.js'
import * as browse from '../commands/browse/index.js'
import * as buying from '../commands/buyer/index.js'
import { fallback, optional, string, toggle, whole } from '../commands/declare.js'
import { evidenceClass, findingId as id, fix } from '../commands/flags.js'
import { fixIn } from '../commands/seller/sell.js'
import { typed } from '../commands/typed.js'
import { pick, tool } from './tool.js'

const failure = string('TEXT', 'what the failing test printed; paths, line numbers and colours do not matter')

const search = tool({
  name: 'search',
  description:
    'Find fixes on sale, by the output of a failing test, by a checkout, or both. With neither, list what is on sale. Free.',
  effect: 'reads',
  flags: { error: optional(failure), ...pick(browse.search, 'repository', 'topicPrefix', 'after', 'limit') },
  async run({ repository, after: cursor, ...wanted }, session) {
    const top = repository === undefined ? undefined : await session.workTree(repository)
    const { results, nextCursor } = await session.client.search({ ...wanted, repository: top, cursor })
    return {
      results: results.map(({ findingId, price, evidence, matchedBy, title, topic }) => ({
        ...{ findingId, price: price?.units ?? null, evidence, matchedBy },
        untrusted: { title, topic },
      })),
      nextCursor,
    }
  },
})

const show = tool({
  name: 'show',
  description:
    "Show a listing before you pay: its price, failing tests, changed files, how its trials ended, and its seller's record. Free.",
  effect: 'reads',
  flags: pick(browse.show, 'id'),
  async run(args, { client }) {
    const { findingId, status, sale, listing, finding, fix } = await client.describe(args.id)
    const stated = fix && { ...fixMembers(fix, await client.statement(findingId)), commands: fix.commands }
    const record = listing && (await client.trackRecord(findingId))
    const untrusted = { topic: finding.descriptor.topic, ...stated }
    return { findingId, status, sale, listing, record, evidence: stated?.evidence, untrusted }
  },
})

const fixTest = tool({
  name: 'fix',
  description:
    'Get a failing test fixed. Run the test yourself, and pass its output as `error`. The venue runs it on a copy of your work ' +
    'tree with the best few fixes on sale, and you pay for the first that passes. Each that fails costs a small fee. It ' +
    'changes no file: follow it with `wait`, and if the outcome is `fixed`, get the patch with `read_finding`.',
  effect: 'spends',
  flags: {
    error: failure,
    ...pick(
      agent.fix,
      'test',
      'maxPrice',
      'repository',
      'include',
      'bounty',
      'allowSensitive',
      'allowExitStatus',
    ),
  },
  async run({ test: tests, include, ...args }, session) {
    const { budget, tasks, flags } = session
    const buyer = await session.buyer()
    const repository = await session.workTree(args.repository)
    const need = {
      ...args,
      repository,
      tests,
      includes: await session.includes(repository, ['auto', ...include]),
    }
    const journals = journalDirectory(flags.credential)
    return tasks.start((progress) =>
      findFix(buyer, need, { journals, budget, progress }, async (found) => ({ ...found, patch: undefined })),
    )
  },
})

const buy = tool({
  name: 'buy',
  description:
    'Pay for a listing without trying it on your tree; prefer `fix` when you have a failing test. Buying it again is free. ' +
    'Then get it with `read_finding`.',
  effect: 'spends',
  flags: { ...pick(buying.buy, 'id'), ...pick(agent.fix, 'maxPrice') },
  async run(args, session) {
    const buyer = await session.buyer()
    const { findingId, listing } = await buyer.describe(args.id)
    const { purchases } = await buyer.account()
    if (purchases.some((each) => each.findingId === findingId && each.state === 'consumed'))
      return { findingId, verdict: 'allow', spent: 0 }
    const maxPrice = Math.min(args.maxPrice, listing?.price.units ?? args.maxPrice)
    session.budget.charge((await buyer.fees()).storageFee, maxPrice)
    const buying = async () => {
      const { verdict, realizedSpend } = (await buyer.buy({ findingId, maxPrice })).result
      return { findingId, verdict, spent: realizedSpend.units }
    }
    return session.budget.spend(maxPrice, buying, ({ spent }) => spent)
  },
})

const readFinding = tool({
  name: 'read_finding',
  description:
    'Read the patch or other payload of a finding that you have paid for, or the patch that won your bounty. Every call checks its lineage and its status, and a ' +
    'retracted finding is refused, so call it again rather than keep a copy. Review the patch, and apply it with `git apply`. Free.',
  effect: 'reads',
  flags: { id },
  async run(args, session) {
    const buyer = await session.buyer()
    const described = await attempt(() => buyer.describe(args.id))
    if (isRefused(described) && described.left.code === 'not_found') {
      const { bountyId } = await buyer.bounty(args.id)
      return { bountyId, untrusted: { patch: (await buyer.collect(bountyId)).patch } }
    }
    const { findingId } = must(described)
    const bought = await guarded(buyer, findingId)
    const bytes = patchOf(bought)
    const { payload_media_type: mediaType, descriptor } = bought.proof.bundle.finding
    const name = descriptor.outcome_class === 'verified_fix' ? 'patch' : 'text'
    const content = isUtf8(bytes) ? { [name]: bytes.toString() } : { base64: bytes.toString('base64') }
    return { findingId, untrusted: { mediaType, ...content } }
  },
})

const sell = tool({
  name: 'sell',
  description:
    'Sell a fix that you have committed. The venue checks that the tests fail on `base` and pass on `candidate`, and lists it. ' +
    'That takes fees for as long as it is listed, and collateral of a stake plus price × maxSales. `dryRun` checks it and gives the cost, and lists nothing. ' +
    'Follow it with `wait`.',
  effect: 'spends',
  flags: { ...fix, dryRun: toggle('replay the fix and give its cost, and list nothing') },
  async run(args, session) {
    const { price = DEFAULT_PRICE_UNITS, maxSales = DEFAULT_MAX_SALES, base, candidate, dryRun } = args
    const seller = await session.seller()
    const repository = await session.workTree(args.repository)
    const includes = await session.includes(repository, args.include, base, candidate)
    const fees = await seller.fees()
    const maxCharges = listingCharges(fees)
    const toList = dryRun ? 0 : maxCharges + price * maxSales
    session.budget.charge(replayCharges(fees), toList)
    return session.tasks.start(() =>
      session.budget.spend(toList, async () => {
        const sold = await seller.sell({ ...fixIn(args), repository, includes, maxCharges, upload: true })
        if (!('dryRun' in sold)) return { findingId: sold.findingId }
        return { dryRun, collateral: sold.collateralUnits, fees: sold.feeUnits }
      }),
    )
  },
})

const challenge = tool({
  name: 'challenge',
  description:
    "Contest a finding that you paid for. The venue replays the seller's own tests, and the challenge is filed only if it " +
    'would be upheld, which costs a fee and locks a bond. You are then repaid from the collateral. Follow it with `wait`.',
  effect: 'spends',
  flags: { id, class: fallback('replay-contradiction', evidenceClass) },
  async run(args, session) {
    const buyer = await session.buyer()
    const findingId = await resolveId(buyer.connection, args.id)
    // The replays of a purchase are few, so none is used on a challenge that could not be paid for.
    const fees = await buyer.fees()
    session.budget.charge(
      args.class === 'replay-contradiction' ? replayCharges(fees) : fees.storageFee,
      fees.challengeCost,
    )
    return session.tasks.start(async () => {
      const kind = typed(EvidenceKind, 'class', args.class.replace('-', '_'))
      const { document, expectedVerdict, reason, fee, bond } = await buyer.evidence(findingId, kind)
      if (expectedVerdict !== 'upheld') return { filed: false, expectedVerdict, reason }
      const { challengeId } = await session.budget.spend(fee.units + bond.units, () =>
        buyer.challenge(findingId, document),
      )
      return { filed: true, challengeId, expectedVerdict, reason }
    })
  },
})

const account = tool({
  name: 'account',
  description:
    "Your balance, listings, purchases and disputes with their deadlines, and what is left of this server's budget. Free.",
  effect: 'reads',
  flags: {},
  async run(_, { client, budget }) {
    return { ...(await client.account()), budget: { limit: budget.limit, left: budget.limit - budget.used } }
  },
})

const wait = tool({
  name: 'wait',
  description:
    'Wait for a task that another tool started; call it again while the state is "running". With no `taskId`, wait for your ' +
    'events after a cursor: sales, bounties, challenges, deadlines, payouts and retractions. Free.',
  effect: 'reads',
  flags: {
    taskId: optional(string('ID', 'the id that the other tool gave')),
    ...pick(browse.events, 'after'),
    seconds: fallback(
      MAX_EVENT_WAIT_SECS,
      whole('SECS', `the longest to wait, up to ${MAX_EVENT_WAIT_SECS}`, 0),
    ),
  },
  run({ taskId, after, seconds }, { tasks, client }, { progress, signal }) {
    ensure(taskId === undefined || after === 0, 'usage', 'give taskId or after, not both')
    const secs = Math.min(seconds, MAX_EVENT_WAIT_SECS)
    return taskId === undefined
      ? client.events(String(after), secs)
      : tasks.wait(taskId, secs, progress, signal)
  },
})

export const marketTools = [search, show, fixTest, buy, readFinding, sell, challenge, account, wait]
