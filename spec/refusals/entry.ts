/** What the catalogue says about one refusal code. */
export interface Entry {
  /** The stage that owns the requirement. */
  readonly stage: string
  /** The HTTP status that carries it. */
  readonly status: number
  /** Whether the identical request can succeed later. */
  readonly retry: boolean
  /** What the stage requires. */
  readonly requires: string
  readonly remedy: string
}

type Row = readonly [status: number, requires: string, remedy: string]

/** The statuses that mean "repeat the identical request". */
const TRANSIENT = [408, 429, 503]

/** Declares the refusals of one stage, each as `[status, requirement, remedy]`. */
export function stage<Code extends string>(name: string, rows: Record<Code, Row>): Record<Code, Entry> {
  const entries = Object.entries<Row>(rows).map(([code, [status, requires, remedy]]) => [
    code,
    { stage: name, status, retry: TRANSIENT.includes(status), requires, remedy },
  ])
  return Object.fromEntries(entries) as Record<Code, Entry>
}
