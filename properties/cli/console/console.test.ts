// The operator's console, over a venue with something of every kind in it.
// A real Chromium reads it and acts in it. Plain requests follow every link, and try what a browser would not.
import { createServer } from 'node:http'
import { describe, expect, it } from 'vitest'
import { duration } from '../../../cli/output.js'
import { auditBundle, startAudit } from '../../../core/audit/round.js'
import { disputeOf } from '../../../core/dispute/progress.js'
import { orderFunding, recordReading, setChain } from '../../../machines/decisions/chain.js'
import { requestWithdrawal } from '../../../machines/decisions/withdrawal.js'
import { attempt, isRefused } from '../../../spec/result.js'
import { transferList } from '../../../store/venue/lists.js'
import { appeals, receipts, reservations, withdrawals } from '../../../store/venue/tables/index.js'
import { newTab, survey } from '../../support/browser.js'
import { DIALECTS, OPENING, openMarket } from '../../support/market.js'
import { busyVenue, LONG_TOPIC } from './busy.js'

const basic = (password) => `Basic ${btoa(`operator:${password}`)}`

async function ask(at, path, { headers = {}, ...options } = {}) {
  const authorization = basic(at.site.profile.serviceToken)
  const answer = await fetch(`${at.endpoint}/console/${path}`, {
    ...options,
    headers: { authorization, ...headers },
  })
  const page = await answer.text()
  const main = page.slice(page.indexOf('<main'))
  const decoded = (text) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
  return {
    status: answer.status,
    type: answer.headers.get('content-type'),
    page,
    text: decoded(main.replace(/<[^>]*>/g, '')).replace(/\s+/g, ' '),
    links: [...main.matchAll(/href="\/console\/([^"]*)"/g)].map(([, link]) => decoded(link)),
  }
}

const tokenAt = async (at, path) => /name="confirmation" value="(\w+)"/.exec((await ask(at, path)).page)[1]
const post = (at, path, form, headers) =>
  ask(at, path, { method: 'POST', body: new URLSearchParams(form), headers })

const signedIn = (test, at, options = {}) =>
  newTab(test, {
    httpCredentials: { username: 'anyone', password: at.site.profile.serviceToken },
    ...options,
  })

const LISTS =
  'listings purchases trials bounties disputes worklist ledger transfers fundings withdrawals principals keys'.split(
    ' ',
  )

