// The page of Argon's diagnostics, made from the registry.
import { type Registered, registry } from '../../spec/argon/diagnostics.js'
import { code, page, prose, table } from './markdown.js'

/** By path under spec/generated/. */
export function argonGenerated(): Record<string, string> {
  const rules = Object.entries<Registered>(registry)
  const codes = rules
    .flatMap(([rule, { codes }]) =>
      Object.entries(codes).map(([name, texts]) => [name, ...texts.map(prose), code(rule)]),
    )
    .sort(([a = ''], [b = '']) => a.slice(2).localeCompare(b.slice(2)) || a.localeCompare(b))
  const wiring = rules.map(([rule, { wiring, site, codes }]) => [
    code(rule),
    wiring,
    prose(site),
    Object.keys(codes).join(', '),
  ])
  return {
    'argon-diagnostics.md': page([
      '# Argon diagnostics',
      'Generated from `spec/argon/diagnostics.ts` by `npm run generate`. An `OE` code is an error, and an `OW` code a warning.',
      table(['Code', 'Meaning', 'Remedy', 'Rule'], codes),
      '## Where each rule runs',
      'The build runs the `driver` rules over the compiled program, in this order. An `inline` rule runs where its evidence exists.',
      table(['Rule', 'Wiring', 'Site', 'Codes'], wiring),
    ]),
  }
}
