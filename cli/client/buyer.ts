// A buyer that keeps its own key, and believes nothing that it has not verified.
import { challengeDraft } from '../../core/dispute/draft.js'
import { checkFiling } from '../../core/dispute/evaluator/admissibility.js'
import { selectorOf } from '../../core/escrow/terms.js'
import type { EscrowRail } from '../../core/rail/escrow.js'
import { acceptanceFor, bidFor, checkQuote } from '../../core/sale/handshake.js'
import { type Signer, signerOf } from '../../core/signing/ed25519.js'
import { sign } from '../../core/signing/envelope.js'
import { verifyBundle } from '../../core/verify/bundle.js'
import type { Provenance } from '../../core/verify/guard.js'
import {
  checkMerged,
  checkOutput,
  checkResult,
  checkTerminal,
  verifyPurchase,
} from '../../core/verify/purchase.js'
import { AcceptedBid, Bid } from '../../spec/artifacts/bid.js'
import { Challenge, type EvidenceDocument, type EvidenceKind } from '../../spec/artifacts/challenge.js'
import { purchaseRequestId, reservationId } from '../../spec/ids.js'
import { DAY_SECS } from '../../spec/limits/units.js'
import { CURRENCY } from '../../spec/market.js'
import type { Award, Bounty, LatestTrials, TrialStatus } from '../../spec/messages/attempt.js'
import type { Filed, GatheredEvidence } from '../../spec/messages/dispute.js'
import type { PurchaseLookup, PurchaseRequest, Quote, Recovery } from '../../spec/messages/purchase.js'
import type { BuyerCredential } from '../../spec/profiles.js'
import { abort, attempt, decide, ensure, isRefused, must } from '../../spec/result.js'
import { fundEscrow, fundFiling } from '../escrow/account.js'
import { httpEscrowRail } from '../escrow/rail.js'
import type { PackedTree } from '../system/work.js'
import { Client, type ClientOptions, freshId, polled, verifiedFinding } from './client.js'
import { lineageOf, recordLineage } from './files.js'

export interface Order extends Pick<
  PurchaseRequest,
  'findingId' | 'deadlineSecs' | 'poolId' | 'nonce' | 'settlement'
> {
  /** The most to pay, in minor units. */
  readonly maxPrice: number
  readonly currency?: string
}

export interface TrialOrder extends Omit<Order, 'settlement'> {
  /** The buyer's own work tree. `includes` are as for a fix, and may hold `auto`. */
  readonly repository: string
  readonly includes?: readonly string[]
  /** Without them, the listing's commands and test files are run. */
  readonly tests?: readonly string[]
  /** Refuses, for nothing, commands that report no tests. */
  readonly perTest?: boolean
  /** The most to pay for a trial that fails, in minor units. */
  readonly maxFee?: number
}

export interface Posting {
  /** A work tree, or one that is packed already, so that what is sent is what was looked at. */
  readonly repository: string | PackedTree
  readonly includes?: readonly string[]
  readonly tests: readonly string[]
  /** Files and directories that sellers never see. */
  readonly hiddenTests?: readonly string[]
  readonly title: string
  /** Minor units. */
  readonly reward: number
  readonly lifetimeSecs?: number
  /** Refuses commands that report no tests. */
  readonly perTest?: boolean
  /** The same posting with the same nonce is the same bounty. */
  readonly nonce?: string
}

// Only trials and bounties need git.
const packed = async (tree: string | PackedTree, includes?: readonly string[]): Promise<Uint8Array> =>
  (typeof tree === 'string' ? await (await import('../system/work.js')).packWorkTree(tree, includes) : tree)
    .bundle

export function purchaseRequest(
  { maxPrice, currency = CURRENCY, ...order }: Order,
  payer: string | undefined,
): PurchaseRequest {
  const request = {
    schema: 'chio.finding.purchase-request.v1',
    ...order,
    maxPrice: { units: maxPrice, currency },
    payer,
  } as const
  return { ...request, requestId: purchaseRequestId(request) }
}

