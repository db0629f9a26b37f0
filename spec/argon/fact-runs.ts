// A file may hold millions of facts. Of those in one module that differ only in their constants, only the first is
// kept as syntax. The rest are handed over as rows.
import type { Declaration, FactRow } from './syntax.js'
import type { Tokens } from './tokens.js'
import { ALWAYS, individual, type Value } from './values.js'

type Fact = Declaration<'fact'>

export interface KeepFact {
  /** Undefined for a fact that is at fault. */
  rowOf(fact: Fact): FactRow | undefined
  keep(first: Fact, row: FactRow): void
}

/** A name, a whole number, or a string with no comma and nothing to escape. */
const CONSTANT = /(?!not\b)[A-Za-z]\w*|0|[1-9]\d{0,14}|"[ !#-+\--[\]-~]*"/.source
/** The form in which programs write facts out. Reading it in one match takes a fraction of the time. */
const PLAIN_FACT = new RegExp(`fact (\\w+)\\(((?:${CONSTANT})(?:, (?:${CONSTANT})){0,29})\\);`, 'y')

const valueOf = (text: string): Value =>
  text.charAt(0) < 'A' || text === 'true' || text === 'false' ? text : individual(text)

export class FactRuns {
  private readonly firsts = new Map<string, Fact>()

  constructor(private readonly keeper: KeepFact) {}

  /** Returns whether the fact was kept as a row of an earlier one. */
  join(fact: Fact): boolean {
    const { name, args } = fact.call
    // The second argument of `iof` is no constant.
    if (name === 'iof') return false
    const key = fact.refutes ? `not ${name}` : name
    const first = this.firsts.get(key)
    if (!first) this.firsts.set(key, fact)
    const row = first?.call.args.length === args.length && this.keeper.rowOf(fact)
    if (row) this.keeper.keep(first, row)
    return Boolean(row)
  }

  /** Takes the next item, if it is a plain fact that joins an earlier one. */
  takePlainFact(tokens: Tokens): boolean {
    const match = tokens.peek(PLAIN_FACT)
    const first = match && this.firsts.get(match[1] ?? '')
    const tuple = match?.[2]?.split(', ').map(valueOf)
    if (!match || !tuple || first?.call.args.length !== tuple.length) return false
    const at = tokens.at + 'fact '.length
    tokens.takeText(match[0])
    this.keeper.keep(first, { tuple, window: ALWAYS, at, end: tokens.end - ';'.length })
    return true
  }
}
