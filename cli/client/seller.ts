// A seller: it sells a fix from a repository, or authors any other finding.
import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { authorize } from '../../core/sale/authorization.js'
import type { Signer } from '../../core/signing/ed25519.js'
import { sign, signFinding } from '../../core/signing/envelope.js'
import { type Finding, revealOf } from '../../spec/artifacts/finding.js'
import { RetractionReceipt, STATUS_MAP } from '../../spec/artifacts/status.js'
import { digestOf } from '../../spec/canonical.js'
import { decode } from '../../spec/codec.js'
import { retractionRequestId, submissionRequestId } from '../../spec/ids.js'
import { BOND_REF } from '../../spec/market.js'
import { SubmissionStatus } from '../../spec/messages/attempt.js'
import type { StatusIntent } from '../../spec/messages/catalogue.js'
import type { AppealResult } from '../../spec/messages/dispute.js'
import * as message from '../../spec/messages/seller.js'
import type { Preview, Replays } from '../../spec/messages/statement.js'
import type { SellerCredential } from '../../spec/profiles.js'
import { abort, attempt, ensure, isRefused, must } from '../../spec/result.js'
import { DEFAULT_MAX_SALES, DEFAULT_PRICE_UNITS } from '../../spec/settings.js'
import { packSource, resolveRevision } from '../system/checkout.js'
import { findDependencies } from '../system/dependencies.js'
import { checkOutPack } from '../system/work.js'
import { Client, type ClientOptions, freshId, polled } from './client.js'

const MOST_UPLOADS = 5

interface Terms {
  /** Minor units. */
  readonly price?: number
  readonly maxSales?: number
  readonly refundOnRetraction?: boolean
}

export interface Fix extends Terms {
  readonly repository: string
  readonly base: string
  readonly candidate: string
  readonly tests: readonly string[]
  readonly topic: string
  /** By default, the first failing test. */
  readonly title?: string
  /** Keeps the end of the base's output from buyers. */
  readonly privateFailure?: boolean
  readonly testPaths?: readonly string[]
  readonly fixPaths?: readonly string[]
  /** Files and directories that git does not track. `auto` stands for those that `includesOf` finds. */
  readonly includes?: readonly string[]
  readonly dryRun?: boolean
  /** The most that the stake and all of the listing's fees may come to, in minor units. */
  readonly maxCharges?: number
  /** Sends the source, rather than its path. It is sent anyway to a venue that has no root for this seller. */
  readonly upload?: boolean
}

export interface Claim extends Terms {
  readonly topic: string
  readonly contextSha256: string
  readonly outcome: 'null_result' | 'positive_result'
  readonly guarantee: Exclude<Finding['guarantee_class'], 'deterministic_replay'>
  readonly evidenceClass: Finding['evidence_class']
  readonly payload: Uint8Array
  readonly mediaType: string
  readonly observations: message.Observations['observations']
  readonly intentReceiptId?: string
  readonly tier?: Finding['runtime_assurance_tier']
  readonly delivery?: message.Draft['delivery']
}

export const AUTO = 'auto'

/** The fix's includes, with the work tree's dependencies and generated source files in place of `auto`. */
export async function includesOf({ repository, base, candidate, includes = [] }: Fix): Promise<string[]> {
  // A path that is only on the venue's host cannot be searched from here.
  if (!includes.includes(AUTO) || !existsSync(repository)) return [...includes]
  const from = must(await resolveRevision(repository, base))
  const to = must(await resolveRevision(repository, candidate))
  const found = must(await findDependencies(repository, from, to))
  return [...new Set([...includes.filter((path) => path !== AUTO), ...found])]
}

