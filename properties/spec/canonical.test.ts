// Canonical bytes and the two readers: against published vectors, a table of faults, and random JSON.
import { readdirSync } from 'node:fs'
import canonicalize from 'canonicalize'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { revealOf } from '../../spec/artifacts/index.js'
import { canonical, digestOf, hashFramed, sha256 } from '../../spec/canonical.js'
import { AnyJson } from '../../spec/codec.js'
import { readLoose, readStrict } from '../../spec/ingress.js'
import { MAX_JSON_DEPTH } from '../../spec/limits/artifacts.js'
import { isRefused, must } from '../../spec/result.js'
import { vectors } from '../support/index.js'
import { outcome } from '../support/samples.js'

const strict = (input, limit = 1e6) => readStrict(AnyJson, input, limit, 'it')
const loose = (input) => readLoose(AnyJson, input, 1e6, 'it')

test("each of RFC 8785's inputs gives the exact bytes of its output", (t) => {
  const names = readdirSync(vectors.path(t, 'canonical/rfc8785/input'))
  expect(names).toHaveLength(6)
  for (const name of names) {
    const value = must(loose(vectors.read(t, `canonical/rfc8785/input/${name}`)))
    expect(Buffer.from(canonical(value)), name).toEqual(vectors.read(t, `canonical/rfc8785/output/${name}`))
  }
})

test('the published canonical forms and digests agree', (t) => {
  const casesOf = (name) => JSON.parse(String(vectors.read(t, `canonical/chio/${name}-v1.json`))).cases
  expect([casesOf('canonical').length, casesOf('hashing').length]).toEqual([5, 3])
  for (const each of casesOf('canonical'))
    expect(canonical(must(loose(each.input_json)))).toBe(each.canonical_json)
  for (const each of casesOf('hashing')) expect(sha256(each.input_utf8)).toBe(each.sha256_hex)
})

test("a payload's digest is that of its reveal", () => {
  expect(digestOf(revealOf('text/x-diff', 'patch'))).toBe(
    '2b8a52a5401cb7ffaf1a3efda52fbdd0bb3f70da736a89654120fe3d2411d4de',
  )
})

test('framing keeps apart the parts that joining would confuse', () => {
  expect(hashFramed('a\0', 'b')).not.toBe(hashFramed('a', '\0b'))
  expect(hashFramed('é')).toBe(sha256(Buffer.from('0000000000000002c3a9', 'hex')))
})

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)

test.each([
  ['{"a":1}\n', 'final newline'],
  ['{"a":1}\r\n', 'final newline'],
  ['\uFEFF{"a":1}', 'byte-order mark'],
  ['{"b":1,"a":2}', 'key order: "a" follows "b"'],
  ['{"9":1,"10":2}', 'key order'],
  ['{"a": 1}', 'whitespace'],
  ['{"a" :1}', 'whitespace'],
  ['{"a":1.0}', 'shortest form'],
  ['{"a":-0}', 'shortest form'],
  ['{"a":"\\u0061"}', 'escape'],
  ['{"a":"\\/"}', 'escape'],
])('%j is read loosely, and refused as signed input for its %s', (text, cause) => {
  expect(strict(Buffer.from(text)).left).toEqual({
    code: 'not_canonical',
    cause: expect.stringContaining(cause),
  })
  expect(must(loose(Buffer.from(text)))).toEqual(JSON.parse(text.replace('\uFEFF', '')))
})

