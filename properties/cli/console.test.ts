// The operator's console in a real Chromium, over a venue whose sellers wrote markup wherever they could.
import { expect, it } from 'vitest'
import { readSettings } from '../../cli/venue/settings.js'
import { lane, WINDOWS } from '../core/dispute/lane.js'
import { newTab, survey } from '../support/browser.js'

const MARKUP = '<img src=x onerror=alert(1)> "&" \u202e'

it('shows every section and each dispute on its diagrams, with text as text', async (test) => {
  const at = await lane(test, { settings: readSettings([['policy', 'spec/examples/policy']]) })
  const dear = await at.list('first-seller', { topic: `coding/${MARKUP}`, priceUnits: 450 })
  await at.buyer.buy({ findingId: dear, maxPrice: 450 })
  await at.file()
  await at.pass()
  await at.pass(WINDOWS.claimWindow)
  await at.seller.appeal(at.id, MARKUP)

  const httpCredentials = { username: 'anyone', password: at.site.profile.serviceToken }
  const tab = await newTab(test, { httpCredentials, viewport: { width: 360, height: 740 } })
  const answer = await tab.goto(`${at.endpoint}/console`)
  expect(answer.headers()['content-security-policy']).toContain("default-src 'none'")
  const shown = {
    Listings: 'coding/<img src=x onerror=alert(1)> "&" \\u202e',
    Purchases: '4.50 USD',
    Ledger: 'pool:local-audit',
    Transfers: 'bond return',
    Worklist: 'Policy::W001',
    Disputes: 'The operator, to decide the appeal',
  }
  const expectReadable = async (text) => {
    const seen = await tab.innerText('main')
    expect(seen).toContain(text)
    expect(seen).not.toMatch(/[0-9a-f]{64}/)
    expect(await tab.locator('img, script, form').count()).toBe(0)
    expect(await tab.evaluate(survey)).toMatchObject({ sideways: false, collisions: [], tiny: [] })
  }
  for (const [section, text] of Object.entries(shown)) {
    await tab.click(`nav >> text=${section}`)
    await expectReadable(text)
  }
  await tab.click('main a')
  await expectReadable('<img src=x')
  const current = await tab.locator('.node.current text').allTextContents()
  expect(current.slice(0, 4)).toEqual(['pending_appeal', 'undecided', 'upheld', 'returned'])
  expect(await tab.locator('section:first-child .edge.taken').first().isVisible()).toBe(true)
})

it("is closed to everyone but the operator, and can't be written to", async (test) => {
  const at = await lane(test)
  const status = async (authorization, method = 'GET') =>
    (await fetch(`${at.endpoint}/console/ledger`, { method, headers: { authorization } })).status
  const basic = (password) => `Basic ${btoa(`operator:${password}`)}`
  const strangers = [
    '',
    basic('wrong'),
    basic(at.buyer.token),
    `Bearer ${at.buyer.token}`,
    `Bearer ${at.seller.token}`,
  ]
  expect(await Promise.all(strangers.map((each) => status(each)))).toEqual(strangers.map(() => 401))
  expect(await status(`Bearer ${at.site.profile.serviceToken}`)).toBe(200)
  expect(await status(basic(at.site.profile.serviceToken), 'POST')).toBe(404)
})
