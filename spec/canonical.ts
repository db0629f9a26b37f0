// The bytes that are signed and hashed.
import { hash } from 'node:crypto'
import { configure } from 'safe-stable-stringify'

const sortedJson = configure({ strict: true })

/** RFC 8785, which is `JSON.stringify` with members in the order of their UTF-16 code units. */
export const canonical = (value: unknown): string => sortedJson(value) ?? ''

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
