// The search box: every list, filtered by the same text.
import type { Scope } from '../../core/venue/venue.js'
import { subjectOfReceipt } from '../../store/venue/receipts.js'
import { type Content, html } from '../web/html.js'
import { excerpt } from './list.js'
import { type Page, SECTIONS } from './page.js'
import { written } from './parts.js'
import * as sections from './sections.js'

const { ledger, worklist, transfers } = sections

/** An account, a report or a transfer is about something that another list finds, so that comes first. */
const SEARCHED = [...SECTIONS.filter((each) => ![ledger, worklist, transfers].includes(each)), transfers]

export async function searchPage({ tx }: Scope, typed = ''): Promise<Page> {
  const searched = typed.trim()
  const q = (await subjectOfReceipt(tx, searched)) ?? searched
  const found: Content[] = []
  for (const each of q ? SEARCHED : []) found.push(await excerpt(tx, each, { q }))
  const nothing = html`<section class="panel">
    <p class="empty">
      ${searched && ['Nothing matches “', written(searched), '”.']} Give the first four or more digits of any
      id, or part of a name, a title or a topic.
    </p>
  </section>`
  return {
    title: 'Search',
    searched,
    subtitle: written(searched),
    body: found.some(Boolean) ? found : nothing,
  }
}
