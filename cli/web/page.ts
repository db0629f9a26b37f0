// The shell of every page. No page has a script or an inline style.
import { type Content, html } from './html.js'

/** Each page repeats it in a `meta`. A server also sends it as a header, adding `frame-ancestors 'none'`. */
export const CONTENT_SECURITY_POLICY =
  "default-src 'none'; style-src 'self'; base-uri 'none'; form-action 'self'"

export interface Shell {
  /** What the whole site is called. */
  readonly site: string
  /** Where `STYLESHEET` is served. */
  readonly stylesheet: string
  /** Each label's address. The first is the home page. */
  readonly navigation: Readonly<Record<string, string>>
}

/** A whole document. The navigation marks the label that equals `section`. */
export function page(shell: Shell, title: string, body: Content, section = title): string {
  const links = Object.entries(shell.navigation).map(
    ([label, href]) =>
      html`<a href="${href}" aria-current="${label === section ? 'page' : 'false'}">${label}</a>`,
  )
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}" />
        <title>${title} · ${shell.site}</title>
        <link rel="stylesheet" href="${shell.stylesheet}" />
      </head>
      <body>
        <header>
          <strong>${shell.site}</strong>
          <nav>${links}</nav>
        </header>
        <main>
          <h1>${title}</h1>
          ${body}
        </main>
      </body>
    </html>`.markup
}
