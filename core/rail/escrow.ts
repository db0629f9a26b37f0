// The port to an escrow service. It is called between transactions, never inside one.
import type {
  EscrowDeposit,
  EscrowWitness,
  Remittance,
  RemittanceAdvice,
} from '../../spec/artifacts/escrow.js'
import type { ReleaseClaim } from '../../spec/messages/escrow.js'
import type { Result } from '../../spec/result.js'

/** After a refusal the call may or may not have happened, so each can be repeated. Only a signed answer counts. */
export interface EscrowRail {
  /** Locks the amount once, and says where the escrow stands. */
  deposit(order: EscrowDeposit): Promise<Result<EscrowWitness>>
  /** Ends an escrow: released for a valid claim before the deadline, and refunded after it. */
  release(claim: ReleaseClaim): Promise<Result<EscrowWitness>>
  remit(order: Remittance): Promise<Result<RemittanceAdvice>>
}
