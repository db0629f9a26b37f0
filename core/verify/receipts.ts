// What the verifier and the evaluator both ask of a verifier profile and of a logged receipt.
import type { KeyPolicy } from '../../spec/artifacts/common.js'
import type { Checkpoint } from '../../spec/artifacts/receipt.js'
import type { VerifierProfile } from '../../spec/artifacts/verifier.js'
import type { LoggedReceipt } from '../../spec/proof.js'
import { abort, isRefused } from '../../spec/result.js'
import { verifyInclusion } from '../receipts/inclusion.js'

type Profile = VerifierProfile['body']

export const signerIn = (profile: Profile, role: Profile['receipt_signers'][number]['role']): KeyPolicy =>
  profile.receipt_signers.find((each) => each.role === role)?.policy ??
  abort('proof_invalid', `the profile has no ${role} signer`)

/** The pinned signer of the log that a checkpoint is from. */
export const logSignerIn = (profile: Profile, { body }: Checkpoint): KeyPolicy | undefined =>
  profile.checkpoint_logs.find(({ signer }) => signer.key === body.kernel_key)?.signer

export const isIncluded = ({ receipt, inclusionProof, checkpoint }: LoggedReceipt): boolean =>
  !isRefused(verifyInclusion(receipt, inclusionProof, checkpoint))

export const INTENT_TOOL = 'finding.intent'
