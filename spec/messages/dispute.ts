// Filing a challenge, following it, and appealing its sanction.
import { AuthorizationKind, EvidenceDocument, EvidenceKind } from '../artifacts/challenge.js'
import { ChallengeOutcome, Verdict } from '../artifacts/outcome.js'
import { closed, list, literal, nullable, type TypeOf } from '../codec.js'
import { MAX_APPEAL_REASON_BYTES } from '../limits/artifacts.js'
import { Hash, Positive, PositiveMoney, Str, Text, text, Whole } from '../scalars.js'

const Write = literal('inserted', 'existing_same')

export const EvidenceRequest = closed({ requestId: Hash, evidenceClass: EvidenceKind })
export type EvidenceRequest = TypeOf<typeof EvidenceRequest>

export const GatheredEvidence = closed({
  document: EvidenceDocument,
  expectedVerdict: Verdict,
  reason: Text,
  fee: PositiveMoney,
  bond: PositiveMoney,
  filingDeadline: Positive,
})
export type GatheredEvidence = TypeOf<typeof GatheredEvidence>

export const Filed = closed({
  challengeId: Hash,
  authorizationBranch: AuthorizationKind,
  write: Write,
  disputeFeeIntentKey: nullable(Hash),
  disputeBondLockId: nullable(Text),
})
export type Filed = TypeOf<typeof Filed>

/** Who must act next, what on, and by when. All are null once nothing is left to do. */
const NEXT = {
  waitingFor: nullable(literal('venue', 'buyer', 'seller', 'operator')),
  next: nullable(Str),
  deadline: nullable(Whole),
}
export const NextStep = closed(NEXT)
export type NextStep = TypeOf<typeof NextStep>

const Liability = nullable(
  closed({ liabilityKey: Hash, state: Text, penaltyUnits: Positive, quarantined: literal(true, false) }),
)

export const Dispute = closed(
  {
    findingId: Hash,
    challenges: list(
      closed({
        challengeId: Hash,
        state: Text,
        bond: nullable(Text),
        challenger: nullable(Text),
        evidenceClass: Text,
        reason: nullable(Text),
      }),
    ),
    liability: Liability,
    ...NEXT,
  },
  {
    /** Of an undecided appeal. It may quote the source, so only the operator gets it. */
    appealReason: Str,
  },
)
export type Dispute = TypeOf<typeof Dispute>

export const ChallengeStatus = closed({
  schema: literal('chio.finding.challenge-status.v1'),
  challengeId: Hash,
  findingId: Hash,
  listingId: Text,
  challengeEnvelopeSha256: Hash,
  authorizationBranch: Text,
  evidenceClass: Text,
  state: Text,
  retryCount: Whole,
  retryDeadline: nullable(Positive),
  outcomeEnvelopeSha256: nullable(Hash),
  outcome: nullable(ChallengeOutcome.envelope),
  submittedAt: Whole,
  updatedAt: Whole,
  bond: nullable(Text),
  liability: Liability,
  ...NEXT,
})
export type ChallengeStatus = TypeOf<typeof ChallengeStatus>

export const AppealRequest = closed({ reason: text(MAX_APPEAL_REASON_BYTES) })

export const AppealResult = closed({
  findingId: Hash,
  liabilityKey: Hash,
  appealId: Hash,
  state: Text,
  write: Write,
})
export type AppealResult = TypeOf<typeof AppealResult>
