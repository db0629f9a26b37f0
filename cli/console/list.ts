// A list as a page of its own, with filters and totals, and as a short part of another page.
import type { View } from '../../machines/framework/view.js'
import { ensure } from '../../spec/result.js'
import type { Transaction } from '../../store/engine/transaction.js'
import type { List, Total, Window } from '../../store/venue/list.js'
import { type Content, html, type Html, table } from '../web/html.js'
import { accountLink, subjectLink } from './links.js'
import type { Page } from './page.js'
import { amount, counted, link, panel, pathTo, type Query } from './parts.js'

const PAGE_ROWS = 50
/** How many rows another page shows of a list. */
const EXCERPT_ROWS = 8

interface Wording {
  readonly title: string
  readonly noun: string
  readonly plural?: string
  readonly empty: string
  /** What its search box takes. */
  readonly finds: string
  /** The words before the sum of its amounts, if it has one. */
  readonly sum?: string
  /** For each filter, the label of each value. */
  readonly choices?: Readonly<Record<string, Readonly<Record<string, string>>>>
  /** The filter that the navigation opens it with. */
  readonly usual?: Query
}

type Cells<Row> = (tx: Transaction, rows: Row[]) => Promise<Content[][]>

interface Layout<Row> extends Wording {
  /** Newest first, if not given. */
  readonly direction?: 'asc'
  readonly header: readonly string[]
  readonly cells: Cells<Row>
}

export interface Section extends Wording {
  readonly path: string
  total(tx: Transaction, filter: Query): Promise<Total>
  table(tx: Transaction, filter: Query, window: Window, direction?: 'asc'): Promise<Html>
}

export function section<Row>(list: List<Row>, { header, cells, ...layout }: Layout<Row>): Section {
  return {
    ...layout,
    path: layout.title.toLowerCase(),
    total: list.total,
    table: async (tx, filter, window, direction = layout.direction) =>
      table(header, await cells(tx, await list.page(tx, window, filter, direction ?? 'desc'))),
  }
}

/** What the rows read from the view is loaded for all of them together. */
export const eachRow =
  <Row>(cellsOf: (row: Row, view: View) => Content[]): Cells<Row> =>
  (tx, rows) =>
    tx.look((view) => rows.map((row) => cellsOf(row, view)))

const totalIn = ({ noun, plural, sum }: Wording, { count, units }: Total): Content => [
  counted(count, noun, plural),
  sum && count > 0 && [`, ${sum} `, amount(units)],
]

/** The first few rows that match, under a heading. Nothing, if none does. */
export async function excerpt(
  tx: Transaction,
  shown: Section,
  filter: Query,
  { title = shown.title, direction }: { title?: string; direction?: 'asc' } = {},
): Promise<Content> {
  const total = await shown.total(tx, filter)
  if (total.count === 0) return undefined
  const rows = await shown.table(tx, filter, { offset: 0, limit: EXCERPT_ROWS }, direction)
  const more = total.count > EXCERPT_ROWS && [' · ', link(shown.path, 'See all', filter)]
  return panel(
    title,
    rows,
    html`<span class="faint">${counted(total.count, shown.noun, shown.plural)}${more}</span>`,
  )
}

/** Filters that a link sets, and the form only keeps. */
const NARROWING = ['party', 'finding', 'subject'] as const

export async function listPage(tx: Transaction, shown: Section, query: Query): Promise<Page> {
  const { path, title, choices = {} } = shown
  const names = ['q', ...Object.keys(choices), ...NARROWING]
  const filter = Object.fromEntries(names.map((name) => [name, query[name]?.trim()]))
  ensure(/^[1-9]\d{0,8}$/.test(query.page ?? '1'), 'malformed', 'a page is a whole number from 1')
  const number = Number(query.page ?? 1)
  const total = await shown.total(tx, filter)
  const last = Math.ceil(total.count / PAGE_ROWS)
  const turn = (to: number, label: string): Html => link(path, label, { ...filter, page: String(to) })
  const isFiltered = Object.values(filter).some(Boolean)

  async function rows(): Promise<Content> {
    if (total.count === 0) {
      const hasAny = isFiltered && (await shown.total(tx, {})).count > 0
      return html`<p class="empty">
        ${hasAny ? ['Nothing matches. ', link(path, 'Show all')] : shown.empty}
      </p>`
    }
    if (number > last)
      return html`<p class="empty">There is no page ${number}. ${turn(last, `The last is page ${last}.`)}</p>`
    const window = { offset: (number - 1) * PAGE_ROWS, limit: PAGE_ROWS }
    const pages = html`<nav class="pages" aria-label="Pages">
      <span>${number > 1 && [turn(1, 'First'), turn(number - 1, '← Previous')]}</span>
      <span class="faint">Page ${number} of ${last.toLocaleString('en-US')}</span>
      <span>${number < last && [turn(number + 1, 'Next →'), turn(last, 'Last')]}</span>
    </nav>`
    return [await shown.table(tx, filter, window), last > 1 && pages]
  }

  const narrowed = await tx.look((view) =>
    NARROWING.map((name) => {
      const value = filter[name]
      if (!value) return undefined
      return html`<span class="chip">
        <input type="hidden" name="${name}" value="${value}" />
        Only ${name === 'party' ? accountLink(value) : subjectLink(view, value)}
        <a href="${pathTo(path, { ...filter, [name]: undefined })}" aria-label="Remove this filter">×</a>
      </span>`
    }),
  )
  const form = html`<form class="filters" action="${pathTo(path)}">
    <input
      type="search"
      name="q"
      value="${filter.q}"
      placeholder="${shown.finds}"
      aria-label="${shown.finds}"
    />
    ${Object.entries(choices).map(([name, labels]) => select(name, labels, filter[name]))}
    <button>Filter</button>
    ${narrowed}
  </form>`
  const body = [form, html`<section class="panel">${await rows()}</section>`]
  return { title, section: path, subtitle: totalIn(shown, total), body }
}

const select = (name: string, labels: Readonly<Record<string, string>>, chosen?: string): Html =>
  html`<select name="${name}" aria-label="${name}">
    <option value="">Any ${name}</option>
    ${Object.entries(labels).map(
      ([value, label]) => html`<option value="${value}" ${value === chosen && 'selected'}>${label}</option>`,
    )}
  </select>`
