// Strict Ed25519 on node:crypto. Keys and signatures are lowercase hex.
import { createPrivateKey, createPublicKey, sign, verify } from 'node:crypto'
import { isSmallOrder, Key } from '../../spec/key.js'
import { memo } from '../../spec/memo.js'
import { Signature } from '../../spec/scalars.js'

export interface Signer {
  readonly key: string
  sign(message: string | Uint8Array): string
}

const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex')

const bytesOf = (message: string | Uint8Array): Uint8Array =>
  typeof message === 'string' ? Buffer.from(message) : message

/** Importing a seed costs as much as many signatures, so keep the signer. */
export function signerOf(seed: Uint8Array | string): Signer {
  const bytes = typeof seed === 'string' ? Buffer.from(seed, 'hex') : seed
  if (bytes.length !== 32) throw new Error('an Ed25519 seed is 32 bytes')
  const secret = createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, bytes]), format: 'der', type: 'pkcs8' })
  const { x = '' } = secret.export({ format: 'jwk' })
  return {
    key: Buffer.from(x, 'base64url').toString('hex'),
    sign: (message) => sign(null, bytesOf(message), secret).toString('hex'),
  }
}

const publicKeyOf = memo(8192, (key) =>
  createPublicKey({
    key: { kty: 'OKP', crv: 'Ed25519', x: Buffer.from(key, 'hex').toString('base64url') },
    format: 'jwk',
  }),
)

/** OpenSSL checks the cofactorless equation and S < L, but accepts a key or an R of small order. */
export const verifies = (key: string, message: string | Uint8Array, signature: string): boolean =>
  Key.is(key) &&
  Signature.is(signature) &&
  !isSmallOrder(signature.slice(0, 64)) &&
  verify(null, bytesOf(message), publicKeyOf(key), Buffer.from(signature, 'hex'))
