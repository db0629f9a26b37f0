// Sanctions, the penalties under them, and the seller's appeal. An absent member is null in an id's preimage.
import { digestOf } from '../canonical.js'
import { closed, list, literal, type Rules } from '../codec.js'
import { Key } from '../key.js'
import { MAX_APPEAL_REASON_BYTES } from '../limits/artifacts.js'
import { Hash, Positive, PositiveMoney, Text, text, Whole } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'

const Reason = text(MAX_APPEAL_REASON_BYTES)

const RECORD = {
  charterId: Text,
  governingOperatorId: Text,
  namespace: Text,
  listingId: Text,
  openedAt: Whole,
  updatedAt: Whole,
  evidenceRefs: list(closed({ kind: Text, referenceId: Text }, { uri: Text, sha256: Hash }), 1, 256),
  issuedBy: Text,
}

const RECORD_OPTIONAL = { activationId: Text, subjectOperatorId: Text, expiresAt: Whole, note: Reason }

const RECORD_RULES: Rules<{ openedAt: number; updatedAt: number; expiresAt?: number }> = {
  'updatedAt no earlier than openedAt': (body) => body.openedAt <= body.updatedAt,
  'expiresAt above openedAt': (body) => body.openedAt < (body.expiresAt ?? Infinity),
}

export const GovernanceCase = artifact({
  schema: 'chio.registry.governance-case.v1',
  id: 'caseId',
  idPrefix: 'case-',
  members: {
    ...RECORD,
    kind: literal('dispute', 'freeze', 'sanction', 'appeal'),
    state: literal('open', 'escalated', 'enforced', 'resolved', 'denied', 'superseded'),
  },
  optional: {
    ...RECORD_OPTIONAL,
    escalatedToOperatorIds: list(Text, 1, 256),
    appealOfCaseId: Text,
    supersedesCaseId: Text,
  },
  derive: ({ governingOperatorId, charterId, listingId, kind, state, openedAt, ...links }) =>
    digestOf([
      ...[governingOperatorId, charterId, listingId, kind, state, openedAt],
      links.appealOfCaseId ?? null,
      links.supersedesCaseId ?? null,
    ]),
  rules: {
    ...RECORD_RULES,
    'operators to escalate to': (body) => body.state !== 'escalated' || !!body.escalatedToOperatorIds,
    'appealOfCaseId exactly on an appeal': (body) => (body.kind === 'appeal') === !!body.appealOfCaseId,
  },
})
export type GovernanceCase = Envelope<BodyOf<typeof GovernanceCase>>

export const MarketPenalty = artifact({
  schema: 'chio.registry.market-penalty.v1',
  id: 'penaltyId',
  idPrefix: 'market-penalty-',
  members: {
    ...RECORD,
    caseId: Text,
    feeScheduleId: Text,
    abuseClass: literal('fraudulent_listing'),
    bondClass: literal('listing'),
    action: literal('hold_bond', 'slash_bond', 'reverse_slash'),
    state: literal('enforced', 'reversed'),
    penaltyAmount: PositiveMoney,
  },
  optional: { ...RECORD_OPTIONAL, supersedesPenaltyId: Text },
  derive: ({ governingOperatorId, feeScheduleId, caseId, listingId, bondClass, action, state, ...rest }) =>
    digestOf([
      ...[governingOperatorId, feeScheduleId, caseId, listingId, bondClass, action, state],
      rest.openedAt,
      rest.supersedesPenaltyId ?? null,
    ]),
  rules: {
    ...RECORD_RULES,
    'the state reversed exactly on a reversal': (body) =>
      (body.action === 'reverse_slash') === (body.state === 'reversed'),
    'the penalty that a reversal supersedes': (body) =>
      body.action !== 'reverse_slash' || !!body.supersedesPenaltyId,
  },
})
export type MarketPenalty = Envelope<BodyOf<typeof MarketPenalty>>

export const Appeal = artifact({
  schema: 'chio.finding.appeal.v1',
  id: 'appeal_id',
  members: {
    liability_key: Hash,
    finding_id: Hash,
    sanction_case_id: Text,
    seller: Key,
    reason: Reason,
    opened_at: Positive,
  },
  signer: (body) => body.seller,
})
export type Appeal = Envelope<BodyOf<typeof Appeal>>
