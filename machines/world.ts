// What the laws judge: a plain snapshot of a venue, whether a real store's or one state of the model.

/** A lifecycle's row. Times are Unix seconds, and amounts are minor units. */
export interface Row {
  readonly id: string
  readonly state: string
  readonly madeAt: number
  /** When it entered its state. */
  readonly since: number
}

export interface Transfer {
  readonly id: string
  /** The purchase, listing, challenge or head that it is about. */
  readonly subject: string
  readonly kind: string
  readonly from: string
  readonly to: string
  readonly units: number
}

/** One step that a row took. A new row's is `CREATE`, from null. */
export interface Step {
  readonly machine: string
  readonly subject: string
  readonly event: string
  readonly from: string | null
  readonly to: string
  readonly at: number
}

/**
 * A listing's allocation, admission and retraction have its finding's id. A hold has its purchase's, a bond
 * its challenge's, and a quarantine its head's. An optional member is one that a store may not show.
 */
export interface Rows {
  accounts: { readonly id: string; readonly units: number }
  transfers: Transfer
  allocations: Row & {
    seller: string
    locked: number
    maximumExposure: number
    /** The last second at which any of its buyers may file. */
    filingDeadline: number
  }
  admissions: Row & { refundable: boolean; paidUntil: number }
  retractions: Row & { voluntary: boolean; inSignedEpoch?: boolean }
  blocks: Row & { finding: string }
  reservations: Row & {
    finding: string
    buyer: string
    payer: string
    price: number
    expiresAt: number
    slot: number | null
    /** A matching delivery is on record. */
    delivered: boolean
    /** It is paid through an escrow of the same id, and has no hold. */
    escrowed?: boolean
  }
  holds: Row
  escrows: Row & {
    units: number
    deadline: number
    /** In a venue's row: the service that holds the money. */
    service?: string
    /** In a service's row: its two accounts. */
    parties?: { depositor: string; beneficiary: string }
    /** In a service's row, where the venue's is in view too: the id of that. */
    purchase?: string
  }
  remittances: Row & { units: number; inbound: boolean }
  challenges: Row & {
    finding: string
    /** Null for an audit. */
    challenger: string | null
    retries: number
    retryDeadline: number | null
    /** The head that it opened or joined. */
    head: string | null
    foreignOutcome?: boolean
  }
  bonds: Row & { owner: string; units: number; expiresAt: number }
  liabilities: Row & {
    finding: string
    penalty: number
    challenge: string | null
    cutoff: number | null
    claimDeadline: number | null
    appealWindow: number | null
    appealDeadline: number | null
    outcomeRevoked?: boolean
  }
  appeals: Row & { head: string; bySeller: boolean }
  effects: Row & {
    /** A challenge or a head. */
    subject: string
    purpose: string
    attempted: boolean
    anchored: boolean
    voidedAt: number | null
  }
  quarantines: Row & { railDiffers?: boolean }
  verdicts: Row & { definite: boolean; possible: boolean; blocking: boolean }
}

export type Table = keyof Rows
export type World = { readonly [Name in Table]: readonly Rows[Name][] }

export const EMPTY_WORLD: World = {
  accounts: [],
  transfers: [],
  allocations: [],
  admissions: [],
  retractions: [],
  blocks: [],
  reservations: [],
  holds: [],
  escrows: [],
  remittances: [],
  challenges: [],
  bonds: [],
  liabilities: [],
  appeals: [],
  effects: [],
  quarantines: [],
  verdicts: [],
}

/** So few rows are quicker to scan than to index. */
const FEW = 32
const indexes = new WeakMap<object, Map<PropertyKey, Map<unknown, unknown[]>>>()

/** The rows with this value in a column. The index is kept, so that a law is linear in the world's size. */
export function where<R>(rows: readonly R[], column: keyof R, value: unknown): readonly R[] {
  if (rows.length <= FEW) return rows.filter((row) => row[column] === value)
  const columns = indexes.get(rows) ?? new Map<PropertyKey, Map<unknown, unknown[]>>()
  const index = columns.get(column) ?? groupBy(rows, (row) => row[column])
  indexes.set(rows, columns.set(column, index))
  return (index.get(value) ?? []) as R[]
}

export function groupBy<R, Key>(rows: readonly R[], keyOf: (row: R) => Key): Map<Key, R[]> {
  const groups = new Map<Key, R[]>()
  for (const row of rows) {
    const key = keyOf(row)
    if (!groups.get(key)?.push(row)) groups.set(key, [row])
  }
  return groups
}

export const one = <R extends { id: string }>(rows: readonly R[], id: string | null): R | undefined =>
  where(rows, 'id', id)[0]

export const isIn = (row: { state: string } | undefined, ...states: string[]): boolean =>
  row !== undefined && states.includes(row.state)

export const total = (amounts: readonly { units: number }[]): number =>
  amounts.reduce((sum, { units }) => sum + units, 0)

export const prices = (purchases: readonly { price: number }[]): number =>
  purchases.reduce((sum, { price }) => sum + price, 0)

export const balance = (world: World, account: string): number => one(world.accounts, account)?.units ?? 0

export const transfersOf = (world: World, subject: string, ...kinds: string[]): Transfer[] =>
  where(world.transfers, 'subject', subject).filter(({ kind }) => kinds.includes(kind))

/** How much has moved for one subject, in transfers of these kinds. */
export const moved = (world: World, subject: string, ...kinds: string[]): number =>
  total(transfersOf(world, subject, ...kinds))

export const effectOf = (world: World, subject: string, purpose: string): Rows['effects'] | undefined =>
  where(world.effects, 'subject', subject).find((effect) => effect.purpose === purpose)

/** A listing's purchases in these states. */
export const purchases = (world: World, finding: string, ...states: string[]): Rows['reservations'][] =>
  where(world.reservations, 'finding', finding).filter((purchase) => isIn(purchase, ...states))

export const unreversedHeads = (world: World, finding: string): Rows['liabilities'][] =>
  where(world.liabilities, 'finding', finding).filter((head) => head.state !== 'reversed_before_impairment')

/** The transfers of every slash of a listing. */
export const payoutsOf = (world: World, finding: string): Transfer[] =>
  where(world.liabilities, 'finding', finding).flatMap((head) => transfersOf(world, head.id, 'impairment'))

export const isLiveChallenge = (challenge: Row | undefined): boolean =>
  isIn(challenge, 'submitted', 'evaluating', 'indeterminate_retryable')