/** Branch names move, so the request names the commits that they stand for now. */
export async function submissionOf(
  fix: Fix,
  more: { nonce?: string; uploadSha256?: string } = {},
): Promise<message.FixSubmission> {
  const path = resolve(fix.repository)
  const commit = async (revision: string) =>
    existsSync(path) ? must(await resolveRevision(path, revision)) : revision
  const some = (paths: readonly string[] = []) => (paths.length > 0 ? paths : undefined)
  const request = {
    schema: 'chio.finding.verified-fix-submission.v1',
    repository: more.uploadSha256 ? basename(path) : path,
    baseRevision: await commit(fix.base),
    candidateRevision: await commit(fix.candidate),
    tests: fix.tests.map((command) => command.trim()),
    topic: fix.topic.trim(),
    priceUnits: fix.price ?? DEFAULT_PRICE_UNITS,
    testPaths: some(fix.testPaths),
    fixPaths: some(fix.fixPaths),
    includes: some(fix.includes),
    maxSales: fix.maxSales,
    refundOnRetraction: fix.refundOnRetraction || undefined,
    title: fix.title?.trim(),
    privateFailure: fix.privateFailure || undefined,
    dryRun: fix.dryRun || undefined,
    maxChargesUnits: fix.maxCharges,
    ...more,
  }
  return must(decode(message.FixSubmission, { ...request, requestId: submissionRequestId(request) }))
}

export class Seller extends Client {
  constructor(
    private readonly credential: SellerCredential,
    options?: ClientOptions,
  ) {
    super(credential, options)
  }

  /** Returns once the fix is replayed and listed. Selling it again gives the same listing, while that lasts. */
  async sell(typed: Fix): Promise<message.SubmissionResult | message.DryRunResult> {
    const fix = { ...typed, includes: await includesOf(typed) }
    let uploadSha256 = fix.upload ? await this.upload(fix) : undefined
    let uploads = 1
    for (let nonce = fix.dryRun ? freshId() : undefined; ;) {
      const submission = await submissionOf(fix, { nonce, uploadSha256 })
      const { requestId } = submission
      const earlier = await attempt(() => this.connection.call('progress', { requestId }, undefined))
      if (isRefused(earlier) && earlier.left.code !== 'not_found') must(earlier)
      // A listing that this call made is its answer, however soon it ends: another would take more collateral.
      const isRepeat = !isRefused(earlier) && earlier.right.state === 'done'
      const sold = await attempt(() =>
        this.following(requestId, this.connection.call('submitFix', undefined, submission)),
      )
      if (isRefused(sold) && sold.left.code === 'upload_required' && !fix.upload)
        return this.sell({ ...fix, upload: true })
      // The seller's later uploads can push this one out before it is named.
      if (isRefused(sold) && sold.left.code === 'not_found' && fix.upload && uploads++ < MOST_UPLOADS) {
        uploadSha256 = await this.upload(fix)
        continue
      }
      const result = must(sold)
      if ('dryRun' in result || !isRepeat) return result
      const { sale, listing } = await this.describe(result.findingId)
      if (!listing?.ended && sale !== 'not_for_sale') return result
      nonce = result.findingId
    }
  }

  /** What buyers would see of the fix that a dry run replayed. */
  preview(requestId: string): Promise<Preview> {
    return this.connection.call('preview', { requestId }, undefined)
  }

  /** The test results and output of a fix's latest replays. */
  replays(id: string): Promise<Replays> {
    return this.connection.call('replays', { id }, undefined)
  }

  /** Has the venue log the evidence, and signs the finding and the leave to sell it as `issuer`. */
  async author(claim: Claim, issuer: Signer): Promise<message.Draft> {
    const { topic, contextSha256, delivery = 'venue' } = claim
    const reveal = revealOf(claim.mediaType, claim.payload)
    const logged = await this.connection.call('attest', undefined, { observations: claim.observations })
    const finding = signFinding(
      {
        descriptor: { topic, context_sha256: contextSha256, outcome_class: claim.outcome },
        guarantee_class: claim.guarantee,
        evidence_class: claim.evidenceClass,
        payload_sha256: digestOf(reveal),
        payload_media_type: claim.mediaType,
        evidence_receipt_ids: logged.receiptIds,
        evidence_checkpoint_ref: logged.checkpointRef,
        evidence_cost: logged.cost,
        intent_commitment_receipt_id: claim.intentReceiptId,
        runtime_assurance_tier: claim.tier,
        bond_ref: BOND_REF,
        status_feed_ref: this.market.statusFeedOperator.feedId,
        issued_at: logged.issuedAt,
        expires_at: logged.expiresAt,
      },
      issuer,
    )
    const seller = { public_key: logged.sellerKey, payout_destination: this.credential.payoutDestination }
    const draft = {
      schema: 'chio.finding.draft.v1',
      finding,
      authorization: authorize(finding, seller, issuer),
      seller: this.credential.principalId,
      priceUnits: claim.price ?? DEFAULT_PRICE_UNITS,
      maxSales: claim.maxSales ?? DEFAULT_MAX_SALES,
      refundOnRetraction: claim.refundOnRetraction ?? false,
      delivery,
      reveal: delivery === 'venue' ? reveal : undefined,
    }
    return must(decode(message.Draft, draft, 'the draft'))
  }

