// A receipt's place in a checkpoint.
import type { Checkpoint, CheckpointBody, InclusionProof, Receipt } from '../../spec/artifacts/receipt.js'
import { logId } from '../../spec/ids.js'
import { decide, ensure, must, type Result } from '../../spec/result.js'
import { verifyCheckpoint } from '../signing/envelope.js'
import { includes, leafOf, type Tree } from './merkle.js'

/** Checks the checkpoint's signature and the path. The receipt's own signature, and who may sign, are the caller's. */
export const verifyInclusion = (
  receipt: Receipt,
  proof: InclusionProof,
  checkpoint: Checkpoint,
): Result<void> =>
  decide(() => {
    const { body } = must(verifyCheckpoint(checkpoint))
    const { tree_size, leaf_index, audit_path } = proof.proof
    const index = proof.receipt_seq - body.batch_start_seq
    const isOfTree = proof.merkle_root === body.merkle_root && tree_size === body.tree_size
    const isInPlace = proof.leaf_index === index && leaf_index === index
    const demand = (holds: boolean, cause: string): void =>
      ensure(holds, 'not_included', `receipt ${receipt.id}: ${cause}`)
    demand(proof.checkpoint_seq === body.checkpoint_seq, 'the proof is for another checkpoint')
    demand(isOfTree, 'the proof is for another tree')
    demand(isInPlace, "the proof's indexes do not match its receipt_seq")
    const leadsToRoot = includes(body.merkle_root, tree_size, index, leafOf(receipt), audit_path)
    demand(leadsToRoot, 'the path does not lead to the signed root')
  })

/** The proof for one receipt of a checkpoint's batch. */
export function inclusionProof({ body }: Checkpoint, batch: Tree, receiptSeq: number): InclusionProof {
  const leaf_index = receiptSeq - body.batch_start_seq
  return {
    checkpoint_seq: body.checkpoint_seq,
    receipt_seq: receiptSeq,
    leaf_index,
    merkle_root: body.merkle_root,
    proof: { tree_size: body.tree_size, leaf_index, audit_path: batch.auditPath(leaf_index) },
  }
}

export const checkpointRef = ({ body }: Checkpoint): string =>
  `${logId(body.kernel_key)}#${body.checkpoint_seq}`

type Batch = Pick<CheckpointBody, 'checkpoint_seq' | 'batch_start_seq' | 'batch_end_seq' | 'merkle_root'>

/** A checkpoint's leaf in the tree whose root is `chain_root`. */
export const chainLeaf = ({ checkpoint_seq, batch_start_seq, batch_end_seq, merkle_root }: Batch): string =>
  leafOf({ checkpoint_seq, batch_start_seq, batch_end_seq, merkle_root })
