import * as E from 'fp-ts/lib/Either.js'
import type { RefusalCode } from './refusals/index.js'

/** An expected no. The catalogue holds its stage, remedy and whether to retry. */
export interface Refusal {
  readonly code: RefusalCode
  readonly cause: string
  /** What a program needs in order to act on it. */
  readonly facts?: Readonly<Record<string, string | number>>
}

export type Result<A> = E.Either<Refusal, A>

export const ok = <A>(value: A): Result<A> => E.right(value)

export const refuse = (code: RefusalCode, cause: string, facts?: Refusal['facts']): Result<never> =>
  E.left({ code, cause, ...(facts && { facts }) })

export const isRefused = E.isLeft

/** Carries a refusal out to the nearest `attempt` or transaction, which returns it as a value. */
export class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(`${refusal.code}: ${refusal.cause}`)
  }
}

/** The value of a result; a refusal ends the enclosing `attempt` or transaction. */
export function must<A>(result: Result<A>): A {
  if (isRefused(result)) throw new Refused(result.left)
  return result.right
}

/** Ends the enclosing `attempt` or transaction with a refusal. */
export function abort(code: RefusalCode, cause: string, facts?: Refusal['facts']): never {
  return must(refuse(code, cause, facts))
}

export function ensure(holds: unknown, code: RefusalCode, cause: string): asserts holds {
  if (!holds) abort(code, cause)
}

export type Demand = (holds: unknown, otherwise: string) => asserts holds

/** `ensure`, for a run of checks that share one code. */
export const demanding =
  (code: RefusalCode): Demand =>
  (holds, otherwise) =>
    ensure(holds, code, otherwise)

/** Runs steps that may `abort`, and returns their refusal as a value. A bug still throws. */
export function decide<A>(steps: () => A): Result<A> {
  try {
    return ok(steps())
  } catch (error) {
    return recover(error)
  }
}

/** `decide`, for steps that wait. */
export async function attempt<A>(steps: () => Promise<A>): Promise<Result<A>> {
  try {
    return ok(await steps())
  } catch (error) {
    return recover(error)
  }
}

function recover(error: unknown): Result<never> {
  if (error instanceof Refused) return E.left(error.refusal)
  throw error
}
