// The pieces that the console's pages are made of.
import { stripVTControlCharacters } from 'node:util'
import { duration, escaped, money, short, time } from '../output.js'
import { type Content, Figure, type Html, html } from '../web/html.js'

export const CONSOLE = '/console'

export type Query = Readonly<Record<string, string | undefined>>

export function pathTo(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value ? [[name, value]] : [],
  )
  return `${CONSOLE}/${path}${given.length > 0 ? `?${new URLSearchParams(given).toString()}` : ''}`
}

export const link = (path: string, content: Content, query?: Query): Html =>
  html`<a href="${pathTo(path, query)}">${content}</a>`

export const button = (path: string, label: string): Html =>
  html`<a class="button" href="${pathTo(path)}">${label}</a>`

const legible = (text: string): string => escaped(text.replaceAll('\r\n', '\n'))

/** What a user wrote. It keeps its line breaks and its own direction, and cannot reorder what is around it. */
export const written = (text: string): Html => html`<bdi class="written">${legible(text)}</bdi>`

/** What a program printed. */
export const output = (text: string): Html =>
  html`<pre tabindex="0"><samp>${legible(stripVTControlCharacters(text))}</samp></pre>`

export const id = (text: string): Html => html`<code class="id" title="${text}">${short(text)}</code>`

export const wholeId = (text: string): Html => html`<code class="whole">${text}</code>`

export const faint = (content: Content): Html => html`<span class="faint">${content}</span>`

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`

export const figure = (text: string): Html => new Figure(html`<span class="figure">${text}</span>`.markup)

export const amount = (units: number): Html => figure(money(units).replace(/\B(?=(\d{3})+\.)/g, ','))

/** Every time in the console is in UTC, as each page's foot says. */
export function when(at: number | null | undefined): Content {
  if (!at) return faint('none')
  const [date, clock] = time(at).split(' ')
  return html`<time><span>${date}</span> ${clock}</time>`
}

/** In its two largest units. */
export function fromNow(at: number, now: number): string {
  const length = duration(Math.abs(at - now))
    .split(' ', 4)
    .join(' ')
  return at > now ? `in ${length}` : `${length} ago`
}

export const deadline = (at: number | null | undefined, now: number): Content =>
  at
    ? html`${when(at)} <span class="aside ${at < now ? 'late' : ''}">${fromNow(at, now)}</span>`
    : faint('none')

export type Tone = 'good' | 'busy' | 'bad' | 'quiet'

export const badge = (label: string, tone: Tone): Html => html`<span class="badge ${tone}">${label}</span>`

/** Labelled values. One that is absent has no line. */
export const facts = (values: Readonly<Record<string, Content>>): Html =>
  html`<dl>
    ${Object.entries(values).map(
      ([label, value]) =>
        (value || value === 0) &&
        html`<div>
          <dt>${label}</dt>
          <dd>${value}</dd>
        </div>`,
    )}
  </dl>`

export const panel = (title: Content, body: Content, beside?: Content): Html =>
  html`<section class="panel">
    <header>
      <h2>${title}</h2>
      ${beside}
    </header>
    ${body}
  </section>`

export const columns = (...panels: Content[]): Html => html`<div class="columns">${panels}</div>`

export const notice = (tone: Tone, body: Content, buttons?: Content): Html =>
  html`<div class="notice ${tone}">
    <div>${body}</div>
    ${buttons && html`<div class="buttons">${buttons}</div>`}
  </div>`

export const commands = (lines: readonly string[]): Html =>
  output(lines.map((line) => `$ ${line}`).join('\n'))
