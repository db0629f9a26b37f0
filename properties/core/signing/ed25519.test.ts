// Signatures, against published vectors and against noble, which shares no code with node:crypto.
import { ED25519_TORSION_SUBGROUP, ed25519 } from '@noble/curves/ed25519.js'
import { bytesToNumberLE, numberToBytesLE } from '@noble/curves/utils.js'
import { sha512 } from '@noble/hashes/sha2.js'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { signerOf, verifies } from '../../../core/signing/ed25519.js'
import { canonical } from '../../../spec/canonical.js'
import { isSmallOrder, Key } from '../../../spec/key.js'
import { vectors } from '../../support/index.js'

const hex = (bytes) => Buffer.from(bytes).toString('hex')
const ORDER = ed25519.Point.Fn.ORDER

test('the published signatures verify or fail as stated, and are made again exactly', (t) => {
  const file = JSON.parse(String(vectors.read(t, 'canonical/chio/signing-v1.json')))
  const signer = signerOf(file.signing_key_seed_hex)
  const cases = [...file.json_cases, ...file.utf8_cases]
  expect(cases).toHaveLength(4)
  for (const { input_utf8, input_json, public_key_hex, signature_hex, expected_verify } of cases) {
    const message = input_utf8 ?? canonical(JSON.parse(input_json))
    expect(signer.key).toBe(public_key_hex)
    expect(verifies(public_key_hex, message, signature_hex)).toBe(expected_verify)
    expect(signer.sign(message) === signature_hex).toBe(expected_verify)
  }
})

test("keys and signatures equal noble's, and one flipped bit anywhere fails", () => {
  const seeds = fc.uint8Array({ minLength: 32, maxLength: 32 })
  fc.assert(
    fc.property(seeds, fc.uint8Array({ minLength: 1 }), fc.nat(), (seed, message, bit) => {
      const { key, sign } = signerOf(seed)
      expect([key, sign(message)]).toEqual([
        hex(ed25519.getPublicKey(seed)),
        hex(ed25519.sign(message, seed)),
      ])
      expect(verifies(key, message, sign(message))).toBe(true)
      const all = Buffer.from(key + sign(message) + hex(message), 'hex')
      all[(bit >> 3) % all.length] ^= 1 << (bit % 8)
      expect(verifies(hex(all.subarray(0, 32)), all.subarray(96), hex(all.subarray(32, 96)))).toBe(false)
    }),
    { numRuns: 60 },
  )
})

test('no point of small order is a key, and neither is a second spelling of a point', () => {
  const identity = '01' + '00'.repeat(31)
  for (const point of ED25519_TORSION_SUBGROUP) {
    expect([Key.is(point), isSmallOrder(point)]).toEqual([false, true])
    expect(verifies(point, 'anything', identity + '00'.repeat(32))).toBe(false)
  }
  const { key } = signerOf(Buffer.alloc(32, 1))
  expect([Key.is(key), isSmallOrder(key), Key.is(key.toUpperCase())]).toEqual([true, false, false])
  // y = 3 is on the curve, and 2^255 - 16 is the same y unreduced. y = 2 is not on it.
  const spellings = ['03' + '00'.repeat(31), 'f0' + 'ff'.repeat(30) + '7f', '02' + '00'.repeat(31)]
  expect(spellings.map(Key.is)).toEqual([true, false, false])
})

test('a signature that meets the equation is still refused for an R of small order, or an unreduced S', () => {
  const seed = Buffer.alloc(32, 5)
  const message = Buffer.from('message')
  const { scalar, pointBytes } = ed25519.utils.getExtendedPublicKey(seed)
  const identity = ed25519.Point.ZERO.toBytes()
  const k = bytesToNumberLE(sha512(Buffer.concat([identity, pointBytes, message]))) % ORDER
  const degenerate = Buffer.concat([identity, numberToBytesLE((k * scalar) % ORDER, 32)])
  expect(ed25519.verify(degenerate, message, pointBytes)).toBe(true)
  expect(verifies(hex(pointBytes), message, hex(degenerate))).toBe(false)

  const honest = ed25519.sign(message, seed)
  const unreduced = numberToBytesLE(bytesToNumberLE(honest.subarray(32)) + ORDER, 32)
  expect(verifies(hex(pointBytes), message, hex(honest.subarray(0, 32)) + hex(unreduced))).toBe(false)
})

test('any 32 bytes are a key exactly when noble decodes them to a point that is not of small order', () => {
  const isStrong = (bytes) =>
    ed25519.utils.isValidPublicKey(bytes, false) && !ed25519.Point.fromBytes(bytes).isSmallOrder()
  // Both ends of the field and just past it, with either sign of x.
  const nearEdge = fc
    .tuple(fc.constantFrom(19n, 2n ** 255n - 19n), fc.bigInt(-19n, 18n), fc.constantFrom(0n, 2n ** 255n))
    .map(([edge, offset, sign]) => numberToBytesLE(edge + offset + sign, 32))
  const anywhere = fc.uint8Array({ minLength: 32, maxLength: 32 })
  fc.assert(
    fc.property(fc.oneof(nearEdge, anywhere), (bytes) => Key.is(hex(bytes)) === isStrong(bytes)),
    { numRuns: 1000 },
  )
})
