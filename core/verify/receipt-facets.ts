// The facets that rest on a finding's receipts.
import { canonical } from '../../spec/canonical.js'
import { decode } from '../../spec/codec.js'
import { EvidenceMetadata, type LoggedReceipt } from '../../spec/proof.js'
import { must } from '../../spec/result.js'
import { checkpointRef } from '../receipts/inclusion.js'
import { verifyReceipt } from '../signing/envelope.js'
import { asserted, type Case, demand, type Judge, unavailable, verified } from './judgement.js'
import { INTENT_TOOL, isIncluded, logSignerIn, signerIn } from './receipts.js'

const NO_RECEIPTS = unavailable('there are no evidence receipts')

const profileOf = ({ evidence }: Case) => evidence.bundle.verifierProfile.body
const producerOf = (given: Case) => signerIn(profileOf(given), 'production')
const receiptsOf = ({ evidence }: Case) => evidence.evidenceReceipts.map(({ receipt }) => receipt)
const metadataOf = (given: Case): EvidenceMetadata[] =>
  receiptsOf(given).map(({ id, metadata }) => must(decode(EvidenceMetadata, metadata, `receipt ${id}`)))

export const authenticity: Judge = (given) => {
  const { finding, evidence } = given
  const ids = receiptsOf(given).map(({ id }) => id)
  if (ids.length === 0) return NO_RECEIPTS
  demand(
    canonical(ids) === canonical(finding.evidence_receipt_ids),
    'the receipts are not those that the finding names',
  )
  demand(
    ids.length <= profileOf(given).resource_caps.max_evidence_receipts,
    'there are more receipts than the cap',
  )
  for (const { receipt, canonicalReceiptB64 } of evidence.evidenceReceipts) {
    demandProduced(given, receipt)
    const bytes = Buffer.from(canonicalReceiptB64, 'base64').toString()
    demand(bytes === canonical(receipt), `receipt ${receipt.id} is not its canonical bytes`)
  }
  return verified(`${metadataOf(given).length} receipts verify under the production key`, ids)
}

export const membership: Judge = (given) => {
  const { evidenceReceipts, evidenceCheckpoint: checkpoint } = given.evidence
  if (evidenceReceipts.length === 0) return NO_RECEIPTS
  if (!checkpoint) return unavailable('there is no checkpoint')
  demand(given.isVerified('receipt_authenticity'), 'the receipts are not authentic')
  const ref = checkpointRef(checkpoint)
  demand(
    ref === given.finding.evidence_checkpoint_ref,
    'the checkpoint is not the one that the finding names',
  )
  for (const logged of evidenceReceipts) demandLogged(given, { ...logged, checkpoint })
  return verified('every receipt is in the named checkpoint of a pinned log', [ref])
}

export const kernelTrust: Judge = (given) => {
  const { evidence, trust, now } = given
  if (!evidence.evidenceCheckpoint) return NO_RECEIPTS
  const producer = producerOf(given).key
  const log = evidence.evidenceCheckpoint.body.kernel_key
  const isProducer = trust
    .rolesOf(producer)
    .some((role) => role === 'production' || role.startsWith('evidence:'))
  demand(isProducer, 'governance has not certified the receipt signer')
  demand(trust.find('checkpoint', log), 'governance has not certified the checkpoint signer')
  const readings = [producer, log].map((key) => trust.revokedFrom(key, now))
  demand(!readings.some(Boolean), 'a signer is revoked')
  if (readings.includes(undefined)) return unavailable('a signer has no fresh status reading')
  return verified('both signers are certified by governance, and read as not revoked', [producer, log])
}

export const intentBinding: Judge = (given) => {
  const { finding, evidence } = given
  if (!finding.intent_commitment_receipt_id) return unavailable('the finding names no prior commitment')
  if (!evidence.intent) return asserted('the commitment that the finding names was not supplied')
  const { receipt, inclusionProof, checkpoint } = evidence.intent
  const { topic, context_sha256 } = finding.descriptor
  demand(
    receipt.id === finding.intent_commitment_receipt_id,
    'the commitment is not the one that the finding names',
  )
  demandProduced(given, receipt)
  demandLogged(given, evidence.intent)
  const asked = receipt.tool_name === INTENT_TOOL && canonical(receipt.action.parameters)
  demand(asked === canonical({ topic, context_sha256 }), 'the commitment is to another question')
  const sameLog = checkpoint.body.kernel_key === evidence.evidenceCheckpoint?.body.kernel_key
  const isEarlier = evidence.evidenceReceipts.every((later) =>
    sameLog
      ? inclusionProof.receipt_seq < later.inclusionProof.receipt_seq
      : receipt.timestamp < later.receipt.timestamp,
  )
  demand(isEarlier, 'the commitment was logged after the evidence')
  return verified('the question was logged before any of the evidence', [receipt.id])
}

export const meteredExposure: Judge = (given) => {
  if (!given.isVerified('receipt_authenticity')) return unavailable('there are no verified receipts')
  const { units, currency } = given.finding.evidence_cost
  const spends = metadataOf(given).map(({ spend }) => spend)
  demand(
    spends.every((spend) => spend.currency === currency),
    'a receipt is in another currency',
  )
  const total = spends.reduce((sum, spend) => sum + spend.units, 0)
  demand(total >= units, `the receipts record ${total} units, and the finding claims ${units}`)
  return verified(`the receipts record ${total} units, for a claimed cost of ${units}`)
}

export const settledSpend: Judge = (given) => {
  if (!given.isVerified('metered_exposure_backing')) return unavailable('the spend is not verified')
  const isSettled = metadataOf(given).every(({ settlement_status }) => settlement_status === 'settled')
  return isSettled
    ? verified("every receipt's spend is paid from the venue's ledger")
    : asserted('the seller reports the spend, and the venue did not see it paid')
}

export const runtimeAssurance: Judge = (given) => {
  const tier = given.finding.runtime_assurance_tier
  if (!tier) return unavailable('the finding claims no tier')
  if (!given.isVerified('receipt_authenticity')) return unavailable('there are no verified receipts')
  return given.trust.find(`assurance:${tier}`, producerOf(given).key)
    ? verified(`governance appraises the receipts' signer as ${tier}`)
    : asserted(`governance has not appraised the receipts' signer as ${tier}`)
}

function demandProduced(given: Case, receipt: LoggedReceipt['receipt']): void {
  const producer = producerOf(given)
  must(verifyReceipt(receipt, producer.key))
  demand(receipt.decision.verdict === 'allow', `receipt ${receipt.id} is not an allow`)
  demand(receipt.timestamp <= given.finding.issued_at, `receipt ${receipt.id} is later than the finding`)
  const isTrusted = given.trust.isInGoodStanding(producer, receipt.timestamp, given.now)
  demand(isTrusted, 'the production key is not in good standing')
}

function demandLogged(given: Case, logged: LoggedReceipt): void {
  const { receipt, checkpoint } = logged
  const log = logSignerIn(profileOf(given), checkpoint)
  const signedAt = checkpoint.body.issued_at
  demand(
    log && given.trust.isInGoodStanding(log, signedAt, given.now),
    'the log is not pinned and in good standing',
  )
  demand(isIncluded(logged), `receipt ${receipt.id} is not in its checkpoint`)
  demand(
    receipt.timestamp <= signedAt && signedAt <= given.finding.issued_at,
    'the checkpoint is out of order in time',
  )
}
