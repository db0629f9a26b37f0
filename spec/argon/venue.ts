// What a policy sees of a venue: the rows that the venue supplies, and the module `std::venue` that names them.

export interface PrincipalFact {
  /** The principal's id. */
  readonly id: string
}

export interface FindingFact {
  readonly id: string
  /** The principal id of its seller. */
  readonly seller: string
  readonly topic: string
  /** Minor units. */
  readonly price: number
  /** Unix seconds. */
  readonly admittedAt: number
}

/** A purchase that is under way or paid. */
export interface PurchaseFact {
  readonly id: string
  /** The principal id of its buyer. */
  readonly buyer: string
  /** The id of the finding. */
  readonly finding: string
  /** Minor units. */
  readonly price: number
  /** Unix seconds. */
  readonly purchasedAt: number
}

export interface ChallengeFact {
  readonly id: string
  /** The id of the finding. */
  readonly finding: string
  /**
   * `upheld` (and not reversed) makes the finding `Defective`, and `live` (undecided) leaves that `Can`.
   * `closed` is every other end: rejected, indeterminate, expired or reversed.
   */
  readonly standing: 'live' | 'upheld' | 'closed'
  /** Unix seconds. */
  readonly filedAt: number
}

export interface VenueFacts {
  readonly sellers: readonly PrincipalFact[]
  readonly buyers: readonly PrincipalFact[]
  readonly findings: readonly FindingFact[]
  readonly purchases: readonly PurchaseFact[]
  readonly challenges: readonly ChallengeFact[]
}

export const VENUE_FILE = 'std/venue.ar'

export const VENUE_MODULE = `use std::core::type;

#[world(closed)] pub type Seller { id: String }
#[world(closed)] pub type Buyer { id: String }
#[world(closed)] pub type Finding { id: String, seller: Seller, topic: String, price: Nat, admitted: Date }
#[world(closed)] pub type Purchase { id: String, buyer: Buyer, finding: Finding, price: Nat, purchased: Date }

// \`upheld\` is absent while a challenge is live, and false once it has ended otherwise or been reversed.
#[world(closed)] pub type Challenge { id: String, finding: Finding, filed: Date, mut upheld: Bool }

#[world(open)] pub type Upheld <: Challenge iff { self.upheld == true };
#[world(closed)] pub type Defective <: Finding iff { exists { Upheld(c), c.finding == self } };
`
