// The parts of the model, simplest first. What one part explores in full, the others keep short.
import {
  admission,
  allocation,
  appeal,
  block,
  bond,
  challenge,
  effect,
  escrow,
  hold,
  liability,
  quarantine,
  reservation,
  retraction,
  verdict,
} from '../index.js'
import { isIn, one, type World } from '../world.js'
import { type Action, action, type Draft } from './draft.js'
import { escrowPurchase, PARTIES } from './escrow.js'
import type { Part } from './explore.js'
import { audit, BOND, FEE, promptFiling, stepwiseFiling } from './filing.js'
import { appeals, promptHead, revocation, stepwiseHead } from './head.js'
import { headName, hearing, type Verdict } from './hearing.js'
import {
  activate,
  deposit,
  listing,
  PRICE,
  promptWindingDown,
  purchase,
  type Terms,
  voluntaryRetraction,
  windingDown,
  withdrawal,
} from './sale.js'

const SALE = [allocation, admission, reservation, hold]
const LANE = [challenge, liability, effect, block, retraction]
const ANY: Verdict[] = ['UPHOLD', 'REJECT', 'INDETERMINATE']
const FIRST = headName(1)
const SECOND = headName(2)

const alicesPurchase = purchase('p1', 'alice')

/** The fix is listed, and alice has bought it. She can afford two filings, and bob one purchase. */
const sold = (terms: Terms) => (draft: Draft) => {
  deposit(draft, 'alice', PRICE + 2 * (FEE + BOND))
  deposit(draft, 'bob', PRICE)
  activate(draft, terms)
  for (const { run } of alicesPurchase.slice(0, 3)) run(draft)
}

/** Money that is in flight, unless a quarantined intent accounts for it. */
function unrested(world: World): string[] {
  const excused = world.effects
    .filter((intent) => isIn(intent, 'quarantined'))
    .flatMap(({ subject }) => {
      const { finding } = one(world.challenges, subject) ?? one(world.liabilities, subject) ?? {}
      return [`bond:${subject}`, `collateral:${finding}`]
    })
  const inFlight = world.accounts.filter(
    ({ id, units }) => /^(hold|bond|collateral|escrow):/.test(id) && units !== 0 && !excused.includes(id),
  )
  return [
    ...inFlight.map(({ id, units }) => `${id} holds ${units}`),
    ...world.reservations.filter((each) => isIn(each, 'open')).map(({ id }) => `${id} is open`),
  ]
}

const judging = [false, true].flatMap((blocking): Action[] =>
  [
    { definite: true, possible: true, blocking },
    { definite: false, possible: true, blocking },
    { definite: false, possible: false, blocking },
  ].map((readings) =>
    action('user', `a write raises ${JSON.stringify(readings)}`, (draft) =>
      draft.create(verdict, 'tuple', {}, readings),
    ),
  ),
)

export const composedParts: readonly Part[] = [
  {
    name: 'verdict',
    bounds: 'one tuple of a blocking or reporting check, under each pair of readings',
    machines: [verdict],
    actions: [
      ...judging,
      ...(['JUDGE', 'DISPOSE'] as const).map((event) =>
        action('venue', `the tuple takes ${event}`, (draft) =>
          draft.step(verdict, 'tuple', event, draft.get('verdicts', 'tuple')),
        ),
      ),
    ],
    unrested: ({ verdicts }) =>
      verdicts.filter((each) => !isIn(each, 'admitted', 'reported', 'refused')).map(({ state }) => state),
  },
  {
    name: 'listing',
    bounds:
      'an activation; two buyers race for one sale; a withdrawal; an unpaid epoch; a retraction with no refund',
    machines: [...SALE, retraction],
    setUp: (draft) => ['alice', 'bob'].forEach((buyer) => deposit(draft, buyer, PRICE)),
    actions: [
      ...listing({ maxSales: 1, refundable: false }),
      ...alicesPurchase,
      ...purchase('p2', 'bob'),
      withdrawal('bob'),
      voluntaryRetraction,
      ...windingDown,
    ],
    unrested,
  },
  {
    name: 'refund',
    bounds: 'one buyer orders twice; a retraction with a promised refund; an audit and its head',
    machines: [...SALE, ...LANE],
    setUp(draft: Draft): void {
      deposit(draft, 'alice', 2 * PRICE)
      activate(draft, { maxSales: 2, refundable: true })
    },
    actions: [
      ...alicesPurchase,
      ...purchase('p2', 'alice'),
      voluntaryRetraction,
      ...audit('c1'),
      ...hearing('c1', ['UPHOLD', 'REJECT']),
      ...promptHead(FIRST),
      ...windingDown,
    ],
    unrested,
  },
  {
    name: 'escrow',
    bounds: 'one foreign purchase at a venue and a service, on two clocks; a short, exact or excess deposit',
    machines: [allocation, admission, reservation, escrow],
    setUp(draft: Draft): void {
      deposit(draft, PARTIES.depositor, PRICE + 1)
      activate(draft, { maxSales: 1, refundable: false })
    },
    actions: [...escrowPurchase, ...windingDown],
    unrested: (world) => [
      ...unrested(world),
      ...world.escrows
        .filter(({ state }) => !state.startsWith('full'))
        .map(({ id }) => `escrow ${id} is live`),
    ],
  },
  {
    name: 'filing',
    bounds: "one buyer's challenge, commit by commit, with its fee, bond and both returns on a faulty rail",
    machines: [...SALE, ...LANE, bond],
    setUp: sold({ maxSales: 1, refundable: false }),
    actions: [...stepwiseFiling('c1', 'alice'), ...hearing('c1', ANY), ...promptHead(FIRST), ...windingDown],
    unrested,
  },
  {
    name: 'settlement',
    bounds:
      'one head, with its three effects on a faulty rail; a quarantine; appeals; a revoked key; a retraction',
    machines: [...SALE, ...LANE, appeal, quarantine],
    setUp: sold({ maxSales: 1, refundable: true }),
    actions: [
      ...alicesPurchase,
      ...audit('c1'),
      ...hearing('c1', ['UPHOLD']),
      ...stepwiseHead(FIRST),
      ...appeals(FIRST),
      ...revocation(FIRST),
      voluntaryRetraction,
      ...windingDown,
    ],
    unrested,
  },
  {
    name: 'dispute',
    bounds:
      'two bonded challenges; two generations of head, with appeals and effects; a paid and a racing purchase',
    machines: [...SALE, ...LANE, bond, appeal],
    setUp: sold({ maxSales: 2, refundable: false }),
    actions: [
      ...purchase('p2', 'bob'),
      ...['c1', 'c2'].flatMap((id) => [...promptFiling(id, 'alice'), ...hearing(id, ANY)]),
      ...[FIRST, SECOND].flatMap((head) => [...promptHead(head), ...appeals(head)]),
      ...promptWindingDown,
    ],
    unrested,
  },
]
