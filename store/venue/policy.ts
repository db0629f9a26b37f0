// What a policy sees of a venue. To show it another concept or field, add an entry to POLICY_CONCEPTS and run
// `npm run generate`: the module `std::venue`, its page and the loading of rows all follow from the entry.
import { type AliasableExpression, type Kysely, sql } from 'kysely'
import type { Principal } from '../../machines/decisions/authority.js'
import { ENDED, LIVE, statesIn } from '../../machines/framework/chart.js'
import type { RowQuery, VenueCell, VenueField, VenueRow } from '../../spec/argon/venue.js'
import { type FixClaim, FixStatement } from '../../spec/artifacts/statement.js'
import type { Transaction } from '../engine/transaction.js'
import { stored } from './documents.js'
import { challenges, type Database, reservations } from './tables/index.js'

type Selected = Readonly<Record<string, string | number | null>>

interface Field extends VenueField {
  /** For a field that is not simply the column of its name: the columns that it needs, and its value. */
  readonly from?: readonly [columns: readonly string[], value: (row: Selected) => VenueCell]
}

interface Concept {
  readonly members: string
  readonly fields: Readonly<Record<string, Field>>
  /** Selects every member, with its name as `id`. Dates are Unix seconds. */
  rows(db: Kysely<Database>): AliasableExpression<object>
}

const principalsIn = (role: Principal['role']): Concept => ({
  members: `Each ${role}, revoked or not`,
  fields: {
    joined: {
      type: 'Bool',
      note: 'It joined by itself, and could join again under another name',
      from: [['joined'], ({ joined }) => joined === 1],
    },
  },
  rows: (db) =>
    db
      .selectFrom('principals')
      .select(['principal_id as id', 'joined'])
      .where((row) => row('role', '=', role).or('selling_key', 'is not', null)),
})

const fromStatement = (value: (claim: FixClaim) => VenueCell): Pick<Field, 'from' | 'inDocument'> => ({
  inDocument: true,
  from: [
    ['statement'],
    ({ id, statement }) =>
      statement
        ? value(stored(FixStatement.envelope, String(statement), `the fix statement of ${id}`).body)
        : null,
  ],
})