export class Buyer extends Client {
  private readonly seed: string | undefined
  private readonly escrowAt: (endpoint: string) => EscrowRail
  /** The directory that `guard` reads. */
  readonly lineage: string | undefined

  /** `signingSeed` is for a credential that holds no key. `lineage` is beside the credential's file if not given. */
  constructor(
    private readonly credential: BuyerCredential,
    options: ClientOptions & {
      readonly signingSeed?: string
      readonly lineage?: string
      /** Reaches an escrow service, in place of HTTP. */
      readonly escrow?: (endpoint: string) => EscrowRail
    } = {},
  ) {
    super(credential, options)
    this.escrowAt = options.escrow ?? httpEscrowRail
    this.seed = options.signingSeed ?? credential.signingSeed
    this.lineage = options.lineage ?? lineageOf.get(credential)
  }

  get payer(): string {
    return this.credential.payer
  }

  /**
   * Verifies the proof and the status, pays, and verifies the result. A denial is a result, and costs nothing.
   * Buying a finding again delivers the first purchase again.
   */
  async buy(order: Order): Promise<Provenance> {
    const signer = this.signer()
    const id = order.findingId
    const [proof, { status }] = await Promise.all([this.verifiedProof(id), this.status(id)])
    ensure(status === 'live', 'retracted', 'the status feed proves the finding retracted')
    const { escrow } = this.credential
    const fresh = { nonce: freshId(), ...(escrow && { settlement: selectorOf(escrow.profile) }) }
    const { quote, isAccepted, isPaid } = await this.quote(
      purchaseRequest({ ...fresh, ...order }, signer.key),
      signer,
    )
    if (isPaid && !isAccepted) return this.restoreLineage(id)
    const { request } = quote
    ensure(request.findingId === id, 'acceptance_mismatch', 'the quote is for another finding')
    checkQuote(proof.bundle, quote, signer.key)
    // An escrow's terms bind the acceptance, so a repeat must sign the same one to find the same escrow.
    const acceptedAt = Math.max(escrow ? 0 : this.clock(), quote.ask.body.issuedAt)
    const acceptedBid = sign(AcceptedBid, acceptanceFor(quote, acceptedAt), signer)
    const account =
      escrow && !isAccepted ? { ...escrow, rail: this.escrowAt(escrow.endpoint), signer } : undefined
    const witness = account && (await fundEscrow(account, quote, acceptedBid, this.clock()))
    const result = await this.connection.call(
      'accept',
      { id },
      { requestId: request.requestId, acceptedBid, witness },
    )
    checkResult(proof.bundle, request, result)
    return this.recorded({ schema: 'chio.finding.provenance.v1', proof, request, result })
  }

  /** Fetches, verifies and records the lineage of a paid purchase, however it was made. It uses no recovery. */
  async restoreLineage(id: string): Promise<Provenance> {
    const paid = (await this.account()).purchases.find(
      ({ findingId, state }) => findingId === id && ['consumed', 'refunded'].includes(state),
    )
    ensure(paid, 'not_purchased', `${this.credential.principalId} has not paid for this finding`)
    const { requestId, quote, acceptedBid } = await this.lookUp(paid.requestId)
    ensure(quote.request.findingId === id, 'terminal_invalid', 'the purchase is of another finding')
    // Only a trial pays on its bid alone.
    if (!acceptedBid) return this.finishTrial(reservationId(this.credential.payer, requestId))
    // A repeated acceptance gets the first result.
    const result = await this.connection.call('accept', { id }, { requestId, acceptedBid })
    const proof = await this.connection.call('proof', { id }, undefined)
    must(verifyPurchase(proof, this.market, quote.request, result))
    return this.recorded({ schema: 'chio.finding.provenance.v1', proof, request: quote.request, result })
  }

