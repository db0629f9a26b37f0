// A refusal as it is stored or sent, and the body that carries one over HTTP.
import { closed, isObject, keyOf, literal, scalar, type TypeOf } from '../codec.js'
import type { Refusal } from '../result.js'
import { Bool, Str } from '../scalars.js'
import { catalogue, type RefusalCode } from './index.js'

const Facts = scalar(
  'an object of strings and numbers',
  { type: 'object', additionalProperties: { type: ['string', 'number'] } },
  (value): value is NonNullable<Refusal['facts']> =>
    isObject(value) && Object.values(value).every((fact) => ['string', 'number'].includes(typeof fact)),
)

const CAUSE = { code: keyOf(catalogue), cause: Str }

export const WireRefusal = closed(CAUSE, { facts: Facts })

const Explained = closed({ ...CAUSE, stage: Str, requires: Str, remedy: Str, retry: Bool }, { facts: Facts })

/** The one-request purchase route also has `schema`, `code` and `message`, which its first clients read. */
export const ErrorBody = closed(
  { error: Str, refusal: Explained },
  { schema: literal('chio.finding.purchase-error.v1'), code: Str, message: Str },
)
export type ErrorBody = TypeOf<typeof ErrorBody>

export function errorBody(refusal: Refusal): ErrorBody {
  const { stage, requires, remedy, retry } = catalogue[refusal.code]
  return { error: refusal.cause, refusal: { ...refusal, stage, requires, remedy, retry } }
}

const PURCHASE_CODES: Partial<Record<RefusalCode, string>> = {
  unauthorized: 'purchase_unauthorized',
  too_large: 'purchase_request_too_large',
  not_utf8: 'purchase_request_not_utf8',
  not_json: 'purchase_request_not_canonical',
  not_canonical: 'purchase_request_not_canonical',
  malformed: 'purchase_request_invalid',
  id_mismatch: 'purchase_request_invalid',
  path_mismatch: 'purchase_path_mismatch',
  wrong_media_type: 'purchase_content_type_invalid',
  payer_required: 'purchase_payer_required',
  payer_mismatch: 'purchase_payer_mismatch',
  not_found: 'finding_not_found',
  conflict: 'purchase_conflict',
  already_purchased: 'already_purchased',
  purchase_pending: 'purchase_pending',
  listing_busy: 'purchase_busy',
  rate_limited: 'purchase_busy',
  overloaded: 'purchase_busy',
}

export function purchaseErrorBody(refusal: Refusal): ErrorBody {
  const { retry, status } = catalogue[refusal.code]
  const other = retry
    ? 'purchase_executor_unavailable'
    : status >= 500
      ? 'finding_store_failed'
      : 'purchase_rejected'
  const code = PURCHASE_CODES[refusal.code] ?? other
  return { ...errorBody(refusal), schema: 'chio.finding.purchase-error.v1', code, message: refusal.cause }
}