describe.for(DIALECTS)('on %s', (dialect) => {
  it('links, finds, filters and orders everything', async (test) => {
    const at = await busyVenue(test, { dialect })
    const paths = new Set(['', 'settings', ...LISTS])
    for (const path of paths) {
      const { status, links, page } = await ask(at, path)
      expect([status, page.includes('<img')], path).toEqual([200, false])
      for (const link of links) paths.add(link)
    }
    const kinds = [...paths].filter((path) => /^\w+\/[^/]+$/.test(path)).map((path) => path.split('/')[0])
    expect(new Set(kinds)).toEqual(
      new Set('listings purchases trials bounties disputes principals transfers'.split(' ')),
    )

    const [bought] = await at.venue.read(({ tx }) => tx.all(reservations, { finding_id: at.slashed }))
    const logged = await at.venue.read(({ tx }) => tx.all(receipts))
    const { outcome, listingId, liability } = await at.buyer.challengeStatus(at.id, at.challengeId)
    const leadsTo = {
      [`purchases/${bought.reservation_id}`]: [
        bought.reservation_id.slice(0, 12).toUpperCase(),
        ` ${bought.request_id}\n`,
        bought.purchase_key,
        logged.find(({ body }) => body.includes(bought.reservation_id)).receipt_id,
      ],
      [`disputes/${at.id}`]: [at.challengeId, at.appealId, liability.liabilityKey, outcome.body.outcome_id],
      [`listings/${at.id}`]: [at.id, listingId, outcome.body.facet.replay_contradiction.replay_run_id],
      [`listings/${at.slashed}`]: ['HALF to even', 'coding/slashed'],
      [`listings/${at.hebrew}`]: ['המע״מ (17%'],
      [`trials/${at.trialId}`]: [at.trialId, at.trialRequestId],
      [`bounties/${at.bountyId}`]: [at.bountyId, at.submissionId, 'before 1970'],
      'transfers/9': ['#9'],
      'principals/buyer1': ['buyer1', at.buyer.principal.public_key, at.buyer.principal.payout_destination],
    }
    for (const [path, typed] of Object.entries(leadsTo))
      for (const q of typed)
        expect((await ask(at, `search?${new URLSearchParams({ q })}`)).links, q).toContain(path)
    for (const q of ['%%', 'r_und', "' OR 1=1 --", '0'.repeat(64)])
      expect((await ask(at, `search?${new URLSearchParams({ q })}`)).text, q).toContain('Nothing matches')

    await at.venue.store.raw("UPDATE accounts SET units = 0 WHERE account = 'buyer2'")
    const says = {
      'purchases?state=repaid': '2 purchases, priced at 7.50 USD',
      'purchases?state=consumed&party=buyer2': '1 purchase, priced at 3.00 USD',
      'purchases?party=joker': 'Repaid by a slash',
      'purchases?page=9': 'There is no page 9. The last is page 1.',
      'purchases?state=refunded': 'Nothing matches',
      'listings?state=retracted': '2 listings',
      'disputes?state=needs_operator': '2 disputes',
      'principals?q=buyer2': 'buyer2 Buyer Active 0.00 USD',
      'transfers?kind=impairment': '4 transfers, adding up to 8.50 USD',
      settings: 'appeal-window 2 minutes 30 seconds',
    }
    for (const [path, words] of Object.entries(says))
      expect((await ask(at, path)).text.replaceAll(' ', ''), path).toContain(words.replaceAll(' ', ''))
    for (const [path, status] of [
      ['nothing', 404],
      ['purchases/x', 404],
      ['transfers/1e9', 404],
      ['listings/x', 400],
      ['ledger?page=0', 400],
      ['principals/%00', 400],
      ['search?q=%00', 400],
    ])
      expect(await ask(at, path), path).toMatchObject({ status, type: 'text/html; charset=utf-8' })

    // The clock stood still for all of these.
    const first = await at.venue.read(({ tx }) => transferList.page(tx, { offset: 3, limit: 8 }))
    expect(first.map(({ kind, from_account }) => `${kind} ${from_account}`)).toEqual([
      'collateral seller',
      'publication_fee seller',
      'participation_fee seller',
      'deposit external',
      'hold buyer1',
      'capture hold:buyer1',
      'deposit external',
      'hold buyer2',
    ])
  })

  it('lets the operator read a case, and then decide, reconcile and delist', async (test) => {
    const at = await busyVenue(test, { dialect })
    const tab = await signedIn(test, at)
    const stateOf = async (id) => (await at.venue.read(({ tx }) => disputeOf(tx, id))).liability.state
    await tab.goto(`${at.endpoint}/console`)
    expect(await tab.innerText('h1')).toBe('2 things need you')
    await tab.click('text=Review')
    expect(await tab.locator('main h2').allInnerTexts()).toEqual([
      'The parties',
      'The verdict',
      'What the seller claimed',
      `The replay behind ${at.challengeId.slice(0, 12)}`,
      "The seller's plea",
      'Who gets how much',
      'Money that has moved',
      'Step by step',
    ])
    expect(await tab.innerText('blockquote')).toMatch(/^It passes for me\.\nהבדיקה .*\n<img .* \\u202e$/)
    expect(await tab.locator('.round summary').allInnerTexts()).toEqual(
      [1, 2, 3].map((round) => `Round ${round} Not as listed Failed without the patch, and failed with it`),
    )
    expect((await tab.locator('.node.current text').allTextContents())[0]).toBe('pending_appeal')

    await tab.click('text=Deny the appeal…')
    const rows = await tab.locator('tbody tr').allInnerTexts()
    const promised = Object.fromEntries(
      rows.map((row) => [/\w+/.exec(row)[0], Number(/([\d.]+) USD/.exec(row)[1]) * 100]),
    )
    expect(promised).toEqual({ buyer1: 300, buyer2: 300, Community: 50 })
    const before = await at.balances()
    await tab.click('button.final')
    await tab.waitForSelector('text=Denied')
    await at.pass(151)
    const after = await at.balances()
    const gain = (account) => after[account] - before[account]
    expect([gain('buyer1'), gain('buyer2'), gain('fund:community')]).toEqual([300, 300, 50])

    await tab.click('nav >> text=Home')
    await tab.click('text=Review')
    expect(await tab.innerText('main')).toContain("was taken from the seller's collateral")
    await tab.click('text=Reconcile…')
    await tab.click('button.final')
    await tab.waitForSelector('text=Slash being paid')
    await at.pass()
    expect([await stateOf(at.id), await stateOf(at.quarantined)]).toEqual(['settled', 'settled'])

    await tab.goto(`${at.endpoint}/console/listings/${at.long}/delist`)
    await tab.fill('[name=reason]', 'It opens a port & <b>more')
    await tab.click('button.final')
    await tab.waitForSelector('.notice')
    expect((await at.buyer.describe(at.long)).listing.ended).toBe('delisted: It opens a port & <b>more')
    await tab.click('nav >> text=Home')
    await tab.waitForSelector('text=Nothing is waiting for you')
    await at.expectLawful()
  })
})

