// The combinators behind every codec. Each is an io-ts type that also knows its JSON Schema.
import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import { ok, refuse, type Result } from './result.js'

export type JsonSchema = Readonly<Record<string, unknown>>
export type Codec<A> = t.Type<A> & { readonly jsonSchema: JsonSchema }
export type TypeOf<C extends Shape> = C['_A']

/** The reading half of a codec. Unlike a codec, a reader of a narrower type is a reader of a wider one. */
export type Reader<A> = t.Decoder<unknown, A> & { readonly jsonSchema: JsonSchema }

/** A codec of any type. */
export type Shape = t.Decoder<unknown, unknown> & { readonly _A: unknown; readonly jsonSchema: JsonSchema }
export type Members = Readonly<Record<string, Shape>>

type Flat<A> = { [Name in keyof A]: A[Name] }
export type Closed<Required extends Members, Optional extends Members> = Flat<
  { [Name in keyof Required]: TypeOf<Required[Name]> } & { [Name in keyof Optional]?: TypeOf<Optional[Name]> }
>

/** Decodes a value, naming the path and the expectation of the first thing that is wrong. */
export function decode<A>(codec: Reader<A>, value: unknown, what?: string): Result<A> {
  const decoded = codec.decode(value)
  if (E.isRight(decoded)) return ok(decoded.right)
  const error = decoded.left.reduce((best, next) => (progress(next) > progress(best) ? next : best))
  const path = error.context.map(({ key }) => key).filter(Boolean)
  const problem = error.message ?? `expected ${error.context.at(-1)?.type.name}`
  return refuse('malformed', [what, path.join('.'), problem].filter(Boolean).join(': '))
}

const MISSING = 'missing member'

/** The branch of a union that got furthest is the one that was meant. At one depth, a wrong tag is the least far. */
function progress({ context, message }: t.ValidationError): number {
  const isWrongTag = !message && context.at(-1)?.type.name.startsWith('"')
  return 3 * context.length + (isWrongTag ? 0 : message === MISSING ? 1 : 2)
}

/** An error's path is built on the way out, so that a sound value pays for none. */
const HERE: t.Context = []

const under = (path: t.Context, errors: t.Errors): t.Errors =>
  errors.map((error) => ({ ...error, context: [...path, ...error.context] }))

const fault = (value: unknown, message?: string): t.Errors => [{ value, context: HERE, message }]

const NO_ERRORS: t.Errors = []

/** Codecs check and never convert, so a value that has no errors is its own decoding. */
class Checked<A> extends t.Type<A> {
  private described: JsonSchema | undefined

  constructor(
    name: string,
    private readonly describe: () => JsonSchema,
    readonly errorsOf: (value: unknown) => t.Errors,
  ) {
    const validate: t.Validate<unknown, A> = (value, context) => {
      const errors = errorsOf(value)
      return errors.length > 0 ? t.failures(under(context, errors)) : t.success(value as A)
    }
    super(name, (value): value is A => errorsOf(value).length === 0, validate, t.identity)
  }

  /** It is made only when it is asked for, since every command declares hundreds of codecs. */
  get jsonSchema(): JsonSchema {
    return (this.described ??= this.describe())
  }
}

const checked = <A>(
  name: string,
  describe: () => JsonSchema,
  errorsOf: (value: unknown) => t.Errors,
): Codec<A> => new Checked(name, describe, errorsOf)

function errorsIn(codec: t.Decoder<unknown, unknown>, value: unknown): t.Errors {
  if (codec instanceof Checked) return codec.errorsOf(value)
  const result = codec.validate(value, HERE)
  return E.isLeft(result) ? result.left : NO_ERRORS
}

export const isObject = t.UnknownRecord.is

export const scalar = <A>(
  name: string,
  jsonSchema: JsonSchema,
  is: (value: unknown) => value is A,
): Codec<A> =>
  checked(
    name,
    () => jsonSchema,
    (value) => (is(value) ? NO_ERRORS : fault(value)),
  )

export const pattern = (name: string, form: RegExp): Codec<string> =>
  scalar(
    name,
    { type: 'string', pattern: form.source },
    (value): value is string => typeof value === 'string' && form.test(value),
  )

export const integer = (minimum: number, maximum = Number.MAX_SAFE_INTEGER): Codec<number> =>
  scalar(
    `an integer from ${minimum} to ${maximum}`,
    { type: 'integer', minimum, maximum },
    (value): value is number =>
      Number.isSafeInteger(value) && minimum <= Number(value) && Number(value) <= maximum,
  )

export function literal<const A extends string | number | boolean | null>(...values: A[]): Codec<A> {
  const each = values.map((value) => (value === null ? t.null : t.literal(value)))
  const name = values.map((value) => JSON.stringify(value)).join(' or ')
  return scalar(name, { enum: values }, (value): value is A => each.some((one) => one.is(value)))
}

/** Any JSON object: for the few members whose content belongs to someone else. */
export const AnyObject: Codec<Record<string, unknown>> = scalar('an object', { type: 'object' }, isObject)

