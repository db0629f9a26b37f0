// Markup in which every interpolated value is text, unless it is markup already.

export class Html {
  /** Only for markup that this program made. Everything else goes through `html`. */
  constructor(readonly markup: string) {}
}

/** Nothing is printed for false, null or undefined, so `condition && html`…`` works. */
export type Content = Html | string | number | false | null | undefined | readonly Content[]

/** Quote every attribute. A value is safe in text and in an attribute, but is not checked as a URL. */
export const html = (parts: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(parts.reduce((markup, part, index) => markup + render(values[index - 1]) + part))

function render(content: Content): string {
  if (content instanceof Html) return content.markup
  if (content === false || content === null || content === undefined) return ''
  if (typeof content === 'object') return content.map(render).join('')
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** Our own prose, in which backticks mark code. */
export const prose = (text: string): Content =>
  text.split('`').map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part))

/** A table aligns a column of these to the right. */
export class Figure extends Html {}

/** On a narrow screen each row becomes a card, and each cell shows its column's name. */
export function table(header: readonly string[], rows: readonly (readonly Content[])[]): Html {
  const kinds = header.map((_, index) => (rows.some((row) => row[index] instanceof Figure) ? 'right' : ''))
  const cell = (content: Content, index: number): Html =>
    html`<td class="${kinds[index]}" data-column="${header[index]}"><div>${content}</div></td>`
  return html`<table>
    <thead>
      <tr>
        ${header.map((name, index) => html`<th class="${kinds[index]}" scope="col">${name}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map(cell)}
          </tr>`,
      )}
    </tbody>
  </table>`
}

export const link = (href: string, content: Content): Html => html`<a href="${href}">${content}</a>`

export const code = (content: Content): Html => html`<code>${content}</code>`
