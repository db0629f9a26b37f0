// What anyone may ask about findings.
import { reservation } from '../../machines/reservation.js'
import type { Admission } from '../../spec/artifacts/admission.js'
import { MAX_SEARCH_PAGE } from '../../spec/limits/venue.js'
import { usd } from '../../spec/market.js'
import { type Description, IdPrefix, type Search, type SearchPage } from '../../spec/messages/catalogue.js'
import type { ProofBundle } from '../../spec/proof.js'
import { abort, ensure, isRefused } from '../../spec/result.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { account, balanceOf } from '../../store/venue/ledger.js'
import { isPaidUp, type Listing, salesOf } from '../../store/venue/listings.js'
import { admissions, type Database, findings, retractions } from '../../store/venue/tables/index.js'
import { Findings, Packages, Proofs } from '../venue/documents.js'
import type { Scope } from '../venue/venue.js'

const DEFAULT_PAGE = 50

/** Above every text that starts with `prefix`, in byte order. */
const past = (prefix: string): string => `${prefix}\u{10FFFF}`

/** In order of topic and then id; or, for a list of contexts, in the order of that list. */
export async function search(scope: Scope, wanted: Search): Promise<SearchPage> {
  const { topicPrefix, contextSha256, contexts, cursor } = wanted
  const limit = Math.min(Math.max(wanted.limit ?? DEFAULT_PAGE, 1), MAX_SEARCH_PAGE)
  const after = cursor === undefined ? undefined : await scope.tx.find(findings, { finding_id: cursor })
  ensure(after || !cursor, 'malformed', 'the cursor is not a finding of this venue')
  const rank = (row: { context_sha256: string }): number => contexts?.indexOf(row.context_sha256) ?? 0

  let rows: Database['findings'][] = []
  for (const context of contexts?.slice(after ? Math.max(rank(after), 0) : 0) ?? [contextSha256]) {
    if (rows.length === limit) break
    const resume = after && (!contexts || after.context_sha256 === context) ? after : undefined
    rows = [...rows, ...(await page(scope.tx, topicPrefix, context, resume, limit - rows.length))]
  }
  const results = []
  for (const row of rows) results.push(await resultOf(scope, row))
  return {
    results,
    count: results.length,
    nextCursor: rows.length === limit ? rows.at(-1)?.finding_id : undefined,
  }
}

function page(
  tx: Transaction,
  prefix = '',
  context: string | undefined,
  after: Database['findings'] | undefined,
  limit: number,
) {
  const start =
    after && Buffer.compare(Buffer.from(after.topic), Buffer.from(prefix)) >= 0 ? after : undefined
  return tx
    .kysely<Database>()
    .selectFrom('findings')
    .selectAll()
    .where((row) =>
      row(
        row.refTuple('topic', 'finding_id'),
        '>',
        row.tuple(start?.topic ?? prefix, start?.finding_id ?? ''),
      ),
    )
    .where('topic', '<', past(prefix))
    .$if(context !== undefined, (query) => query.where('context_sha256', '=', context ?? ''))
    .orderBy('topic')
    .orderBy('finding_id')
    .limit(limit)
    .execute()
}

async function resultOf(scope: Scope, row: Database['findings']): Promise<SearchPage['results'][number]> {
  const listing = await currentListing(scope, row.finding_id)
  return {
    findingId: row.finding_id,
    artifactSha256: row.artifact_sha256,
    topic: row.topic,
    contextSha256: row.context_sha256,
    issuedAt: row.issued_at,
    expiresAt: row.expires_at,
    admission: listing && {
      admissionId: listing.admission_id,
      envelopeSha256: listing.envelope_sha256,
      expiresAt: listing.expires_at,
    },
  }
}

/** `for_sale`, or the code with which the reservation's own guard would refuse a funded bid. */
export async function saleOf({ tx, now }: Scope, listing: Listing): Promise<string> {
  const sales = await salesOf(tx, listing)
  const unbounded = { price: 0, maximumExposure: Infinity, spendable: 0 }
  const entry = reservation.enter({ ...sales, ...unbounded, participationPaid: isPaidUp(listing, now) })
  return isRefused(entry) ? entry.left.code : 'for_sale'
}

async function currentListing(scope: Scope, finding_id: string): Promise<Listing | undefined> {
  const listing = await scope.tx.find(admissions, { finding_id })
  return listing && (await saleOf(scope, listing)) === 'for_sale' ? listing : undefined
}

export const proofOf = async ({ tx }: Scope, findingId: string): Promise<ProofBundle> =>
  (await Proofs.find(tx, findingId)) ?? abort('not_found', `no finding ${findingId} is admitted`)

export async function currentAdmission(scope: Scope, findingId: string): Promise<Admission> {
  ensure(await currentListing(scope, findingId), 'not_found', `${findingId} has no current admission`)
  return (await proofOf(scope, findingId)).bundle.admission
}

/** The one finding whose id starts so. */
export async function resolveFinding(tx: Transaction, typed: string): Promise<string> {
  const prefix = typed.trim().toLowerCase()
  ensure(IdPrefix.is(prefix), 'malformed', `a finding's id is ${IdPrefix.name}`)
  const [first, second] = await tx
    .kysely<Database>()
    .selectFrom('findings')
    .select('finding_id')
    .where((row) => row.between('finding_id', prefix, past(prefix)))
    .limit(2)
    .execute()
  ensure(!second, 'ambiguous_id', `more than one finding starts with ${prefix}`)
  return first?.finding_id ?? abort('not_found', `no finding starts with ${prefix}`)
}

export async function describe(scope: Scope, prefix: string): Promise<Description> {
  const { tx } = scope
  const finding_id = await resolveFinding(tx, prefix)
  const listing = await tx.find(admissions, { finding_id })
  const retraction = await tx.find(retractions, { finding_id })
  return {
    findingId: finding_id,
    finding: await Findings.get(tx, finding_id),
    status: !retraction ? 'live' : retraction.state === 'published' ? 'retracted' : 'pending',
    sale: listing ? await saleOf(scope, listing) : 'not_for_sale',
    listing: listing
      ? {
          seller: listing.seller,
          price: usd(listing.price_units),
          sold: (await salesOf(tx, listing)).paid,
          maxSales: listing.max_sales,
          collateral: usd(await balanceOf(tx, account.collateral(finding_id))),
          refundOnRetraction: listing.refundable === 1,
          delivery: listing.by_provider ? 'provider' : 'venue',
          challengeWindowSecs: listing.filing_window_secs,
          ended: listing.end_reason,
        }
      : null,
    fix: (await Packages.find(tx, finding_id))?.parameters ?? null,
  }
}