it('fits every width, and takes an action from nowhere but its own confirmation page', async (test) => {
  const at = await busyVenue(test)
  const tab = await signedIn(test, at)
  for (const path of [
    '',
    'listings',
    'transfers',
    'principals',
    `listings/${at.long}`,
    `disputes/${at.id}`,
  ]) {
    await tab.goto(`${at.endpoint}/console/${path}`)
    for (const width of [360, 961, 1216]) {
      await tab.setViewportSize({ width, height: 700 })
      expect(await tab.evaluate(survey), `${path} at ${width}`).toMatchObject({ sideways: false })
      const isCut = (panels) => panels.some((panel) => panel.scrollWidth > panel.clientWidth)
      expect(await tab.locator('.panel').evaluateAll(isCut), `${path} at ${width}`).toBe(false)
    }
  }
  expect((await ask(at, 'listings')).text).toContain(LONG_TOPIC)

  const grant = `disputes/${at.id}/grant`
  const confirmation = await tokenAt(at, grant)
  for (const form of [{}, { confirmation: await tokenAt(at, `disputes/${at.id}/deny`) }])
    expect((await post(at, grant, form)).status).toBe(403)
  for (const authorization of ['', basic('wrong'), basic(at.buyer.token), `Bearer ${at.seller.token}`]) {
    expect((await post(at, grant, { confirmation }, { authorization })).status).toBe(401)
    expect((await ask(at, 'ledger', { headers: { authorization } })).status).toBe(401)
  }

  // Another page of this host, shown to the browser that is signed in. It is even given the token.
  const form = `<form method="post" action="${at.endpoint}/console/${grant}"><button name="confirmation" value="${confirmation}">`
  const other = createServer((_, answer) => answer.setHeader('content-type', 'text/html').end(form))
  test.onTestFinished(() => void other.close())
  await new Promise((listening) => other.listen(0, '127.0.0.1', listening))
  // The browser complains of the refusal, and here that is no failure.
  tab.removeAllListeners('console')
  await tab.goto(`http://127.0.0.1:${other.address().port}`)
  await tab.click('button')
  expect(await tab.innerText('.notice')).toContain('The request came from another site')
  expect(await at.venue.read(({ tx }) => tx.all(appeals))).toMatchObject([{ state: 'undecided' }])

  const delist = `listings/${at.long}/delist`
  expect((await post(at, delist, { confirmation: await tokenAt(at, delist), reason: ' ' })).status).toBe(400)
  expect((await post(at, grant, { confirmation })).text).toContain('The slash of 6.50 USD was reversed')
  expect((await post(at, grant, { confirmation })).text).toContain('no appeal that is still to be decided')
})

