import { type Codec, scalar } from './codec.js'
import { memo } from './memo.js'
import { Hash } from './scalars.js'

const isKey = memo(8192, isStrongPoint)

const P = 2n ** 255n - 19n

/**
 * RFC 8032, 5.1.3: y is below P, and x² = (y² - 1) / (d y² + 1) has a root, where d = -121665 / 121666.
 * Finding that root would cost a command more than verifying its signatures does.
 */
function isStrongPoint(hex: string): boolean {
  const y = BigInt.asUintN(255, BigInt(`0x${Buffer.from(hex, 'hex').reverse().toString('hex')}`))
  return y < P && !isSmallOrder(hex) && isSquare(121666n * (y * y - 1n) * (121666n - 121665n * y * y))
}

/** Whether a number that P does not divide is a square modulo P: the Jacobi symbol, by quadratic reciprocity. */
function isSquare(value: bigint): boolean {
  let a = (value % P) + P
  let n = P
  let square = true
  while ((a %= n) !== 0n) {
    const low = Number(n & 7n)
    for (; (a & 1n) === 0n; a >>= 1n) if (low === 3 || low === 5) square = !square
    if (low % 4 === 3 && (a & 3n) === 3n) square = !square
    ;[a, n] = [n, a]
  }
  return square
}

/** An Ed25519 public key: a point that decodes, and is not of small order. */
export const Key: Codec<string> = scalar(
  'an Ed25519 public key (64 lowercase hex digits, on the curve, not of small order)',
  { ...Hash.jsonSchema, title: 'Ed25519 public key' },
  (value): value is string => Hash.is(value) && isKey(value),
)

/** The y coordinates of the eight points of small order, little-endian. */
const SMALL_ORDER_Y = new Set([
  '00'.repeat(32),
  '01' + '00'.repeat(31),
  'ec' + 'ff'.repeat(30) + '7f',
  '26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05',
  'c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a',
])

/** Whether a canonically encoded point is of small order. The top bit is the sign of x, and does not matter. */
export const isSmallOrder = (point: string): boolean =>
  SMALL_ORDER_Y.has(point.slice(0, 62) + (parseInt(point.charAt(62), 16) & 7) + point.charAt(63))
