// Builds Argon packages from a few lines of source, and shows answers as short strings.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { build, type Outcome, type Point, renderDiagnostic, Session } from '../../core/argon/index.js'

export const TODAY = '2026-01-01'

export const packageOf = (source: string, manifest = ''): Record<string, string> => ({
  'ox.toml': `[package]\nname = "t"\nversion = "1"\nprelude = ["std::core::{type, rel}"]\n${manifest}`,
  'root.ar': source,
})

export function directoryOf(files: Record<string, string | Buffer>, directory: string): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true })
    writeFileSync(join(directory, name), content)
  }
  return directory
}

export function right<A>(outcome: Outcome<A>): A {
  if (outcome._tag === 'Left') throw new Error(outcome.left.map(renderDiagnostic).join('\n'))
  return outcome.right
}

export const codesOf = (outcome: Outcome<unknown>): string[] =>
  outcome._tag === 'Left' ? outcome.left.map(({ code }) => code) : []

export const sessionOf = (source: string, manifest = '') =>
  new Session(right(build(packageOf(source, manifest))), { today: TODAY })

/** Each row as `a,b`, with `?` in front if it is `Can`. */
export const rows = (session: Pick<Session, 'derive'>, name: string, point?: Point): string[] =>
  [...right(session.derive(name, point)).rows].map(
    ({ tuple, truth }) => (truth === 'Can' ? '?' : '') + tuple.join(),
  )

/** What the gate did with a write: `admitted` or `refused`, and then each verdict's code, with `?` if inconclusive. */
export function gate(session: Session, mutation: string, args = {}): string {
  const { admitted, verdicts } = right(session.mutate(mutation, args))
  const codes = verdicts.map(({ code, verdict }) => code + (verdict === 'inconclusive' ? '?' : ''))
  return [admitted ? 'admitted' : 'refused', ...codes].join(' ')
}

export const diagnostic = (severity = 'Error', code = 'T::1', message = '"no"') =>
  `=> Diagnostic { severity: Severity::${severity}, code: "${code}", message: ${message} };`

/** Leaves `torn(x)` Can for each `x` in `contested`. */
export const STANDOFF = 'rel contested(x); derive torn(x) :- contested(x), not torn(x);'
