// Places problems in their files, and renders them.
import * as E from 'fp-ts/lib/Either.js'
import { type Code, Problem, remedyOf, type Span } from '../../spec/argon/diagnostics.js'
import { MAX_ARGON_DIAGNOSTICS } from '../../spec/limits/argon.js'

export interface Location {
  readonly file: string
  readonly line: number
  readonly column: number
  /** The source line, cut to the part near the column, and a line of marks to print beneath it. */
  readonly excerpt: string
  readonly marks: string
}

export interface Diagnostic extends Partial<Location> {
  readonly code: string
  readonly severity: 'error' | 'warning'
  readonly message: string
}

/** What every Argon entry point answers: a value, or the diagnostics that say why there is none. */
export type Outcome<A> = E.Either<readonly Diagnostic[], A>

/** An error that has no place in the source. */
export const failed = (code: Code, message: string): Outcome<never> =>
  E.left([{ code, severity: 'error', message }])

export const isError = ({ severity }: Diagnostic): boolean => severity === 'error'

/** As many as one build reports, in their order. Warnings never crowd out an error. */
export function reported(all: readonly Diagnostic[]): Diagnostic[] {
  const errorsFirst = all.toSorted((a, b) => Number(isError(b)) - Number(isError(a)))
  const kept = errorsFirst.slice(0, MAX_ARGON_DIAGNOSTICS)
  return all.filter((each) => kept.includes(each))
}

const EXCERPT_REACH = 100

/** The files of a package, laid end to end. */
export class Sources {
  readonly files: { name: string; text: string; offset: number }[] = []
  private size = 0

  /** Returns the offset of the file's first character. */
  add(name: string, text: string): number {
    const offset = this.size
    this.files.push({ name, text, offset })
    this.size += text.length + 1
    return offset
  }

  /** A span's text, on one line. */
  quote({ at, end }: Span): string {
    const { text, offset } = this.fileAt(at)
    const quoted = text
      .slice(at - offset, Math.min(end, at + 4 * EXCERPT_REACH) - offset)
      .replace(/\s+/g, ' ')
    return quoted.length > EXCERPT_REACH ? `${quoted.slice(0, EXCERPT_REACH)}…` : quoted
  }

  locate({ at, end }: Span): Location {
    const { name, text, offset } = this.fileAt(at)
    const start = at - offset
    let line = 1
    let lineStart = 0
    for (let next; (next = text.indexOf('\n', lineStart) + 1) > 0 && next <= start; line++) lineStart = next
    const before = text.slice(Math.max(lineStart, start - EXCERPT_REACH), start)
    const [rest = ''] = text.slice(start, start + EXCERPT_REACH).split(/[\r\n]/)
    const marks = before.replace(/[^\t]/g, ' ') + '^'.repeat(Math.max(1, Math.min(end - at, rest.length)))
    return { file: name, line, column: start - lineStart + 1, excerpt: before + rest, marks }
  }

  diagnose({ code, message, span }: { code: string; message: string; span?: Span }): Diagnostic {
    const severity = code.startsWith('OW') ? 'warning' : 'error'
    return { code, severity, message, ...(span && this.locate(span)) }
  }

  /** Runs steps that may `fail`, and answers their problem as a diagnostic. */
  guarded<A>(steps: () => A): Outcome<A> {
    try {
      return E.right(steps())
    } catch (error) {
      return E.left([this.diagnose(problemOf(error))])
    }
  }

  private fileAt(at: number): { name: string; text: string; offset: number } {
    return this.files.findLast(({ offset }) => offset <= at) ?? { name: '', text: '', offset: 0 }
  }
}

/** A bug is thrown on. Each limit is checked alone, so a program can still exhaust the stack by combining them. */
export function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error
  if (error instanceof RangeError) return new Problem('OE9012', `the program is too large: ${error.message}`)
  throw error
}

export function render({ code, severity, message, file, line, column, excerpt, marks }: Diagnostic): string {
  const gutter = ' '.repeat(String(line ?? '').length)
  const remedy = remedyOf(code)
  return [
    severity === 'error' ? `  × ${code}: ${message}` : `  ⚠ warning: ${code}: ${message}`,
    ...(file
      ? [`  ${gutter} ┌ ${file}:${line}:${column}`, `  ${line} │ ${excerpt}`, `  ${gutter} │ ${marks}`]
      : []),
    ...(remedy ? [`  help: ${remedy}`] : []),
  ].join('\n')
}

export const renderAll = (diagnostics: readonly Diagnostic[]): string => diagnostics.map(render).join('\n\n')

export const quoted = (names: Iterable<string>): string =>
  [...new Set(names)]
    .sort()
    .map((name) => `\`${name}\``)
    .join(', ')
