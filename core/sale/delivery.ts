// Judges what was delivered against what the finding commits to: the digest, then the shape, then the media type.
import { Reveal } from '../../spec/artifacts/finding.js'
import { canonical, sha256 } from '../../spec/canonical.js'
import { AnyJson } from '../../spec/codec.js'
import { readLoose } from '../../spec/ingress.js'
import { MAX_REVEAL_BYTES } from '../../spec/limits/venue.js'
import { isRefused } from '../../spec/result.js'

export type Delivery =
  | { readonly kind: 'matched'; readonly reveal: Reveal }
  | { readonly kind: 'digest_mismatch'; readonly digest: string }
  | { readonly kind: 'shape_invalid' | 'media_type_mismatch' | 'provider_unavailable' }

export function judgeDelivery(
  committed: { payload_sha256: string; media_type: string },
  answer: Uint8Array | undefined,
): Delivery {
  if (!answer) return { kind: 'provider_unavailable' }
  const parsed = readLoose(AnyJson, answer, MAX_REVEAL_BYTES, 'the delivery')
  const digest = sha256(isRefused(parsed) ? answer : canonical(parsed.right))
  if (digest !== committed.payload_sha256) return { kind: 'digest_mismatch', digest }
  if (isRefused(parsed) || !Reveal.is(parsed.right)) return { kind: 'shape_invalid' }
  if (parsed.right.media_type !== committed.media_type) return { kind: 'media_type_mismatch' }
  return { kind: 'matched', reveal: parsed.right }
}
