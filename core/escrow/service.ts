// The escrow service: it holds both organizations' money, and knows nothing of a venue but its key.
import {
  EscrowDeposit,
  type EscrowTerms,
  EscrowWitness,
  Remittance,
  RemittanceAdvice,
  SettlementRelease,
} from '../../spec/artifacts/escrow.js'
import { digestOf } from '../../spec/canonical.js'
import { decode } from '../../spec/codec.js'
import { MAX_CHORE_ROWS } from '../../spec/limits/venue.js'
import { CURRENCY } from '../../spec/market.js'
import type { ReleaseClaim } from '../../spec/messages/escrow.js'
import { abort, ensure, isRefused, must, type Result } from '../../spec/result.js'
import type { Money } from '../../spec/scalars.js'
import { create, step } from '../../store/engine/step.js'
import type { Store } from '../../store/engine/store.js'
import type { RowOf } from '../../store/engine/table.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { advices, Deposits, deposits, parties } from '../../store/escrow/format.js'
import { account, balanceOf, post } from '../../store/venue/ledger.js'
import type { EscrowRail } from '../rail/escrow.js'
import { verifyInclusion } from '../receipts/inclusion.js'
import type { Signer } from '../signing/ed25519.js'
import { seal, verify, verifyReceipt } from '../signing/envelope.js'

type Deposit = RowOf<typeof deposits>

export class EscrowService implements EscrowRail {
  constructor(
    readonly store: Store,
    private readonly signer: Signer,
    private readonly finalitySecs: number,
  ) {}

  deposit(order: EscrowDeposit): Promise<Result<EscrowWitness>> {
    return this.store.transact(async (tx) => {
      const { terms } = must(verify(EscrowDeposit, order, order.body.terms.depositor))
      const escrow_id = digestOf(terms)
      if (!(await tx.find(deposits, { escrow_id }))) await this.lock(tx, escrow_id, terms)
      const row = await refundIfDue(tx, await tx.get(deposits, { escrow_id }))
      if (row.state !== 'opened' || tx.now < row.final_at) return this.witness(terms, row)
      const witness = this.witness(terms, { ...row, state: 'funded' })
      const deposited = await balanceOf(tx, account.escrow(escrow_id))
      await step(tx, Deposits, escrow_id, {
        event: 'WITNESS',
        facts: () => ({ ...row, now: tx.now, amount: row.units, deposited, final: tx.now >= row.final_at }),
        set: () => ({ witness_sha256: digestOf(witness) }),
      })
      return witness
    })
  }

  release(claim: ReleaseClaim): Promise<Result<EscrowWitness>> {
    return this.store.transact(async (tx) => {
      const { terms } = must(verify(SettlementRelease, claim.release, claim.release.body.terms.beneficiary))
      const escrow_id = digestOf(terms)
      const held = await refundIfDue(tx, await tx.get(deposits, { escrow_id }))
      if (hasEnded(held)) return this.witness(terms, held)
      const isWitnessed = claim.release.body.escrow_witness_sha256 === held.witness_sha256
      ensure(isWitnessed, 'release_invalid', 'the release does not name the witness of this escrow')
      const facts = { now: tx.now, deadline: held.deadline, deliveryMatches: provesDelivery(claim) }
      const content = { release_sha256: digestOf(claim.release) }
      await step(tx, Deposits, escrow_id, { event: 'MATCH', facts: () => facts, content })
      await payOut(tx, held, 'escrow_release', held.beneficiary)
      const released = { event: 'RELEASE', facts: () => ({ serviceReleased: true }) } as const
      return this.witness(terms, (await step(tx, Deposits, escrow_id, released)).row)
    })
  }

  remit(order: Remittance): Promise<Result<RemittanceAdvice>> {
    return this.store.transact(async (tx) => {
      const { payee, amount, mediator } = must(verify(Remittance, order))
      this.requireOurs(mediator, amount)
      const remittance_id = digestOf(order)
      if (!(await tx.find(advices, { remittance_id }))) {
        const from = (await tx.find(parties, { public_key: order.signerKey }))?.party
        const to = (await tx.find(parties, { public_key: payee }))?.party
        const isPayable = !!from && !!to && from !== to && (await balanceOf(tx, from)) >= amount.units
        if (isPayable)
          await post(tx, { subject: remittance_id, kind: 'remittance', from, to, units: amount.units })
        await tx.insert(advices, { remittance_id, paid: Number(isPayable) })
      }
      const { paid } = await tx.get(advices, { remittance_id })
      return seal(RemittanceAdvice, { remittance_sha256: remittance_id, paid: paid === 1 }, this.signer)
    })
  }