  /** Makes `directory` a git repository of a bounty's files. Gives its one commit. */
  async fetchBounty(bountyId: string, directory: string): Promise<string> {
    const { baseRevision, packB64 } = await this.connection.call('bountySource', { bountyId }, undefined)
    await checkOutPack(directory, baseRevision, Buffer.from(packB64, 'base64'))
    return baseRevision
  }

  /** Submits what a fetched repository's `candidate` changes, and answers once that is judged. */
  async submitToBounty(bountyId: string, repository: string, candidate = 'HEAD'): Promise<SubmissionStatus> {
    const { submissionId } = await this.startSubmission(bountyId, repository, candidate)
    const own = async (): Promise<SubmissionStatus> =>
      (await this.bounty(bountyId)).submissions.find((each) => each.submissionId === submissionId) ??
      abort('venue_fault', 'the venue has lost the submission')
    return polled(own, ({ state }) => state !== 'waiting')
  }

  /** Returns while the submission is still `waiting`. */
  async startSubmission(bountyId: string, repository: string, candidate = 'HEAD'): Promise<SubmissionStatus> {
    const { state, confirmed } = await this.bounty(bountyId)
    ensure(state === 'open' && confirmed, 'bounty_not_open', `the bounty is ${state}`)
    const commit = must(await resolveRevision(repository, candidate))
    ensure(
      commit !== confirmed.baseRevision,
      'empty_patch',
      `${candidate} is the bounty's own commit: commit the fix first`,
    )
    const bundle = must(await packSource(repository, confirmed.baseRevision, commit, []))
    const { uploadSha256 } = await this.connection.call('upload', undefined, bundle)
    return this.connection.call('submitToBounty', { bountyId }, { nonce: freshId(), uploadSha256 })
  }

  admit(draft: message.Draft): Promise<message.AdmissionResult> {
    return this.connection.call('admit', undefined, draft)
  }

  retract(findingId: string): Promise<message.RetractionResult> {
    const schema = 'chio.finding.voluntary-retraction-request.v1'
    return this.connection.call('retract', undefined, {
      schema,
      requestId: retractionRequestId(findingId),
      findingId,
    })
  }

  /** Retracts on the signature of the finding's issuer. */
  retractAs(issuer: Signer, finding_id: string): Promise<StatusIntent> {
    const feed_id = this.market.statusFeedOperator.feedId
    const { key_domain_nonce } = STATUS_MAP
    const word = {
      feed_id,
      key_domain_nonce,
      finding_id,
      source_authority_id: issuer.key,
      issued_at: this.clock(),
    }
    return this.connection.call('statusIntent', { feed: feed_id }, sign(RetractionReceipt, word, issuer))
  }

  appeal(id: string, reason: string): Promise<AppealResult> {
    return this.connection.call('appeal', { id }, { reason })
  }

  private async upload(fix: Fix): Promise<string> {
    const { baseRevision, candidateRevision } = await submissionOf(fix)
    const bundle = must(await packSource(fix.repository, baseRevision, candidateRevision, fix.includes ?? []))
    return (await this.connection.call('upload', undefined, bundle)).uploadSha256
  }
}
