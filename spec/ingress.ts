// Bytes to checked values. `JSON.parse` is the only parser: the scans just name what it would hide.
import { isUtf8 } from 'node:buffer'
import { canonical } from './canonical.js'
import { decode, type Reader } from './codec.js'
import { MAX_JSON_DEPTH, MAX_JSON_VALUES } from './limits/artifacts.js'
import { abort, decide, ensure, must, type Result } from './result.js'

type Input = Uint8Array | string

const BYTE_ORDER_MARK = '\uFEFF'
const UNSAFE_INTEGER = 'holds an unsafe integer, beyond ±(2^53-1)'
const TOO_DEEP = `nests past a depth of ${MAX_JSON_DEPTH}`

/** Reads signed input, which must be exactly its own canonical form. */
export const readStrict = <A>(codec: Reader<A>, bytes: Input, maxBytes: number, what: string): Result<A> =>
  decide(() => {
    const text = textOf(bytes, maxBytes, what)
    ensure(!text.startsWith(BYTE_ORDER_MARK), 'not_canonical', `${what} starts with a byte-order mark`)
    const value = parse(text, what, Number.MAX_SAFE_INTEGER)
    if (canonical(value) !== text) abort('not_canonical', `${what} ${scanLayout(text, what)}`)
    return must(decode(codec, value, what))
  })

/** Reads a file that people edit: any layout, line ending or byte-order mark, but nothing ambiguous. */
export const readLoose = <A>(codec: Reader<A>, bytes: Input, maxBytes: number, what: string): Result<A> =>
  decide(() => {
    const marked = textOf(bytes, maxBytes, what)
    const text = marked.startsWith(BYTE_ORDER_MARK) ? marked.slice(1) : marked
    const value = parse(text, what, Number.MAX_VALUE)
    scanLayout(text, what)
    return must(decode(codec, value, what))
  })

function textOf(bytes: Input, maxBytes: number, what: string): string {
  ensure(Buffer.byteLength(bytes) <= maxBytes, 'too_large', `${what} is larger than ${maxBytes} bytes`)
  if (typeof bytes === 'string') return bytes
  ensure(isUtf8(bytes), 'not_utf8', `${what} is not UTF-8`)
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString()
}

function parse(text: string, what: string, maxMagnitude: number): unknown {
  // Parsing megabytes of brackets takes seconds and a gigabyte. Shorter text has no room for too many values.
  if (text.length > 2 * MAX_JSON_VALUES) scanSize(text, what)
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    ensure(text.trim(), 'not_json', `${what} is empty`)
    // The engine's message may go on to quote the input, which may hold a secret.
    const fault = String(error).replace(/^SyntaxError: |[, .]*["\p{Surrogate}].*/gsu, '')
    abort('not_json', `${what} is not valid JSON${fault && ` (${fault})`}`)
  }
  const check = (inner: unknown, depth: number): void => {
    if (typeof inner === 'string') {
      if (/\p{Surrogate}/u.test(inner)) abort('not_json', `${what} holds a lone surrogate`)
    } else if (typeof inner === 'number') {
      if (Math.abs(inner) > maxMagnitude) abort('not_json', `${what} ${UNSAFE_INTEGER}`)
    } else if (typeof inner === 'object' && inner !== null) {
      if (depth > MAX_JSON_DEPTH) abort('too_large', `${what} ${TOO_DEEP}`)
      if (!Array.isArray(inner)) for (const name of Object.keys(inner)) check(name, depth)
      for (const part of Object.values(inner)) check(part, depth + 1)
    }
  }
  check(value, 1)
  return value
}

function scanSize(text: string, what: string): void {
  let depth = 0
  let values = 0
  let last = ''
  for (let at = 0, inString = false; at < text.length; at++) {
    const character = text.charAt(at)
    if (character === '"') inString = !inString
    else if (inString || character <= ' ') {
      if (character === '\\') at++
      continue
    }
    const closes = character === ']' || character === '}'
    if (character === '[' || character === '{') depth++
    if (closes) depth--
    // Each value is ended by a comma, or by the end of a container that is not empty.
    if (character === ',' || (closes && last !== '[' && last !== '{')) values++
    if (depth > MAX_JSON_DEPTH) abort('too_large', `${what} ${TOO_DEEP}`)
    if (values > MAX_JSON_VALUES) abort('too_large', `${what} has more than ${MAX_JSON_VALUES} values`)
    last = character
  }
}

/** Refuses what parsing loses (a duplicate key, an integer's digits), and says how else the text departs. */
function scanLayout(text: string, what: string): string {
  const objects: { names: Set<string>; last: string }[] = []
  let departure =
    text.endsWith('\n') && !text.trimEnd().includes('\n') ? 'ends with a final newline' : undefined
  // With escapes masked, a string ends at the next quote, and the pattern never backtracks.
  const tokens = text.replace(/\\./g, '__').matchAll(/("[^"]*")(\s*:)?|(-?\d[\d.eE+-]*)|[{}]|\s+/g)
  for (const { 0: token, 1: string, 2: colon, 3: number, index } of tokens) {
    const object = objects.at(-1)
    if (token === '{') objects.push({ names: new Set(), last: '' })
    else if (token === '}') objects.pop()
    else if (number) {
      if (/^-?\d+$/.test(number) && !Number.isSafeInteger(Number(number)))
        abort('not_json', `${what} ${UNSAFE_INTEGER}`)
      if (String(Number(number)) !== number) departure ??= 'has a number that is not in its shortest form'
    } else if (!string) departure ??= 'has whitespace outside its strings'
    else if (colon && object) {
      const name = String(JSON.parse(text.slice(index, index + string.length)))
      if (object.names.has(name)) abort('not_json', `${what} has the duplicate key ${quoted(name)}`)
      if (colon !== ':') departure ??= 'has whitespace outside its strings'
      if (name < object.last) departure ??= `breaks key order: ${quoted(name)} follows ${quoted(object.last)}`
      object.names.add(name)
      object.last = name
    }
  }
  return departure ?? 'has a string escape that is not the canonical one'
}

const quoted = (name: string): string => JSON.stringify(name.slice(0, 80))