  /**
   * Pays only if the tests go from failing to passing on the buyer's own tree; `merged` is then the patch for that tree.
   * Otherwise it throws the trial's refusal. Running it again takes up the same trial, or delivers what was bought.
   */
  async trial(order: TrialOrder): Promise<Provenance> {
    const started = await attempt(() => this.startTrial(order))
    const earlier = isRefused(started) ? started.left.facts?.trialId : undefined
    const trialId = earlier === undefined ? must(started).trialId : String(earlier)
    const ended = await attempt(() => this.finishTrial(trialId))
    if (!isRefused(ended) || ended.left.code !== 'not_found' || !isRefused(started)) return must(ended)
    // It was ordered with no trial. Only what is paid for already is delivered, since nothing has been tested.
    const { terminal } = await this.lookUp(String(started.left.facts?.requestId))
    if (!terminal) must(started)
    return this.buy({ findingId: order.findingId, maxPrice: order.maxPrice })
  }

  /** Sends the work tree, and has the price and the fee held. */
  async startTrial({
    repository,
    includes,
    tests,
    perTest,
    maxFee,
    ...order
  }: TrialOrder): Promise<TrialStatus> {
    const signer = this.signer()
    const id = order.findingId
    const [, { status }] = await Promise.all([this.verifiedProof(id), this.status(id)])
    ensure(status === 'live', 'retracted', 'the status feed proves the finding retracted')
    const request = purchaseRequest({ nonce: freshId(), ...order }, signer.key)
    const { uploadSha256 } = await this.connection.call(
      'upload',
      undefined,
      await packed(repository, includes),
    )
    const asked = {
      request,
      bid: this.bidOn(request, signer),
      uploadSha256,
      perTest,
      maxFeeUnits: maxFee,
      tests: tests?.length ? [...tests] : undefined,
    }
    return this.connection.call('startTrial', { id }, asked)
  }

  /** Those that are running or have passed, newest first. */
  async latestTrials(): Promise<LatestTrials['trials']> {
    return (await this.connection.call('latestTrials', undefined, undefined)).trials
  }

  trialStatus(trialId: string): Promise<TrialStatus> {
    return this.connection.call('trial', { trialId }, undefined)
  }

  /** Waits for a trial, and verifies nothing. */
  endedTrial(trialId: string): Promise<TrialStatus> {
    return polled(
      () => this.trialStatus(trialId),
      ({ state }) => state !== 'running',
    )
  }

  /** Waits for a trial, and verifies what it bought. A refusal's `facts.fee` is what the trial cost. */
  async finishTrial(trialId: string): Promise<Provenance> {
    const ended = await this.endedTrial(trialId)
    if ('refusal' in ended)
      abort(ended.refusal.code, ended.refusal.cause, { ...ended.refusal.facts, fee: ended.fee.units })
    ensure(
      ended.state === 'passed' && ended.request.payer === this.credential.payer,
      'terminal_invalid',
      "the trial is not this buyer's",
    )
    const { request, result, merged } = ended
    const proof = await this.connection.call('proof', { id: request.findingId }, undefined)
    must(verifyPurchase(proof, this.market, request, result))
    checkMerged(proof.bundle, result, merged)
    return this.recorded({ schema: 'chio.finding.provenance.v1', proof, request, result, merged })
  }

  /** Holds the reward, and answers once the venue has seen the tests fail. */
  async postBounty(posting: Posting): Promise<Bounty> {
    return this.confirmedBounty((await this.startBounty(posting)).bountyId)
  }

  /** Waits for the venue to see a bounty's tests fail. */
  async confirmedBounty(bountyId: string): Promise<Bounty> {
    const bounty = await polled(
      () => this.bounty(bountyId),
      ({ state }) => state !== 'checking',
    )
    return bounty.refusal ? abort(bounty.refusal.code, bounty.refusal.cause, bounty.refusal.facts) : bounty
  }

  /** Returns while the bounty is still `checking`. */
  async startBounty({
    repository,
    includes,
    tests,
    hiddenTests = [],
    title,
    reward,
    lifetimeSecs = 7 * DAY_SECS,
    perTest,
    nonce = freshId(),
  }: Posting): Promise<Bounty> {
    const { uploadSha256 } = await this.connection.call(
      'upload',
      undefined,
      await packed(repository, includes),
    )
    const terms = {
      title,
      rewardUnits: reward,
      lifetimeSecs,
      tests: [...tests],
      hiddenTests: [...hiddenTests],
    }
    return this.connection.call('postBounty', undefined, { nonce, uploadSha256, perTest, ...terms })
  }

