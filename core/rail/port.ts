// The port through which effect intents move money. It is called between transactions, never inside one.
import { closed, list, literal, type TypeOf } from '../../spec/codec.js'
import type { Result } from '../../spec/result.js'
import { Hash, Positive, Str, Text } from '../../spec/scalars.js'

export const Instruction = closed(
  {
    idempotency_key: Hash,
    subject: Text,
    kind: literal('fee', 'fee_return', 'bond_funding', 'bond_return', 'impairment', 'root'),
    /** They happen together or not at all. A root has none. */
    legs: list(closed({ from: Text, to: Text, units: Positive })),
  },
  { memo: Str },
)
export type Instruction = TypeOf<typeof Instruction>

/** What the rail shows under a key. */
export interface Observation {
  readonly instruction_sha256: string
  readonly tx_hash: string
  readonly final: boolean
}

/** After a refusal the instruction may or may not have happened, so each call can be repeated. */
export interface Rail {
  /** Acts at most once for a key, and shows what it did under that key. */
  submit(instruction: Instruction): Promise<Result<Observation>>
  observe(key: string): Promise<Result<Observation | undefined>>
  /** Promises never to act on a key, unless it already has: then it shows what it did. */
  cancel(key: string): Promise<Result<Observation | undefined>>
}