// `t.type` and `t.array` report every fault, so a long hostile input would fill the memory with errors. `closed` and
// `list` stop at the first.

/** An object with exactly these members. An optional member is left out, never null. */
export function closed<Required extends Members, Optional extends Members = Record<never, Shape>>(
  required: Required,
  optional?: Optional,
): Codec<Closed<Required, Optional>> {
  let known: Map<string, Shape> | undefined
  const membersOf = () => (known ??= new Map(Object.entries<Shape>({ ...required, ...optional })))
  const jsonSchema = () => ({
    type: 'object',
    properties: Object.fromEntries([...membersOf()].map(([name, member]) => [name, member.jsonSchema])),
    required: Object.keys(required),
    additionalProperties: false,
  })
  return checked('an object', jsonSchema, (value) => {
    if (!isObject(value)) return fault(value)
    const members = membersOf()
    for (const [name, member] of members) {
      const given = value[name]
      if (given === undefined && !(name in required)) continue
      const errors = given === undefined ? fault(value, MISSING) : errorsIn(member, given)
      if (errors.length > 0) return under([{ key: name, type: member }], errors)
    }
    const unknown = Object.keys(value).find((name) => !members.has(name))
    if (unknown === undefined) return NO_ERRORS
    return under([{ key: unknown.slice(0, 80), type: t.unknown }], fault(value, 'unknown member'))
  })
}

export function list<A>(item: Codec<A>, minItems = 0, maxItems = Infinity): Codec<A[]> {
  const bounded = Number.isFinite(maxItems)
  const name = `a list of ${minItems} ${bounded ? `to ${maxItems}` : 'or more'} items`
  const jsonSchema = () => ({ type: 'array', items: item.jsonSchema, minItems, ...(bounded && { maxItems }) })
  return checked(name, jsonSchema, (value) => {
    if (!Array.isArray(value) || value.length < minItems || value.length > maxItems) return fault(value)
    for (const [index, element] of value.entries()) {
      const errors = errorsIn(item, element)
      if (errors.length > 0) return under([{ key: String(index), type: item }], errors)
    }
    return NO_ERRORS
  })
}

export function oneOf<Branches extends [t.Mixed & Shape, t.Mixed & Shape, ...(t.Mixed & Shape)[]]>(
  ...branches: Branches
): Codec<TypeOf<Branches[number]>> {
  const union = t.union(branches)
  return checked(
    [...new Set(branches.map(({ name }) => name))].join(' or '),
    () => ({ anyOf: branches.map(({ jsonSchema }) => jsonSchema) }),
    // io-ts begins each error's path with the number of its branch, which is no part of the value.
    (value) => errorsIn(union, value).map((error) => ({ ...error, context: error.context.slice(1) })),
  )
}

export const nullable = <A>(codec: Codec<A>): Codec<A | null> => oneOf(codec, literal(null))

/** Rules that relate members, each under the words that a breach is reported in. */
export type Rules<A> = Readonly<Record<string, (value: A) => boolean>>

export function where<A>(codec: Codec<A>, rules: Rules<A>): Codec<A> {
  const each = Object.entries(rules)
  return checked(
    codec.name,
    () => codec.jsonSchema,
    (value) => {
      const decoded = codec.validate(value, HERE)
      if (E.isLeft(decoded)) return decoded.left
      const broken = each.find(([, holds]) => !holds(decoded.right))
      return broken ? fault(value, `expected ${broken[0]}`) : NO_ERRORS
    },
  )
}

export const allDistinct = (values: readonly unknown[]): boolean => new Set(values).size === values.length

export const distinct = <A>(codec: Codec<A[]>, keyOf: (item: A) => unknown = t.identity): Codec<A[]> =>
  where(codec, { 'no repeated item': (items) => allDistinct(items.map(keyOf)) })

/** The rule that one member is strictly above another. */
export const rising = <Low extends string, High extends string>(
  low: Low,
  high: High,
): Rules<Record<NoInfer<Low | High>, number>> => ({
  [`${high} above ${low}`]: (value) => value[low] < value[high],
})

/** Any JSON value. */
export const AnyJson: Codec<unknown> = scalar('JSON', {}, (value): value is unknown => value !== undefined)

/** One of a table's keys. */
export const keyOf = <Name extends string>(table: Readonly<Record<Name, unknown>>): Codec<Name> =>
  literal(...(Object.keys(table) as Name[]))

export type Branded<A, Name extends string> = t.Branded<A, { readonly [N in Name]: symbol }>

/** The same values, under a type that no other brand can stand in for. */
export function branded<A, Name extends string>(name: Name, codec: Codec<A>): Codec<Branded<A, Name>> {
  const brand = t.brand(codec, (_): _ is Branded<A, Name> => true, name)
  return checked(
    codec.name,
    () => codec.jsonSchema,
    (value) => errorsIn(brand, value),
  )
}

/** A branded value, or one with no brand. A value of another brand is not one. */
export type Plain<A> =
  A extends t.Brand<infer Name> ? (A extends string ? string : number) & Partial<t.Brand<Name>> : A