  cancelBounty(bountyId: string): Promise<Bounty> {
    return this.connection.call('cancelBounty', { bountyId }, {})
  }

  /** A bounty's winning patch, verified, and recorded for `guard`. */
  async collect(bountyId: string): Promise<Award> {
    const award = await this.award(bountyId)
    this.record(bountyId, award)
    return award
  }

  lookUp(requestId: string): Promise<PurchaseLookup> {
    return this.connection.call('lookUp', { requestId }, undefined)
  }

  /** Gets a paid payload again, even after its listing has ended. */
  async recover(id: string, requestId = freshId()): Promise<Recovery & Pick<Provenance, 'merged'>> {
    const proof = await this.connection.call('proof', { id }, undefined)
    const recovery = await this.connection.call('recover', { id }, { requestId })
    must(verifyBundle(proof, this.market, checkTerminal(proof.bundle, recovery.purchaseRecord).recorded_at))
    ensure(proof.bundle.finding.finding_id === id, 'proof_invalid', 'the proof is of another finding')
    checkOutput(proof.bundle, recovery.output)
    const merged = this.lineage && (await this.restoreLineage(id)).merged
    return merged ? { ...recovery, merged } : recovery
  }

  evidence(id: string, evidenceClass: EvidenceKind, requestId = freshId()): Promise<GatheredEvidence> {
    return this.following(requestId, this.connection.call('evidence', { id }, { requestId, evidenceClass }))
  }

  async challenge(id: string, document: EvidenceDocument): Promise<Filed> {
    const finding = await verifiedFinding(this.connection, id)
    const signed = sign(Challenge, challengeDraft(document, finding), this.signer())
    checkFiling(signed.body, finding)
    const { escrow } = this.credential
    if (escrow) await fundFiling(this.connection, escrow.profile, this.signer(), signed.body)
    return this.connection.call('challenge', { id }, signed)
  }

  private async quote(
    request: PurchaseRequest,
    signer: Signer,
  ): Promise<{ quote: Quote; isAccepted: boolean; isPaid: boolean }> {
    const bid = this.bidOn(request, signer)
    const quoted = await attempt(() =>
      this.connection.call('bid', { id: request.findingId }, { request, bid }),
    )
    const isRepeat = isRefused(quoted) && quoted.left.code === 'already_purchased'
    const earlier = isRepeat ? await this.lookUp(String(quoted.left.facts?.requestId)) : undefined
    const quote = earlier?.quote ?? must(quoted)
    // Whatever the venue says, nothing new is accepted above today's ceiling.
    const price = quote.ask.body.quotedPrice.units
    ensure(earlier?.terminal || price <= request.maxPrice.units, 'bid_too_low', `the price is ${price} units`)
    return { quote, isAccepted: earlier?.acceptedBid !== undefined, isPaid: earlier?.state === 'consumed' }
  }

  private recorded(provenance: Provenance): Provenance {
    if (provenance.result.verdict === 'allow') this.record(provenance.request.findingId, provenance)
    return provenance
  }

  /** What is paid for is not withheld because its lineage cannot be written. */
  private record(id: string, entry: Provenance | Award): void {
    const { lineage } = this
    if (!lineage) return
    const written = decide(() => recordLineage(lineage, id, entry))
    if (isRefused(written)) process.emitWarning(`the lineage was not recorded: ${written.left.cause}`)
  }

  private bidOn(request: PurchaseRequest, signer: Signer): Bid {
    const buyer = { public_key: signer.key, payout_destination: this.credential.payoutDestination }
    return sign(Bid, bidFor(request, buyer, this.clock()), signer)
  }

  private signer(): Signer {
    ensure(this.seed, 'key_not_held', `the credential of ${this.credential.principalId} holds no key`)
    const signer = signerOf(this.seed)
    ensure(
      signer.key === this.credential.payer,
      'wrong_signer',
      `the key is not that of ${this.credential.principalId}`,
    )
    return signer
  }
}