export const POLICY_CONCEPTS: Readonly<Record<string, Concept>> = {
  Seller: principalsIn('seller'),
  Buyer: principalsIn('buyer'),
  Finding: {
    members: 'Each admitted finding, and the one that is being admitted',
    fields: {
      seller: { type: 'Seller', indexed: true },
      topic: { type: 'String', indexed: true },
      price: { type: 'Nat', note: 'In minor units' },
      admitted: { type: 'Date' },
      evidence: {
        type: 'String',
        note: '`per_test` or `exit_status`. Absent for a finding with no signed statement of a fix',
        ...fromStatement(({ evidence }) => evidence),
      },
      sensitive_file: {
        type: 'String',
        several: true,
        note: 'The path of each sensitive file that the fix changes. A condition holds if it holds of one',
        ...fromStatement(({ files }) => files.filter(({ sensitive }) => sensitive).map(({ path }) => path)),
      },
    },
    rows: (db) =>
      db
        .selectFrom('admissions')
        .innerJoin('findings', 'findings.finding_id', 'admissions.finding_id')
        .select(['admissions.finding_id as id', 'seller', 'topic'])
        .select(['price_units as price', 'created_at as admitted'])
        .select(({ selectFrom }) =>
          selectFrom('documents')
            .select('body')
            .whereRef('subject', '=', 'admissions.finding_id')
            .where('kind', '=', 'fix statement')
            .as('statement'),
        ),
  },
  Purchase: {
    members: 'Each purchase that is under way or paid, and the one that is being made',
    fields: {
      buyer: { type: 'Buyer', indexed: true },
      finding: { type: 'Finding', indexed: true },
      price: { type: 'Nat', note: 'In minor units' },
      purchased: { type: 'Date' },
    },
    rows: (db) =>
      db
        .selectFrom('reservations')
        .select(['reservation_id as id', 'buyer', 'finding_id as finding'])
        .select(['price_units as price', 'created_at as purchased'])
        // The `||` keeps SQLite from choosing the index on `state`, which would visit every paid purchase.
        .where(sql`state || ''`, 'in', statesIn(reservations.chart, LIVE)),
  },
  Trial: {
    members: 'Each trial that the venue has not voided',
    fields: {
      buyer: { type: 'Buyer', indexed: true },
      finding: { type: 'Finding', indexed: true },
      started: { type: 'Date' },
      passed: {
        type: 'Bool',
        mutable: true,
        note: 'Absent until its buyer is told how it ended',
        from: [
          ['state'],
          ({ state }: Readonly<Record<string, unknown>>): boolean | null =>
            state === 'running' || state === 'concealed' ? null : state !== 'failed',
        ],
      },
    },
    rows: (db) =>
      db
        .selectFrom('trials')
        .select(['trial_id as id', 'buyer', 'finding_id as finding', 'created_at as started', 'state'])
        .where('state', '<>', 'voided'),
  },
  Bounty: {
    members: 'Each bounty that was not refused, and the one that is being posted',
    fields: {
      poster: { type: 'Buyer' },
      reward: { type: 'Nat', note: 'In minor units' },
      posted: { type: 'Date' },
    },
    rows: (db) =>
      db
        .selectFrom('bounties')
        .select(['bounty_id as id', 'poster', 'reward_units as reward', 'created_at as posted'])
        .where('state', '<>', 'refused'),
  },
  Award: {
    members: "Each bounty's award, and the one that is being made",
    fields: {
      bounty: { type: 'Bounty', indexed: true },
      seller: { type: 'Seller' },
      awarded: { type: 'Date' },
    },
    rows: (db) =>
      db
        .selectFrom('submissions')
        .select(['submission_id as id', 'bounty_id as bounty', 'seller', 'updated_at as awarded'])
        .where('state', '=', 'won'),
  },
  Challenge: {
    members: 'Each challenge',
    fields: {
      finding: { type: 'Finding', indexed: true },
      filed: { type: 'Date' },
      upheld: {
        type: 'Bool',
        mutable: true,
        note: 'Absent while it is live, and false once it has ended otherwise or been reversed',
        from: [['state', 'liability'], upheld],
      },
    },
    rows: (db) =>
      db
        .selectFrom('challenges as filed')
        .leftJoin('liabilities', 'liabilities.liability_key', 'filed.liability_key')
        .select(['challenge_id as id', 'filed.finding_id as finding', 'filed.created_at as filed'])
        .select(['filed.state as state', 'liabilities.state as liability']),
  },
}

function upheld({ state, liability }: Selected): boolean | null {
  if (state === 'upheld') return liability !== 'reversed_before_impairment'
  return statesIn(challenges.chart, ENDED).some((ended) => ended === state) ? false : null
}

/** The members of a concept that a policy asks for, with only the fields that it reads. */
export async function policyRows(tx: Transaction, query: RowQuery): Promise<VenueRow[]> {
  const { concept: name, fields, by, newestBy, limit } = query
  const concept = POLICY_CONCEPTS[name]
  if (!concept) throw new Error(`a policy has no concept ${name}`)
  const sourceOf = (field: string): Field['from'] => concept.fields[field]?.from
  const columns = new Set(['id', ...fields.flatMap((field) => sourceOf(field)?.[0] ?? field)])
  const rows = await tx.query((db: Kysely<Database>) =>
    db
      .selectFrom(concept.rows(db).as('member'))
      .select([...columns].map((column) => sql.ref<Selected[string]>(column).as(column)))
      .$if(by !== undefined, (all) => all.where(sql.ref(by?.field ?? ''), 'in', by?.values))
      .$if(newestBy !== undefined, (all) => all.orderBy(sql.ref(newestBy ?? ''), 'desc'))
      .limit(sql.lit(limit)),
  )
  return rows.map((row) => ({
    ...Object.fromEntries(fields.map((field) => [field, sourceOf(field)?.[1](row) ?? row[field] ?? null])),
    id: String(row.id),
  }))
}
