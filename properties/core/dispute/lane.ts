// The common opening of the dispute tests: one listing at 300 with four sales allowed, and its first buyers.
import { DAY_SECS } from '../../../spec/limits/units.js'
import { disputeOf } from '../../../core/dispute/progress.js'
import { type MarketOptions, openMarket } from '../../support/market.js'

export const WINDOWS = { challengeWindow: 1000, claimWindow: 100, appealWindow: 50, epoch: 100 * DAY_SECS }
export const PRICE = 300
export const STAKE = 50
export const FEE = 25
export const BOND = 10
export const LISTING_FEES = 8

export async function lane(test, options: MarketOptions & { buyers?: number; refund?: boolean } = {}) {
  const market = await openMarket(test, { ...options, settings: { ...WINDOWS, ...options.settings } })
  const seller = await market.seller('seller')
  const id = await market.list('seller', { maxSales: 4, refundOnRetraction: options.refund })
  const buyers = []
  for (let count = 1; count <= (options.buyers ?? 1); count++) {
    buyers.push(await market.buyer(`buyer${count}`))
    await buyers.at(-1).buy({ findingId: id, maxPrice: PRICE })
  }
  const opening = await market.balances()
  return {
    ...market,
    market,
    id,
    seller,
    buyers,
    buyer: buyers[0],
    /** Gathers evidence and files it. */
    async file(buyer = buyers[0], kind = 'replay_contradiction') {
      const { document } = await buyer.evidence(id, kind)
      return (await buyer.challenge(id, document)).challengeId
    },
    dispute: () => market.venue.read(({ tx }) => disputeOf(tx, id)),
    /** How each account has changed since the purchases. */
    async changes() {
      const now = await market.balances()
      const names = [...new Set([...Object.keys(opening), ...Object.keys(now)])]
      const changes = names.map((name) => [
        name.replace(/:[0-9a-f]{64}$/, ''),
        (now[name] ?? 0) - (opening[name] ?? 0),
      ])
      return Object.fromEntries(changes.filter(([, units]) => units !== 0))
    },
    /** From an upheld verdict, through both windows. */
    async runOut() {
      await market.pass(WINDOWS.claimWindow)
      await market.pass(WINDOWS.appealWindow + 1)
    },
  }
}

export const POOL = 'pool:local-challenge-administration'

/** One second before a deadline, at it, and after it. */
export const AROUND = [-1, 0, 1]
