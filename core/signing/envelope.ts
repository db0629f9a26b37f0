// Signing and verifying artifacts. No clock is read, and no key's authority is judged.
import * as E from 'fp-ts/lib/Either.js'
import type { Artifact, Draft, Envelope, SignedFormat } from '../../spec/artifacts/artifact.js'
import { type Finding, FINDING_SCHEMA, findingFormat, findingIdOf } from '../../spec/artifacts/finding.js'
import {
  type Checkpoint,
  CHECKPOINT_SCHEMA,
  type CheckpointBody,
  checkpointFormat,
  type Receipt,
  receiptFormat,
  receiptMessage,
} from '../../spec/artifacts/receipt.js'
import { type Token, TOKEN_SCHEMA, tokenFormat } from '../../spec/artifacts/token.js'
import { canonical, digestOf } from '../../spec/canonical.js'
import { decode } from '../../spec/codec.js'
import { merged } from '../../spec/merged.js'
import { isRefused, must, ok, refuse, type Result } from '../../spec/result.js'
import { type Signer, verifies } from './ed25519.js'

/** Fills in the schema and the id, and signs. It aborts rather than sign what no reader would accept. */
export function sign<Body, Id extends string>(
  artifact: Artifact<Body, Id>,
  draft: NoInfer<Draft<Body, Id>>,
  signer: Signer,
): Envelope<Body> {
  const body = must(decode(artifact.body, artifact.complete(draft), artifact.schema))
  return { body, signerKey: signer.key, signature: signer.sign(canonical(body)) }
}

/** Checks a decoded envelope, and gives its body. */
export const verify = <Body>(
  artifact: SignedFormat<Envelope<Body>>,
  envelope: NoInfer<Envelope<Body>>,
  expectedKey?: string,
): Result<Body> => E.map(({ body }: Envelope<Body>) => body)(verifySigned(artifact, envelope, expectedKey))

/** Decodes, then verifies. */
export function open<Body>(
  artifact: SignedFormat<Envelope<Body>>,
  value: unknown,
  expectedKey?: string,
): Result<Body> {
  const envelope = decode(artifact.codec, value, artifact.schema)
  return isRefused(envelope) ? envelope : verify(artifact, envelope.right, expectedKey)
}

/** The one check behind every signed format: id, named signer, pinned signer, signature. */
export function verifySigned<A>(format: SignedFormat<A>, value: A, expectedKey?: string): Result<A> {
  const { id, named, signer, message, signature } = format.signingOf(value)
  if (id && id.stated !== id.derived)
    return refuse('id_mismatch', `${format.schema}: ${id.member} does not match the content`)
  if (named !== undefined && named !== signer)
    return refuse('wrong_signer', `${format.schema} names ${named} as its signer, but carries ${signer}`)
  if (expectedKey !== undefined && expectedKey !== signer)
    return refuse('wrong_signer', `${format.schema} is signed by ${signer}, not by the pinned ${expectedKey}`)
  if (!verifies(signer, message, signature))
    return refuse('bad_signature', `${format.schema}: the signature does not verify`)
  return ok(value)
}

const wellFormed = <A>(format: SignedFormat<A>, value: NoInfer<A>): A =>
  must(decode(format.codec, value, format.schema))

export type FindingDraft = Omit<Finding, 'schema' | 'finding_id' | 'issuer' | 'signature'>

export function signFinding(draft: FindingDraft, signer: Signer): Finding {
  const content = { ...draft, schema: FINDING_SCHEMA, issuer: signer.key } as const
  const unsigned = { ...content, finding_id: findingIdOf(content), signature: '' }
  return wellFormed(findingFormat, { ...unsigned, signature: signer.sign(canonical(unsigned)) })
}

export const verifyFinding = (finding: Finding, expectedKey?: string): Result<Finding> =>
  verifySigned(findingFormat, finding, expectedKey)

/** What every receipt of this market says about how its call was made. */
const MEDIATED = {
  receipt_kind: 'mediated_decision',
  boundary_class: 'prevent',
  trust_level: 'mediated',
  tool_origin: 'caller_executed',
  redaction_mode: 'none',
} as const

export type ReceiptDraft = Omit<Receipt, 'id' | 'kernel_key' | 'signature' | keyof typeof MEDIATED>

export const actionOf = (parameters: Record<string, unknown>): Receipt['action'] => ({
  parameters,
  parameter_hash: digestOf(parameters),
})

/** Two equal drafts get one id, so a caller that needs them apart puts a nonce in `metadata`. */
export function signReceipt(draft: ReceiptDraft, signer: Signer): Receipt {
  const content = merged(merged(MEDIATED, draft), {
    kernel_key: signer.key,
    id: undefined,
    signature: undefined,
  })
  const { id, message } = receiptMessage(content)
  return wellFormed(receiptFormat, { ...content, id, signature: signer.sign(message) })
}

/** The action is checked last: `action_mismatch` means that the signer really signed the contradiction. */
export function verifyReceipt(receipt: Receipt, expectedKey?: string): Result<Receipt> {
  const verified = verifySigned(receiptFormat, receipt, expectedKey)
  if (isRefused(verified) || digestOf(receipt.action.parameters) === receipt.action.parameter_hash)
    return verified
  return refuse('action_mismatch', `receipt ${receipt.id}: parameter_hash does not match the parameters`)
}

export type CheckpointDraft = Omit<CheckpointBody, 'schema' | 'kernel_key'>

export function signCheckpoint(draft: CheckpointDraft, signer: Signer): Checkpoint {
  const body = { ...draft, schema: CHECKPOINT_SCHEMA, kernel_key: signer.key } as const
  return wellFormed(checkpointFormat, { body, signature: signer.sign(canonical(body)) })
}

export const verifyCheckpoint = (checkpoint: Checkpoint, expectedKey?: string): Result<Checkpoint> =>
  verifySigned(checkpointFormat, checkpoint, expectedKey)

export type TokenDraft = Omit<Token, 'schema' | 'issuer' | 'signature'>

export function signToken(draft: TokenDraft, signer: Signer): Token {
  const content = merged(draft, { schema: TOKEN_SCHEMA, issuer: signer.key, signature: undefined })
  return wellFormed(tokenFormat, { ...content, signature: signer.sign(canonical(content)) })
}

export const verifyToken = (token: Token, expectedKey?: string): Result<Token> =>
  verifySigned(tokenFormat, token, expectedKey)
