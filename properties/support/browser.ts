// Pages in a real Chromium.
import { execFileSync } from 'node:child_process'
import { chromium } from 'playwright-core'
import { afterAll, expect } from 'vitest'
import { needs } from './index.js'

let browser
afterAll(() => browser?.close())

/** The test fails if the page complains on its console, as it does of anything that its policy blocks. */
export async function newTab(test, options = {}) {
  needs(test, 'chromium')
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim()
  browser ??= await chromium.launch({ executablePath })
  const tab = await browser.newPage(options)
  const complaints = []
  tab.on('console', (message) => complaints.push(message.text()))
  test.onTestFinished(() => expect(complaints).toEqual([]))
  return tab
}

/** Runs in the page. */
export function survey() {
  const labels = [...document.querySelectorAll('svg text')].map((text) => ({
    text: text.textContent,
    box: text.getBoundingClientRect(),
  }))
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 4 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4
  return {
    sideways: document.documentElement.scrollWidth > innerWidth,
    collisions: labels
      .filter((a) => labels.some((b) => a !== b && overlap(a.box, b.box)))
      .map(({ text }) => text),
    tiny: labels.filter(({ box }) => box.height < 9).map(({ text }) => text),
    links: [...document.querySelectorAll('a')].map(
      (a) => new URL(a.href.baseVal ?? a.href, location.href).href,
    ),
    ids: [...document.querySelectorAll('[id]')].map(({ id }) => `${location.href}#${id}`),
  }
}
