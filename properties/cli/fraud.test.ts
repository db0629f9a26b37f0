// A wrong delivery and invalid evidence, each upheld and settled by commands alone, by a venue left unattended.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { freePort } from '../support/postgres.js'
import { background, eventually, json, refused, served } from '../support/served.js'

const POOL = 'pool:local-challenge-administration'

async function authored(...flags: string[]) {
  const venue = await served(['--claim-window', '1s', '--appeal-window', '1s'])
  const at = (name: string) => join(venue.root, name)
  const [seller, buyer] = [venue.seller, venue.buyer].map((path) => (command: string, ...more: string[]) => [
    'finding',
    command,
    '--credential',
    path,
    ...more,
  ])
  const listen = `127.0.0.1:${await freePort()}`
  await venue.operator(
    'principal',
    'set',
    '--id',
    'coding-agent-seller',
    '--provider-url',
    `http://${listen}/`,
  )
  await json(['key', 'generate', '--output', at('issuer')])
  for (const name of ['question', 'answer', 'log', 'lie']) writeFileSync(at(name), name)
  const claim = [
    '--key',
    at('issuer'),
    '--topic',
    'perf/cache',
    '--context',
    at('question'),
    '--outcome',
    'positive_result',
    '--payload',
    at('answer'),
  ]
  await json(
    seller(
      'author',
      ...claim,
      '--price',
      '200',
      '--max-sales',
      '2',
      '--output',
      at('draft'),
      ...flags.map((flag) => (flag === 'log' ? at(flag) : flag)),
    ),
  )
  const { findingId } = await json(seller('admit', '--package', at('draft')))
  const contest = (kind: string) => ['--finding', findingId.slice(0, 8), '--class', kind]
  return {
    ...{ venue, at, seller, buyer, listen, findingId, contest },
    buy: () => json(buyer('buy', '--id', findingId, '--max-price', '200')),
    async settle(kind: string, reason: string) {
      expect(await json(buyer('evidence', ...contest(kind), '--output', at('evidence')))).toMatchObject({
        expectedVerdict: 'upheld',
        reason,
      })
      await json(buyer('challenge', ...contest(kind), '--evidence', at('evidence')))
      await eventually(async () =>
        expect(await venue.balances()).not.toHaveProperty(`collateral:${findingId}`),
      )
      expect((await venue.operator('disputes')).disputes).toMatchObject([
        { challenges: [{ state: 'upheld', bond: 'returned' }], liability: { state: 'settled' } },
      ])
      expect((await venue.operator('check')).ok).toBe(true)
    },
  }
}

const closing = {
  'coding-agent-buyer': 100_000 - 25,
  'coding-agent-seller': 100_000 - 8 - 50,
  'fund:community': 50,
  [POOL]: 25,
  'pool:local-audit': 8,
  external: -200_000,
}

it.concurrent('a provider that delivers another payload loses the stake', async () => {
  const { venue, at, seller, buyer, listen, findingId, contest, buy, settle } = await authored('--provider')
  const providing = seller('provide', '--listen', listen, '--serve', `${findingId}=${at('lie')}`)
  expect((await refused(providing)).code).toBe('delivery_mismatch')
  await background([...providing, '--unchecked'])
  expect(await buy()).toMatchObject({ verdict: 'deny', settlement: 'released' })
  expect(
    (await refused(buyer('evidence', ...contest('evidence-invalid'), '--output', at('evidence')))).code,
  ).toBe('class_incompatible')
  await settle('digest-mismatch', 'seller_origin_digest_mismatch')
  expect(await venue.balances()).toEqual(closing)
})

it.concurrent('evidence under a key that was revoked at publication repays the buyer', async () => {
  const { venue, buyer, findingId, buy, settle } = await authored('--observation', 'log')
  expect((await buy()).settlement).toBe('captured')
  await venue.operator('revoke-key', '--role', 'evidence:coding-agent-seller', '--from', '1h')
  await settle('evidence-invalid', 'evidence_key_revoked_at_publication')
  expect(await venue.balances()).toEqual(closing)
  expect((await refused(buyer('guard', '--finding', findingId))).facts).toEqual({ reason: 'retracted' })
})
