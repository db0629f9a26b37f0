/** Of the spec site and the console. It follows the reader's choice of light or dark. */
export const STYLESHEET = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f6f8; --text: #1b1f24; --faint: #59636e; --rule: #d5dae0;
  --accent: #0b5cc4; --wash: #e1edfd; --good: #1a7433; --bad: #bb2230;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151a; --panel: #1b2129; --text: #e4e9ef; --faint: #9ba7b4; --rule: #343d48;
    --accent: #74b2ff; --wash: #173254; --good: #62cc7e; --bad: #ff8b8b;
  }
}
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--text); font: 16px/1.5 system-ui, sans-serif }
header, main { padding: 0.75rem max(1rem, 50% - 38rem) }
header, nav { display: flex; flex-wrap: wrap; gap: 0.25rem 1.25rem }
header { border-bottom: 1px solid var(--rule); background: var(--panel) }
main { padding-bottom: 4rem; overflow-wrap: break-word }
main > p, main > ul { max-width: 50rem }
h1 { font-size: 1.7rem; margin: 0.75rem 0 0.5rem }
h2 { font-size: 1.2rem; margin: 2rem 0 0.5rem }
h3 { font-size: 1rem; margin: 1rem 0 0.25rem }
ul, ol { margin: 0.25rem 0; padding-left: 1.25rem }
a { color: var(--accent); text-decoration: none }
a:hover { text-decoration: underline }
nav a[aria-current='page'] { color: var(--text); box-shadow: 0 2px var(--accent) }
code, pre { font: 0.85em/1.5 ui-monospace, monospace }
pre { margin: 0.5rem 0; padding: 0.75rem; background: var(--panel); border-radius: 6px; white-space: pre-wrap }
.panel pre { font-size: 0.75rem }
summary { cursor: pointer; padding: 0.2rem 0 }
mark { color: inherit; background: var(--wash); font-weight: 600 }
.faint { color: var(--faint) }
.figure { white-space: nowrap; font-variant-numeric: tabular-nums }
.good { color: var(--good); font-weight: 600 }
.bad { color: var(--bad); font-weight: 600 }
.panel { padding: 0.25rem 1rem 0.75rem; border: 1px solid var(--rule); border-radius: 8px }

table { width: 100%; border-collapse: collapse; font-size: 0.93rem }
th, td { padding: 0.45rem 1rem 0.45rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top }
th { color: var(--faint); font-weight: 600 }
tr:has(:target) { background: var(--wash) }
td :target { scroll-margin-top: 4rem }

.diagram { margin: 0.5rem 0; overflow-x: auto; text-align: center }
.diagram svg { max-width: 100%; height: auto }
.diagram.wide svg { min-width: 30rem }
.diagram.widest svg { min-width: 42rem }
.diagram text { fill: var(--text); font-family: Helvetica, Arial, 'Liberation Sans', sans-serif }
.diagram .node path { fill: var(--panel); stroke: var(--faint) }
.diagram .node.state path + path, .diagram .node:is(.visited, .current) path + path { fill: none }
.diagram .start ellipse { fill: var(--faint); stroke: var(--faint) }
.diagram .edge { --line: var(--faint); --label: var(--text); --weight: 1 }
.diagram .edge path { stroke: var(--line); stroke-width: var(--weight) }
.diagram .edge polygon { fill: var(--line); stroke: var(--line) }
.diagram .edge text { fill: var(--label) }
.diagram .edge.taken, .diagram .edge:has(a:hover, a:focus-visible) {
  --line: var(--accent); --label: var(--accent); --weight: 2.2;
}
.diagram .node.visited path { stroke: var(--accent) }
.diagram .node.current path { fill: var(--wash); stroke: var(--accent); stroke-width: 2.2 }
.diagram a:hover { text-decoration: none }

.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 28rem), 1fr)); gap: 1rem }
.cards > :has(.widest) { grid-column: 1 / -1 }
.cards h2 { margin-top: 0.75rem }
.cards > *, .beside > * { min-width: 0 }
.beside { display: grid; grid-template-columns: minmax(0, 1fr) 26rem; gap: 1.5rem; align-items: start }

@media (max-width: 72rem) {
  .beside { grid-template-columns: 1fr }
}
@media (max-width: 44rem) {
  .diagram:is(.wide, .widest)::before {
    content: 'Scroll sideways for the whole diagram.'; display: block; position: sticky; left: 0; color: var(--faint);
  }
  thead { display: none }
  table, tbody, tr { display: block }
  tr { padding: 0.5rem 0; border-bottom: 1px solid var(--rule) }
  td { display: grid; grid-template-columns: 5.5rem minmax(0, 1fr); gap: 0.5rem; padding: 0.1rem 0; border: 0 }
  td::before { content: attr(data-column); color: var(--faint) }
}
`