  /** Refunds what is past its deadline, unasked. */
  async refundOverdue(): Promise<void> {
    const overdue = (tx: Transaction): Promise<Deposit[]> =>
      tx
        .kysely<{ escrows: Deposit }>()
        .selectFrom('escrows')
        .selectAll()
        .where('state', 'in', ['opened', 'funded'])
        .where('deadline', '<=', tx.now)
        .limit(MAX_CHORE_ROWS)
        .execute()
    if (must(await this.store.read(overdue)).length === 0) return
    must(
      await this.store.transact(async (tx) => {
        for (const row of await overdue(tx)) await refundIfDue(tx, row)
      }),
    )
  }

  private async lock(tx: Transaction, escrow_id: string, terms: EscrowTerms): Promise<void> {
    const { amount, deadline } = terms
    this.requireOurs(terms.mediator, amount)
    const final_at = tx.now + this.finalitySecs
    ensure(final_at < deadline, 'escrow_expired', 'the deposit would not be final before its deadline')
    const depositor = await partyOf(tx, terms.depositor)
    const beneficiary = await partyOf(tx, terms.beneficiary)
    const units = amount.units
    const to = account.escrow(escrow_id)
    const cover = await balanceOf(tx, depositor)
    await post(tx, { subject: escrow_id, kind: 'escrow_deposit', from: depositor, to, units })
    const row = { escrow_id, depositor, beneficiary, units, final_at, deadline }
    await create(tx, Deposits, row, () => ({ amount: units, cover }))
  }

  private requireOurs(mediator: string, { currency }: Money): void {
    ensure(mediator === this.signer.key, 'settlement_profile_mismatch', 'the order is for another service')
    ensure(currency === CURRENCY, 'settlement_profile_mismatch', `this service holds only ${CURRENCY}`)
  }

  private witness(terms: EscrowTerms, { state, final_at }: Deposit): EscrowWitness {
    const body = must(decode(EscrowWitness.body, { schema: EscrowWitness.schema, terms, state, final_at }))
    return seal(EscrowWitness, body, this.signer)
  }
}

const hasEnded = ({ state }: Deposit): boolean => state === 'full_released' || state === 'full_refunded'

async function refundIfDue(tx: Transaction, held: Deposit): Promise<Deposit> {
  if (hasEnded(held) || tx.now < held.deadline) return held
  await payOut(tx, held, 'escrow_refund', held.depositor)
  const facts = () => ({ now: tx.now, deadline: held.deadline, serviceRefunded: true })
  return (await step(tx, Deposits, held.escrow_id, { event: 'REFUND', facts })).row
}

const payOut = (
  tx: Transaction,
  { escrow_id, units }: Deposit,
  kind: 'escrow_release' | 'escrow_refund',
  to: string,
): Promise<unknown> => post(tx, { subject: escrow_id, kind, from: account.escrow(escrow_id), to, units })

/** The beneficiary's signature vouches for the keys of the receipt and the checkpoint, by their digests. */
const provesDelivery = ({ release: { body }, delivery }: ReleaseClaim): boolean =>
  body.delivery_receipt_sha256 === digestOf(delivery.receipt) &&
  body.checkpoint_sha256 === digestOf(delivery.checkpoint) &&
  delivery.receipt.capability_id === body.terms.capability_id &&
  delivery.receipt.decision.verdict === 'allow' &&
  !isRefused(verifyReceipt(delivery.receipt)) &&
  !isRefused(verifyInclusion(delivery.receipt, delivery.inclusionProof, delivery.checkpoint))

const partyOf = async (tx: Transaction, public_key: string): Promise<string> =>
  (await tx.find(parties, { public_key }))?.party ??
  abort('escrow_account_unknown', `the service has no account for the key ${public_key}`)