test.each([
  ['', 'not_json', 'empty'],
  ['{"a":1,}', 'not_json', 'at position 7'],
  ['// mine\n{}', 'not_json', "not valid JSON (Unexpected token '/')"],
  ['{"a":“b”}', 'not_json', "not valid JSON (Unexpected token '“')"],
  ['{"a":', 'not_json', 'Unexpected end'],
  ['{"a":1,"a":1}', 'not_json', 'duplicate key "a"'],
  ['[{"a":{"b":"}","\\u0062":2}}]', 'not_json', 'duplicate key "b"'],
  ['"\\ud800"', 'not_json', 'lone surrogate'],
  ['{"\\udc00":1}', 'not_json', 'lone surrogate'],
  ['9007199254740992', 'not_json', 'unsafe integer'],
  ['-9007199254740993', 'not_json', 'unsafe integer'],
  ['1e999', 'not_json', 'unsafe integer'],
  [nested(MAX_JSON_DEPTH + 1), 'too_large', 'depth'],
  [Buffer.from('"é"', 'latin1'), 'not_utf8', 'UTF-8'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'not_utf8', 'UTF-8'],
])('%j is refused by both readers', (input, code, cause) => {
  for (const read of [strict, loose])
    expect(read(input).left).toEqual({ code, cause: expect.stringContaining(cause) })
})

test('text that the engine would only quote gets no empty explanation', () => {
  expect(loose('undefined').left.cause).toMatch(/is not valid JSON$/)
})

test('each limit admits its last value', () => {
  expect(isRefused(strict(nested(MAX_JSON_DEPTH)))).toBe(false)
  expect(outcome(strict(nested(200_000)))).toBe('too_large')
  expect(outcome(strict('9007199254740991'))).toBe(Number.MAX_SAFE_INTEGER)
  expect([outcome(strict('"é"', 4)), outcome(strict('"é"', 3))]).toEqual(['é', 'too_large'])
})

test("a refusal never quotes what may be a secret, and no key is an object's machinery", () => {
  expect(loose('{"token": s3cret}').left.cause).not.toContain('s3cret')
  for (const text of ['{"__proto__":{"a":1}}', '{"b":1,"toJSON":1}', '{"constructor":null}'])
    expect(canonical(must(strict(text)))).toBe(text)
  expect(canonical(must(loose('{"toJSON":1,"b":{"d":1,"c":2}}')))).toBe('{"b":{"c":2,"d":1},"toJSON":1}')
})

const json = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(fc.constantFrom(null, true, false), fc.maxSafeInteger(), fc.string({ unit: 'binary' })),
    fc.double({ min: -1e15, max: 1e15, noNaN: true }).filter((number) => !Object.is(number, -0)),
    fc.array(tie('value')),
    fc.dictionary(fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.nat(20).map(String)), tie('value')),
  ),
})).value

/** The rule, written out: members in the order of their UTF-16 code units, and no space. */
function spelled(value, order = (names) => names.sort(), gap = '') {
  if (value === null || typeof value !== 'object') return JSON.stringify(value)
  if (Array.isArray(value)) return `[${value.map((item) => spelled(item, order, gap)).join(`,${gap}`)}]`
  const members = order(Object.keys(value)).map(
    (name) => `${JSON.stringify(name)}:${gap}${spelled(value[name], order, gap)}`,
  )
  return `{${members.join(`,${gap}`)}}`
}

test('every layout of a value has one canonical form, and only that form is signed input', () => {
  fc.assert(
    fc.property(json, fc.constantFrom('', ' ', '\r\n\t'), (value, gap) => {
      const text = canonical(value)
      const other = spelled(value, (names) => names.reverse(), gap)
      expect(text).toBe(spelled(value))
      expect(canonical(must(strict(Buffer.from(text))))).toBe(text)
      expect(canonical(must(loose(other)))).toBe(text)
      expect(isRefused(strict(other))).toBe(other !== text)
    }),
    { numRuns: 300 },
  )
})

test('the canonical form of any value is that of another implementation of RFC 8785', () => {
  fc.assert(
    fc.property(json, (value) => {
      const expected = canonicalize(value)
      expect([canonical(value), canonical(JSON.parse(expected))]).toEqual([expected, expected])
    }),
  )
  // JavaScript lists such names by their numbers, and RFC 8785 by their text.
  expect(canonical({ 9: 0, 10: 0 })).toBe('{"10":0,"9":0}')
  expect(canonical({ a: undefined, b: [undefined] })).toBe('{"b":[null]}')
  expect(() => canonical({ a: [NaN] })).toThrow('NaN')
})
