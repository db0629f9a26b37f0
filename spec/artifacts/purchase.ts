// The two ways in which a purchase ends, and the pool that may pay for it.
import { closed, distinct, list, literal } from '../codec.js'
import { purchaseKey } from '../ids.js'
import { Key } from '../key.js'
import { MAX_POOL_PURCHASERS } from '../limits/artifacts.js'
import { Currency, Destination, Hash, Money, Positive, PositiveMoney, Text } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'
import { atMost, WINDOW, WINDOW_RULE } from './common.js'

const TERMINAL = {
  buyer: Key,
  finding_id: Hash,
  listing_id: Text,
  accepted_bid_envelope_sha256: Hash,
  venue_admission_envelope_sha256: Hash,
  seller_backing_envelope_sha256: Hash,
  purchase_intent_id: Text,
  authoritative_payment_operation_id: Text,
  recorded_at: Positive,
}

export const PurchaseRecord = artifact({
  schema: 'chio.finding.purchase-record.v1',
  id: 'purchase_key',
  members: {
    ...TERMINAL,
    payer: Key,
    accepted_price: PositiveMoney,
    realized_spend: Money,
    encumbrance_id: Text,
    delivery_receipt_id: Text,
    payment_reference: Text,
    payout_destination: Destination,
  },
  derive: (body) => purchaseKey(body.accepted_bid_envelope_sha256, body.authoritative_payment_operation_id),
  rules: {
    'spend at most the price, in one currency': (body) => atMost(body.realized_spend, body.accepted_price),
  },
})
export type PurchaseRecord = Envelope<BodyOf<typeof PurchaseRecord>>

export const FailedDelivery = artifact({
  schema: 'chio.finding.failed-delivery.v1',
  id: 'failed_delivery_id',
  members: {
    ...TERMINAL,
    reservation_id: Text,
    hold_attempt_reference: Text,
    deny_receipt_id: Text,
    deny_receipt_sha256: Hash,
    deny_checkpoint_ref: Text,
    deny_checkpoint_sha256: Hash,
    release_terminal: literal('released', 'cancelled_before_authorization'),
    realized_spend_units: literal(0),
    payout_eligible: literal(false),
    currency: Currency,
  },
})
export type FailedDelivery = Envelope<BodyOf<typeof FailedDelivery>>

export const PoolAllocation = artifact({
  schema: 'chio.finding.pool-allocation.v1',
  id: 'allocation_id',
  members: {
    ledger_domain: Text,
    pool_id: Text,
    pool_sha256: Hash,
    purpose: literal('cognition_market_finding_purchase_v1'),
    purchasers: distinct(list(closed({ id: Text, key: Key }), 1, MAX_POOL_PURCHASERS), ({ id }) => id),
    currency: Currency,
    amount_units: Positive,
    nonce: Text,
    authority: Key,
    ...WINDOW,
  },
  rules: WINDOW_RULE,
  signer: (body) => body.authority,
})
export type PoolAllocation = Envelope<BodyOf<typeof PoolAllocation>>
