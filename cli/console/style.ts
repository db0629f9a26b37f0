/** The console's. It follows the reader's choice of light or dark, and prints in light. */
export const STYLESHEET = `
:root {
  color-scheme: light dark;
  --page: #f4f5f7; --panel: #fff; --sunk: #f6f7f9; --text: #1a1f26; --faint: #5b6572; --rule: #dfe3e8;
  --accent: #1659c7; --wash: #e4edfc;
  --good: #17692f; --good-wash: #e0f4e5; --busy: #7d5200; --busy-wash: #fdf0cf; --bad: #b3202e; --bad-wash: #fde8e9;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1318; --panel: #181e26; --sunk: #12171d; --text: #e4e9ef; --faint: #9aa6b4; --rule: #2c3541;
    --accent: #7db5ff; --wash: #1a3150;
    --good: #74d68d; --good-wash: #15311e; --busy: #f0c25e; --busy-wash: #372b0e; --bad: #ff9599; --bad-wash: #3e1a1e;
  }
}
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif }
a { color: var(--accent); text-decoration: none }
a:hover { text-decoration: underline }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px }
h1 { margin: 0; font-size: 1.55rem; line-height: 1.25 }
h2 { margin: 0; font-size: 1.02rem }
h3 { margin: 0.25rem 0; font-size: 0.93rem }
p, ul, ol { margin: 0.5rem 0 }
ul, ol { padding-left: 1.25rem }
code, samp { font: 0.87em/1.5 ui-monospace, 'DejaVu Sans Mono', monospace }
pre {
  margin: 0.5rem 0; padding: 0.6rem 0.75rem; max-height: 22rem; overflow: auto; background: var(--sunk);
  border: 1px solid var(--rule); border-radius: 6px; white-space: pre-wrap; overflow-wrap: anywhere;
}
time, time span, .figure, .id { white-space: nowrap; font-variant-numeric: tabular-nums }
.faint, .aside, footer, .kind, .subtitle, dt, th, figcaption { color: var(--faint) }
.aside { display: block; font-size: 0.87em }
.late { color: var(--bad) }
.whole, .written, .notice { overflow-wrap: anywhere }
.written { white-space: pre-wrap; unicode-bidi: plaintext }
.name { display: inline-block; max-width: min(100%, 13rem); overflow: hidden; text-overflow: ellipsis; white-space: nowrap; vertical-align: bottom }
.skip:not(:focus) { position: absolute; left: -100vw }

.side { display: flex; flex-wrap: wrap; align-items: center; gap: 0.6rem 1rem; padding: 0.75rem 1rem; background: var(--panel); border-bottom: 1px solid var(--rule) }
.brand { min-width: 0; color: var(--text); font-size: 1.25rem; font-weight: 700; line-height: 1.2 }
.brand span { display: block; color: var(--faint); font-size: 0.78rem; font-weight: 400; overflow-wrap: anywhere }
.side form { flex: 1 1 10rem }
.side input { width: 100% }
.side nav { display: flex; flex-wrap: wrap; gap: 0.1rem; width: 100% }
.side nav span { display: none }
.side nav a { padding: 0.3rem 0.6rem; border-radius: 6px; color: var(--text) }
.side nav a:hover { background: var(--sunk); text-decoration: none }
.side nav a[aria-current='page'] { background: var(--wash); color: var(--accent); font-weight: 600 }
main { min-width: 0; max-width: 84rem; padding: 1.25rem 1rem 2rem }
main > *, .confirm > * { margin: 0 0 1rem }
footer { margin-top: 2rem; font-size: 0.85rem }
.top, .notice, .panel > header { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0.4rem 1rem }
.top > :first-child, .notice > :first-child { flex: 1 1 18rem; min-width: 0 }
.kind { margin: 0; font-size: 0.78rem; font-weight: 600; letter-spacing: 0.05em; text-transform: uppercase }
.subtitle { margin: 0.3rem 0 0 }

.panel, .tiles a { min-width: 0; padding: 0.85rem 1rem; background: var(--panel); border: 1px solid var(--rule); border-radius: 10px }
.panel > header { margin-bottom: 0.4rem }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 24rem), 1fr)); gap: 1rem }
.columns > * { min-width: 0 }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); gap: 1rem }
.tiles a { color: var(--faint) }
.tiles a:hover { border-color: var(--accent); text-decoration: none }
.tiles strong { display: block; color: var(--text); font-size: 1.3rem }
.tiles .figure { white-space: normal }
.empty { margin: 1.5rem 0; color: var(--faint); text-align: center }
.good { --tone: var(--good); --tint: var(--good-wash) }
.busy { --tone: var(--busy); --tint: var(--busy-wash) }
.bad { --tone: var(--bad); --tint: var(--bad-wash) }
.quiet { --tone: var(--faint); --tint: var(--page) }
.badge { display: inline-block; padding: 0.05rem 0.55rem; border-radius: 1rem; background: var(--tint); color: var(--tone); font-size: 0.82rem; font-weight: 600; white-space: nowrap }
.notice { padding: 0.75rem 1rem; background: var(--tint); border-left: 4px solid var(--tone); border-radius: 6px }
dl { margin: 0 }
dl > div { display: grid; grid-template-columns: 8.5rem minmax(0, 1fr); gap: 0.75rem; padding: 0.2rem 0 }
dd { margin: 0 }
blockquote { margin: 0.5rem 0; padding: 0.1rem 1rem; border-left: 3px solid var(--rule) }
blockquote .written { display: block }
.verdict + .verdict, details { border-top: 1px solid var(--rule) }
summary { padding: 0.5rem 0; cursor: pointer }
.plain { margin: 0; padding: 0; list-style: none }
.plain li, .steps li { margin: 0.2rem 0 }

input, select, button, .button { padding: 0.35rem 0.7rem; max-width: 100%; background: var(--panel); color: var(--text); border: 1px solid color-mix(in srgb, var(--faint) 50%, transparent); border-radius: 6px; font: inherit }
button, .button { display: inline-block; font-weight: 600; white-space: nowrap; cursor: pointer }
button:hover, .button:hover { border-color: var(--accent); text-decoration: none }
button.final { background: var(--accent); border-color: var(--accent); color: var(--panel) }
.buttons, .filters { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem }
.filters input { flex: 0 1 18rem; min-width: 0 }
.chip { padding: 0.25rem 0.75rem; background: var(--wash); border-radius: 1rem }
.confirm { max-width: 46rem }
.confirm label, .confirm label input { display: block; width: 100% }
.pages { display: flex; justify-content: space-between; gap: 0.5rem; padding-top: 0.75rem; border-top: 1px solid var(--rule) }
.pages span { display: flex; flex-wrap: wrap; gap: 0 1rem }

table { width: 100%; border-collapse: collapse; font-size: 0.93rem }
th, td { padding: 0.45rem 1rem 0.45rem 0; text-align: left; vertical-align: baseline }
:is(th, td):last-child { padding-right: 0 }
th { font-size: 0.82rem; font-weight: 600; white-space: nowrap }
td { border-top: 1px solid var(--rule) }
td .name { max-width: 12.5rem }
table:not(:has(.title, .prose)) time { white-space: normal }
.panel:has(> table) { overflow-x: auto }
.right:not(:last-child) { padding-right: 1.5rem }
.right, td:has(.button) { text-align: right }
td .title, .plea, .prose { display: block; min-width: 9rem; overflow-wrap: anywhere }
.plea { color: var(--faint) }
td .title, .plea { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden }

.chart { margin: 0 }
.chart p, .chart figcaption { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 1rem }
.chart svg { display: block; width: 100%; height: 5rem }
.chart svg.challenge { height: 2.25rem }
.chart figcaption { margin-top: 0.25rem; font-size: 0.82rem }
rect.sale { fill: var(--accent) }
rect.challenge { fill: var(--bad) }
rect.none { fill: var(--rule) }

.diagram { margin: 0.5rem 0; overflow-x: auto; text-align: center }
.diagram svg { max-width: 100%; height: auto }
.diagram text { fill: var(--text); font-family: Helvetica, Arial, 'Liberation Sans', sans-serif }
.diagram .node path { fill: var(--sunk); stroke: var(--faint) }
.diagram .start ellipse { fill: var(--faint); stroke: var(--faint) }
.diagram .edge path { stroke: var(--faint) }
.diagram .edge polygon { fill: var(--faint); stroke: var(--faint) }
.diagram .edge.taken path { stroke: var(--accent); stroke-width: 2.2 }
.diagram .edge.taken polygon { fill: var(--accent); stroke: var(--accent) }
.diagram .edge.taken text { fill: var(--accent) }
.diagram .node.visited path { stroke: var(--accent) }
.diagram .node.current path { fill: var(--wash); stroke: var(--accent); stroke-width: 2.2 }
.diagram .node.node.node path + path { fill: none }

@media screen and (min-width: 76rem) {
  body { display: grid; grid-template-columns: 13rem minmax(0, 1fr); background: linear-gradient(to right, var(--panel) 13rem, var(--page) 0) }
  .side { position: sticky; top: 0; flex-flow: column; align-items: stretch; height: 100vh; overflow-y: auto; padding-top: 1.25rem; border: 0 }
  .side form { flex: none }
  .side nav { flex-flow: column }
  .side nav a { padding-block: 0.2rem }
  .side nav span { display: block; margin: 0.8rem 0.6rem 0.1rem; color: var(--faint); font-size: 0.72rem; font-weight: 600; letter-spacing: 0.05em; text-transform: uppercase }
  main { padding: 1.5rem 2rem 2rem }
}
@media screen and (max-width: 60rem) {
  thead, td:has(> div:empty) { display: none }
  table, tbody, tr { display: block }
  tr { padding: 0.6rem 0 }
  tr + tr { border-top: 1px solid var(--rule) }
  td, td.right.right, td:has(.button), dl > div { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); gap: 0.5rem; padding: 0.1rem 0; border: 0; text-align: left }
  td::before { content: attr(data-column); color: var(--faint) }
  td:first-child, td:has(.button) { display: block }
  td:first-child::before, td:has(.button)::before { content: none }
  td .name { max-width: 100% }
  .diagram svg { max-width: none }
}
@page { margin: 16mm }
@media print {
  body { background: none; font-size: 9.5pt; print-color-adjust: exact }
  .side, .skip, .buttons, .button, .filters, .pages a { display: none }
  main { padding: 0 }
  a { color: inherit }
  pre { max-height: none; font-size: 7.5pt; line-height: 1.2 }
  samp { line-height: inherit }
  .panel:has(> table) { overflow: visible }
  table { font-size: 8pt }
  th, td { padding-right: 0.5rem }
  td .title, .plea, .prose { display: block; min-width: 6rem }
  td .name { max-width: 9.5rem; white-space: normal; overflow-wrap: anywhere }
  .columns { grid-template-columns: 1fr 1fr }
  dl > div { grid-template-columns: 6rem minmax(0, 1fr) }
  .round::details-content { content-visibility: visible }
  .panel { box-decoration-break: clone }
  .panel > header, summary, h3 { break-after: avoid }
  tr, .trail, .chart, .notice, .verdict, blockquote, .columns > .panel { break-inside: avoid }
}
`
