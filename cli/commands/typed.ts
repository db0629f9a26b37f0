import { decode, type Reader } from '../../spec/codec.js'
import { abort, isRefused } from '../../spec/result.js'

/** A flag's value, checked by a codec. A flag that was not given stays so. */
export function typed<A>(codec: Reader<A>, flag: string, value: string | number): A
export function typed<A>(codec: Reader<A>, flag: string, value: string | number | undefined): A | undefined
export function typed<A>(codec: Reader<A>, flag: string, value: unknown): A | undefined {
  if (value === undefined) return undefined
  const decoded = decode(codec, value, flag)
  return isRefused(decoded) ? abort('usage', decoded.left.cause) : decoded.right
}