it("the operator's commands page the same lists", async (test) => {
  const at = await busyVenue(test)
  for (const command of [['ledger'], ['principal', 'list'], ['disputes'], ['worklist'], ['keys']]) {
    const rowsOf = async (...flags) =>
      Object.values(JSON.parse((await at.operator(...command, ...flags)).stdout))[0]
    const [all, page] = await Promise.all([rowsOf(), rowsOf('--offset', '1', '--limit', '1')])
    expect(all).not.toEqual([])
    expect(page, command[0]).toEqual(all.slice(1, 2))
  }
})

it('shows fundings, and approves and declines the withdrawals that are above the daily limit', async (test) => {
  const at = await openMarket(test)
  const network = 'eip155:31337'
  const wallet = `0x${'ab'.repeat(20)}`
  const [approved, declined, funded] = ['a', 'd', 'f'].map((digit) => digit.repeat(64))
  await at.venue.write(async ({ tx, now }) => {
    const token = {
      token: wallet,
      token_name: 'USDC',
      token_version: '2',
      treasury: wallet,
      sealed: Buffer.from(''),
    }
    const read = { first_block: 0, read_block: 0, read_hash: '', read_at: now, treasury_units: 2 * OPENING }
    await tx.decide(setChain, { network, finality: 'safe', ...token, ...read })
    for (const id of [approved, declined]) {
      const named = { withdrawal_id: id, request_id: id, nonce: id }
      await tx.decide(requestWithdrawal, {
        ...named,
        network,
        owner: 'first-buyer',
        units: 700,
        wallet,
        daily_limit: 500,
      })
    }
    const paid = { wallet, nonce: funded, units: 2500 }
    const signed = { valid_after: now, valid_before: now + 600, signature: '' }
    await tx.decide(orderFunding, { funding_id: funded, network, owner: 'first-seller', ...paid, ...signed })
    const position = { ...read, treasury_units: 2 * OPENING + 2500 }
    await tx.decide(recordReading, { position, sightings: [{ inbound: 1, tx_hash: '0xc0ffee', ...paid }] })
  })
  expect((await ask(at, 'search?q=0xc0ffee')).links).toContain(`fundings/${funded}`)
  expect((await ask(at, `fundings/${funded}`)).text).toMatch(
    /25.00 USD for first-seller.*Credited.*1 transfer/,
  )
  expect((await ask(at, '')).text).toMatch(/2 things need you.*Withdrawals to approve/)
  expect((await ask(at, `search?q=${wallet.toUpperCase()}`)).links).toContain(`withdrawals/${approved}`)
  expect((await ask(at, `withdrawals/${approved}/approve`)).text).toContain(
    `7.00 USD leaves the treasury for the wallet ${wallet}`,
  )
  for (const path of [`withdrawals/${approved}/approve`, `withdrawals/${declined}/decline`])
    expect((await post(at, path, { confirmation: await tokenAt(at, path) })).status).toBe(200)
  expect(await at.venue.read(({ tx }) => tx.all(withdrawals))).toMatchObject([
    { state: 'authorized' },
    { state: 'declined' },
  ])
  expect((await at.balances())['first-buyer']).toBe(OPENING - 700)
})

it('tells a new venue what to run, and keeps audits that passed out of the way', async (test) => {
  const at = await openMarket(test)
  expect((await ask(at, '')).text).toContain(
    `chio finding sell --credential ${at.site.directory}/seller-client.json`,
  )
  await at.list('first-seller')
  at.runs = () => 'holds'
  await at.venue.write((scope) => startAudit(scope, 10_000))
  const isReported = async () =>
    !isRefused(await attempt(() => at.venue.read((scope) => auditBundle(scope, 0))))
  await expect.poll(async () => (await at.pass(1), isReported()), { timeout: 60_000 }).toBe(true)
  expect((await ask(at, '')).text).toMatch(/Nothing is waiting for you.* 0 challenges/)
  expect((await ask(at, 'disputes?state=contested')).text).toContain('0 disputes')
  expect((await ask(at, 'disputes?state=passed_audits')).text).toContain('Audit passed')
})

it('gives a length of time exactly', () =>
  expect([1, 60, 150, 5400, 604_801].map(duration)).toEqual([
    '1 second',
    '1 minute',
    '2 minutes 30 seconds',
    '1 hour 30 minutes',
    '7 days 1 second',
  ]))
