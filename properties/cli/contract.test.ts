// What existing clients rely on, driven as they drive it: plain HTTP, files and the executable, with none of our client.
import { createHash } from 'node:crypto'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import canonicalize from 'canonicalize'
import { expect, it } from 'vitest'
import { chio } from '../support/index.js'
import { DIALECTS } from '../support/market.js'
import { freshDatabase } from '../support/postgres.js'
import { needsLevel, repository } from '../support/repository.js'
import { eventually, json, readJson, served } from '../support/served.js'

const H = (text: string) => createHash('sha256').update(text).digest('hex')
const digest = (value) => H(canonicalize(value))
const HEX = /^[0-9a-f]{64}$/

it.concurrent.for(DIALECTS)(
  'takes an existing seller and buyer from submission to retraction, on %s',
  async (dialect, test) => {
    await needsLevel(test, 'strict')
    const venue = await served(dialect === 'postgres' ? ['--database', await freshDatabase(test)] : [])
    const seller = readJson(venue.seller)
    const buyer = readJson(venue.buyer)
    const { market } = buyer
    const file = (name, value) => (
      writeFileSync(join(venue.root, name), canonicalize(value)),
      join(venue.root, name)
    )
    async function http(who, path, body?, headers = { 'content-type': 'application/json' }) {
      const sent = body && { method: 'POST', body: typeof body === 'string' ? body : canonicalize(body) }
      const answer = await fetch(`${who.endpoint}/v1/findings${path}`, {
        ...sent,
        headers: { authorization: `Bearer ${who.bearerToken}`, ...headers },
      })
      const text = await answer.text()
      return { status: answer.status, text, body: JSON.parse(text) }
    }

    // The client files.
    for (const path of [venue.seller, venue.buyer]) {
      expect(readFileSync(path, 'utf8')).toBe(canonicalize(readJson(path)))
      expect(statSync(path).mode & 0o777).toBe(0o600)
    }
    const common = {
      endpoint: venue.url,
      market: {
        statusFeedOperator: { feedId: 'finding-status/local-cognition-market' },
        statusMaxEpochAgeSecs: 300,
      },
    }
    expect(seller).toMatchObject({
      ...common,
      schema: 'chio.finding.seller-client.v1',
      principalId: 'coding-agent-seller',
      payoutDestination: `0x${'2'.repeat(40)}`,
    })
    expect(buyer).toMatchObject({
      ...common,
      schema: 'chio.finding.buyer-client.v1',
      payoutDestination: `0x${'1'.repeat(40)}`,
    })
    expect(
      [seller.bearerToken, buyer.bearerToken, buyer.payer, buyer.signingSeed, seller.signingSeed].join(' '),
    ).toMatch(/^seller_\w{64} buyer_\w{64} \w{64} \w{64} $/)

    // Submission.
    const { path, base, candidate } = repository(undefined, undefined, { root: venue.repositories })
    const fix = {
      schema: 'chio.finding.verified-fix-submission.v1',
      repository: path,
      baseRevision: base,
      candidateRevision: candidate,
      tests: ['sh check.sh'],
      topic: 'coding/verified-fix',
      priceUnits: 300,
    }
    const submission = {
      ...fix,
      requestId: H(`chio.finding.verified-fix-submission-id.v1\0${canonicalize(fix)}`),
    }
    const sold = await http(seller, '/operator/verified-fixes', submission)
    const id = sold.body.findingId
    expect(sold.body).toEqual({
      schema: 'chio.finding.verified-fix-submission-result.v1',
      requestId: submission.requestId,
      sellerPrincipal: 'coding-agent-seller',
      findingId: expect.stringMatching(HEX),
      proofBundle: join(venue.directory, 'reports', `${id}.proof.json`),
      activation: { admissionId: expect.stringMatching(HEX), outcome: 'Activated' },
    })
    expect((await http(seller, '/operator/verified-fixes', submission)).text).toBe(sold.text)
    expect((await http(seller, '/operator/verified-fixes', { ...submission, priceUnits: 1 })).status).toBe(
      409,
    )

    // Search and proof.
    const page = await http(buyer, '/search?topicPrefix=coding%2F&limit=20')
    expect(page.body).toMatchObject({
      count: 1,
      results: [
        { findingId: id, topic: fix.topic, admission: { admissionId: sold.body.activation.admissionId } },
      ],
    })
    const { text: proofText, body: proof } = await http(buyer, `/${id}/proof`)
    expect(proofText).toBe(readFileSync(sold.body.proofBundle, 'utf8'))
    const verifying = ['finding', 'verify-bundle', '--profile', venue.buyer, '--input']
    expect(await json([...verifying, '-'], { input: proofText })).toMatchObject({
      findingId: id,
      requiredFacetsVerified: true,
      purchaseTerminalVerified: false,
    })

    // Purchase.
    const wanted = {
      schema: 'chio.finding.purchase-request.v1',
      findingId: id,
      maxPrice: { currency: 'USD', units: 300 },
      payer: buyer.payer,
      deadlineSecs: 3600,
    }
    const request = {
      ...wanted,
      requestId: H(`chio.finding.public-purchase-request.v1\0${canonicalize(wanted)}`),
    }
    const errors = [
      [401, 'purchase_unauthorized', seller, id, request],
      [400, 'purchase_request_not_canonical', buyer, id, `${canonicalize(request)}\n`],
      [400, 'purchase_request_invalid', buyer, id, { ...request, extra: 1 }],
      [400, 'purchase_path_mismatch', buyer, 'a'.repeat(64), request],
      [413, 'purchase_request_too_large', buyer, id, ' '.repeat(16_385)],
      [415, 'purchase_content_type_invalid', buyer, id, request, { 'content-type': 'text/plain' }],
    ]
    for (const [status, code, who, target, ...sent] of errors)
      expect(await http(who, `/${target}/purchase`, ...sent)).toMatchObject({
        status,
        body: { schema: 'chio.finding.purchase-error.v1', code, message: expect.any(String) },
      })
    const { text: resultText, body: result } = await http(buyer, `/${id}/purchase`, request)
    expect(resultText).toBe(canonicalize(result))
    expect(result).toMatchObject({
      findingId: id,
      verdict: 'allow',
      settlement: 'captured',
      payer: buyer.payer,
      payerKey: buyer.payer,
      output: { mediaType: 'application/vnd.chio.verified-fix+json' },
    })
    expect(digest({ media_type: result.output.mediaType, payload_b64: result.output.payloadB64 })).toBe(
      proof.bundle.finding.payload_sha256,
    )
    expect(JSON.parse(atob(result.output.payloadB64))).toMatchObject({
      schema: 'chio.finding.verified-fix-payload.v1',
      repository: path,
      baseRevision: base,
      candidateRevision: candidate,
      patch: expect.stringContaining('+add()'),
    })
    const threeFiles = [
      ...verifying,
      file('proof.json', proof),
      '--purchase-request',
      file('request.json', request),
      '--purchase-result',
    ]
    expect((await json([...threeFiles, file('result.json', result)])).purchaseTerminalVerified).toBe(true)
    const forged = await chio([
      ...threeFiles,
      file('forged.json', { ...result, realizedSpend: { currency: 'USD', units: 1 } }),
      '--json',
    ])
    expect([forged.code, forged.stdout, JSON.parse(forged.stderr).code]).toEqual([1, '', 'terminal_invalid'])
    const env = { CHIO_CONTROL_TOKEN: buyer.bearerToken }
    const buying = [
      'finding',
      'buy',
      '--id',
      id,
      '--max-price',
      '300',
      '--currency',
      'USD',
      '--payer',
      buyer.payer,
      '--deadline-secs',
      '3600',
    ]
    expect(await json([...buying, '--control-url', venue.url], { env })).toEqual(result)

    // Status, by the command and by the route.
    const { authority: pin, feedId, role, rotationPolicyRef, revokedFrom } = market.statusFeedOperator
    const operator = {
      authority_id: pin.authorityId,
      key: pin.keyHex,
      key_epoch: pin.keyEpoch,
      revocation_status_ref: pin.revocationStatusRef,
      rotation_policy_ref: rotationPolicyRef,
      valid_from: pin.validFrom,
      valid_until: pin.validUntil,
    }
    const pins = [
      '--operator-authorization',
      file('authorization.json', { feed_id: feedId, operator, revoked_from: revokedFrom, role }),
      '--service-bond',
      file('bond.json', market.statusFeedServiceBond),
    ]
    const floor = `${venue.buyer}.status-floor.json`
    const status = () =>
      json([
        '--control-url',
        venue.url,
        'finding',
        'status',
        '--id',
        id,
        '--feed',
        feedId,
        ...pins,
        '--rollback-floor',
        floor,
        '--max-epoch-age-secs',
        '300',
      ])
    expect(await status()).toMatchObject({ finding_id: id, proof_kind: 'non_inclusion' })
    expect(readJson(floor).map_epoch).toBeGreaterThan(0)
    expect((await http(buyer, `/status/${encodeURIComponent(feedId)}/proof/${id}`)).body).toMatchObject({
      finding_id: id,
      proof_kind: 'non_inclusion',
    })

    // An evidence-invalid challenge, built from the proof and the result alone.
    const { admission, feeSchedule, marketTerms, finding } = proof.bundle
    const {
      fee_schedule_envelope_sha256,
      challenge_administration_pool: pool,
      listing_id,
      backing_envelope_sha256,
      profile_envelope_sha256,
      terms_envelope_sha256,
    } = admission.body
    const checkpoint = {
      checkpoint_ref: finding.evidence_checkpoint_ref,
      checkpoint_sha256: digest(proof.evidenceCheckpoint.body),
    }
    const refTo = (receipt) => ({ receipt_id: receipt.id, receipt_sha256: digest(receipt) })
    const filed_at = Math.floor(Date.now() / 1000)
    const { purchase_key } = result.purchaseRecord.body
    const purchase_record_envelope_sha256 = digest(result.purchaseRecord)
    const bond = marketTerms.body.challenge_bond_limits.find(
      (limit) => limit.guarantee_class === 'deterministic_replay',
    ).min_bond
    const buyer_submission = {
      challenger: result.payerKey,
      dispute_fee_terminal: {
        fee_schedule_envelope_sha256,
        event: 'challenge_filing',
        payer: result.payer,
        amount: feeSchedule.body.disputeFee,
        beneficiary_pool_principal_id: pool.principal_id,
        rail_destination: pool.rail_destination,
      },
      dispute_lock_ref: {
        lock_id: H(`chio.finding.sdk-dispute-lock.v1\0${id}${purchase_key}`),
        class: 'dispute',
        fee_schedule_envelope_sha256,
        amount: bond,
        expiry: filed_at + 600,
      },
      standing: { finalized_purchase: { purchase_key, purchase_record_envelope_sha256 } },
    }
    const document = {
      affected_deliveries: [{ ...refTo(result.deliveryReceipt), ...checkpoint }],
      authorization: { buyer_submission },
      evidence: {
        evidence_invalid: {
          challenged_evidence_receipt_refs: [refTo(proof.evidenceReceipts[0].receipt)],
          challenged_checkpoint_ref: checkpoint,
          purchase_record_envelope_sha256,
        },
      },
      filed_at,
      listing: {
        listing_id,
        backing_envelope_sha256,
        profile_envelope_sha256,
        terms_envelope_sha256,
        venue_admission_envelope_sha256: digest(admission),
      },
    }
    writeFileSync(join(venue.root, 'key'), `\ufeff 0x${buyer.signingSeed}\r\n`)
    const filing = [
      'finding',
      'challenge',
      '--finding',
      id,
      '--class',
      'evidence-invalid',
      '--evidence',
      file('evidence.json', document),
      '--challenger-key',
      join(venue.root, 'key'),
    ]
    expect((await chio(filing)).stderr).toContain(
      'finding surfaces require --control-url pointing at the venue control plane',
    )
    const dry = await json([...filing, '--control-url', venue.url, '--dry-run'])
    expect(dry).toMatchObject({
      mode: 'dry_run',
      evidence_class: 'evidence-invalid',
      envelope_sha256: H(dry.canonical_envelope),
    })
    const filed = await json([...filing, '--control-url', venue.url], { env })
    expect(filed).toMatchObject({
      challengeId: dry.challenge_id,
      authorizationBranch: 'buyer_submission',
      write: 'inserted',
    })
    expect((await http(buyer, `/${id}/challenges`, dry.canonical_envelope)).body).toEqual({
      ...filed,
      write: 'existing_same',
    })
    await eventually(async () =>
      expect((await http(buyer, `/${id}/challenges/${filed.challengeId}`)).body).toMatchObject({
        state: 'rejected',
        outcome: { body: { reason: 'challenged_evidence_valid' } },
      }),
    )

    // Retraction.
    const retraction = {
      schema: 'chio.finding.voluntary-retraction-request.v1',
      requestId: H(`chio.finding.voluntary-retraction-request-id.v1\0${id}`),
      findingId: id,
    }
    const retracted = await http(seller, '/operator/retractions', retraction)
    expect(retracted.body).toMatchObject({
      schema: 'chio.finding.voluntary-retraction-result.v1',
      findingId: id,
      status: 'retracted',
    })
    expect((await http(seller, '/operator/retractions', retraction)).text).toBe(retracted.text)
    expect((await status()).proof_kind).toBe('inclusion')
    expect((await http(buyer, `/${id}/purchase`, request)).text).toBe(resultText)
  },
)
