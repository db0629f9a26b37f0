// The bytes that are signed and hashed.
import { hash } from 'node:crypto'
import canonicalize from 'canonicalize'

/** The package's typings declare an ES default export, though it is CommonJS. */
const sortedJson = canonicalize as unknown as (value: unknown) => string

/** RFC 8785, which is `JSON.stringify` with members in order. What was read from canonical text has them so. */
export const canonical = (value: unknown): string =>
  isInOrder(value) ? JSON.stringify(value) : sortedJson(value)

function isInOrder(value: unknown): boolean {
  if (typeof value !== 'object')
    return typeof value === 'number' ? Number.isFinite(value) : typeof value !== 'function'
  if (value === null || Array.isArray(value)) return value?.every(isInOrder) ?? true
  const isSorted = Object.keys(value).every((name, index, names) => (names[index - 1] ?? '') <= name)
  return isSorted && !('toJSON' in value) && Object.values(value).every(isInOrder)
}

export const sha256 = (data: string | Uint8Array): string => hash('sha256', data)

export const digestOf = (value: unknown): string => sha256(canonical(value))

/** Hashes parts joined by a NUL byte, with numbers in decimal. */
export const hashParts = (...parts: (string | number)[]): string => sha256(parts.join('\0'))

export function u64(value: number): Buffer {
  const bytes = Buffer.alloc(8)
  bytes.writeBigUInt64BE(BigInt(value))
  return bytes
}

/** Each part after its byte length, as 8 big-endian bytes. */
export const framed = (...parts: (string | number)[]): Buffer =>
  Buffer.concat(parts.map((part) => Buffer.from(String(part))).flatMap((part) => [u64(part.length), part]))

export const hashFramed = (...parts: (string | number)[]): string => sha256(framed(...parts))

/** The name of the first member of `expected` that `actual` does not repeat. */
export function firstDifference(expected: object, actual: object): string | undefined {
  const stated = new Map<string, unknown>(Object.entries(actual))
  return Object.entries(expected).find(
    ([name, value]) => canonical(value) !== canonical(stated.get(name)),
  )?.[0]
}
