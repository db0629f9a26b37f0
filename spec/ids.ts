// Ids that are derived from other values, so that anyone can recompute them.
import { ReservationId } from './brands.js'
import { canonical, framed, hashFramed, hashParts, sha256 } from './canonical.js'
import { merged } from './merged.js'
import type { Money } from './scalars.js'

export const purchaseIntentId = (reservationId: string): string =>
  hashParts('chio.finding.purchase-intent.v1', reservationId)

export const paymentOperationId = (reservationId: string): string =>
  hashParts('chio.finding.payment-operation.v1', reservationId)

export const purchaseKey = (acceptedBidEnvelopeSha256: string, paymentOperationId: string): string =>
  hashParts('chio.finding.purchase.v1', acceptedBidEnvelopeSha256, paymentOperationId)

export const recoveryId = (capabilityId: string, purchaseKey: string, deliveryReceiptId: string): string =>
  sha256(
    Buffer.concat([
      Buffer.from('chio.finding.recovery.v1\0'),
      framed(capabilityId, purchaseKey, deliveryReceiptId),
    ]),
  )

export const logId = (signerKey: string): string => `local-log-${sha256(Buffer.from(signerKey, 'hex'))}`

export const defectKey = (findingId: string): string => hashParts('chio.finding.defect.v1', findingId)

export interface LiabilityIdentity {
  readonly defectKey: string
  readonly venueId: string
  readonly listingId: string
  readonly allocationId: string
  readonly vault: { readonly chain_id: string; readonly vault_contract: string; readonly vault_id: string }
}

/** A liability opened after a reversal is the next generation, which joins the key from the second on. */
export const liabilityKey = (
  { defectKey, venueId, listingId, allocationId, vault }: LiabilityIdentity,
  generation = 1,
): string =>
  hashFramed(
    'chio.finding.liability.v1',
    ...[defectKey, venueId, listingId, allocationId, vault.chain_id, vault.vault_contract, vault.vault_id],
    ...(generation > 1 ? [generation] : []),
  )

/** Covers the whole submission, `schema` included, but for any `requestId` that it already has. */
export const submissionRequestId = (request: object): string =>
  hashParts('chio.finding.verified-fix-submission-id.v1', canonical({ ...request, requestId: undefined }))

export const retractionRequestId = (findingId: string): string =>
  hashParts('chio.finding.voluntary-retraction-request-id.v1', findingId)

/** An absent `payer` or `deadlineSecs` counts as null. Any other optional member counts only when present. */
export function purchaseRequestId(request: {
  findingId: string
  maxPrice: Money
  payer?: string
  deadlineSecs?: number
}): string {
  const { payer = null, deadlineSecs = null } = request
  const schema = 'chio.finding.purchase-request.v1'
  const named = merged(request, { requestId: undefined, schema, payer, deadlineSecs })
  return hashParts('chio.finding.public-purchase-request.v1', canonical(named))
}

/** Request ids are the buyer's own, so two buyers never meet in one. */
export const reservationId = (buyerKey: string, requestId: string): ReservationId =>
  ReservationId.of(hashParts('chio.finding.reservation.v1', buyerKey, requestId))

export const listingId = (findingId: string): string => `finding-${findingId.slice(0, 24)}`

/** A fix's context, which a buyer at the same commit can compute. */
export const fixContext = (baseRevision: string): string => sha256(canonical({ baseRevision }))

/** The name of a principal that joined by itself. It cannot choose one, and so cannot pose as another. */
export const joinedName = (publicKey: string): string => `joined-${sha256(publicKey).slice(0, 16)}`

/** The payout destination of a principal that was given none. */
export const derivedDestination = (publicKey: string): string => `0x${sha256(publicKey).slice(0, 40)}`
