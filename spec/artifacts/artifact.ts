// How an artifact is declared: its members, the rules between them, its id and who signs it.
import { canonical, digestOf } from '../canonical.js'
import {
  type Closed,
  closed,
  type Codec,
  literal,
  type Members,
  pattern,
  type Reader,
  type Rules,
  type Shape,
  where,
} from '../codec.js'
import { Key } from '../key.js'
import { merged } from '../merged.js'
import { Hash, Signature } from '../scalars.js'

export interface Envelope<Body> {
  body: Body
  signerKey: string
  signature: string
}

/** What a signed value says about itself. `core/signing` judges it. */
export interface Signing {
  readonly signer: string
  readonly signature: string
  readonly message: string
  /** The key that the content names as its signer. */
  readonly named?: string
  readonly id?: { readonly member: string; readonly stated: unknown; readonly derived: string }
}

/** A wire format. One that is unsigned has no `signingOf`. */
export interface Format<A = unknown> {
  readonly schema: string
  readonly codec: Reader<A>
  signingOf?(value: A): Signing
}

export interface SignedFormat<A> extends Format<A> {
  signingOf(value: A): Signing
}

/** A format that travels in an envelope. */
export interface Artifact<Body, Id extends string = never> extends SignedFormat<Envelope<Body>> {
  readonly body: Codec<Body>
  readonly envelope: Codec<Envelope<Body>>
  /** Adds the schema and the id. */
  complete(draft: Draft<Body, Id>): Body
}

export type Draft<Body, Id extends string = never> = Omit<Body, 'schema' | Id>
export type BodyOf<A extends { body: Shape }> = A['body']['_A']
export type DraftOf<A extends { complete(draft: never): unknown }> = Parameters<A['complete']>[0]

type Body<
  Schema extends string,
  Id extends string,
  Required extends Members,
  Optional extends Members,
> = Closed<Required & { schema: Codec<Schema> } & Record<Id, Codec<string>>, Optional>

interface Declaration<Schema, Id, Required, Optional, Content> {
  readonly schema: Schema
  /** The member that holds the id. */
  readonly id?: Id
  readonly idPrefix?: string
  /** The id's digest, from the body with its id blank. By default, the digest of that body. */
  readonly derive?: (blank: Content) => string
  readonly members: Required
  readonly optional?: Optional
  readonly rules?: Rules<Content>
  /** The key that must sign, where the body names one. */
  readonly signer?: (body: Content) => string | undefined
}

export function artifact<
  Schema extends string,
  Required extends Members,
  Optional extends Members = Record<never, Shape>,
  Id extends string = never,
>(
  declared: Declaration<Schema, Id, Required, Optional, NoInfer<Closed<Required, Optional>>>,
): Artifact<Body<Schema, Id, Required, Optional>, Id>
// The signature above computes the body's type from its members; the work below is the same for any members.
export function artifact(
  declared: Declaration<string, string, Members, Members, Record<string, unknown>>,
): Artifact<Record<string, unknown>, string> {
  const { schema, id, idPrefix = '', derive = digestOf, members, optional, rules = {}, signer } = declared
  const Id = idPrefix ? pattern(`${idPrefix} and a digest`, new RegExp(`^${idPrefix}[0-9a-f]{64}$`)) : Hash
  const all: Members = { schema: literal(schema), ...(id && { [id]: Id }), ...members }
  const body = where<Record<string, unknown>>(closed(all, optional), rules)
  const envelope = closed({ body, signerKey: Key, signature: Signature })
  const idOf = (content: object, member: string): string =>
    idPrefix + derive(merged(content, { schema, [member]: '' }))
  return {
    schema,
    body,
    envelope,
    codec: envelope,
    complete: (draft) => merged(draft, id ? { schema, [id]: idOf(draft, id) } : { schema }),
    signingOf: ({ body, signerKey, signature }) => ({
      signer: signerKey,
      signature,
      message: canonical(body),
      named: signer?.(body),
      id: id ? { member: id, stated: body[id], derived: idOf(body, id) } : undefined,
    }),
  }
}
