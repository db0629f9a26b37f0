// Goal: a deployment at each of its limits works, and one past it is refused with the limit's number.
// Method: the built commands, on files of exact sizes and a real PostgreSQL database.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { evaluate } from '../../cli/commands/hosted/release.js'
import { INVARIANTS } from '../../spec/hosted.js'
import {
  MAX_CANARY_AGE_SECS,
  MAX_CANARY_BYTES,
  MAX_CANARY_LEAD_SECS,
  MAX_HOSTED_PROFILE_BYTES,
  MAX_TENANTS,
  MAX_TRUSTED_PROXIES,
} from '../../spec/limits/hosting.js'
import { ask, hosted, operator } from '../cli/hosted/deployment.js'
import { scratch } from '../support/index.js'
import { freshDatabase } from '../support/postgres.js'
import { background, initialized, json, readJson, refused } from '../support/served.js'
import { capMemory } from './cap.js'

capMemory(512)

const padTo = (path: string, bytes: number) => writeFileSync(path, readFileSync(path, 'utf8').padEnd(bytes))

const expectRefused = async (args: string[], words: string) =>
  expect((await refused(args)).message).toContain(words)

test('tenants, and the size of a profile', async (context) => {
  const host = await hosted()
  const database = await freshDatabase(context)
  await host.add('first', database)
  // A disabled tenant counts, and needs no schema.
  const addDisabled = (count: number) =>
    host.edit(({ tenants }) => {
      for (const end = tenants.length + count; tenants.length < end;) {
        const id = `t${tenants.length}`
        tenants.push({ ...tenants[0], id, enabled: false, endpoint: `http://${id}.localhost` })
      }
    })
  addDisabled(MAX_TENANTS - 2)
  await host.add('last', database)
  await expectRefused(
    host.command('add-tenant', '--id', 'more', '--database', database),
    `${MAX_TENANTS} tenants`,
  )

  padTo(host.profile, MAX_HOSTED_PROFILE_BYTES)
  expect(await json(host.command('validate-hosted'))).toMatchObject({ valid: true, tenantCount: MAX_TENANTS })
  await background(host.command('serve'))
  expect((await ask(host.port, '/v1/findings/keys', { headers: { host: 'last.localhost' } })).status).toBe(
    200,
  )

  padTo(host.profile, MAX_HOSTED_PROFILE_BYTES + 1)
  await expectRefused(host.command('validate-hosted'), `${MAX_HOSTED_PROFILE_BYTES} bytes`)
  addDisabled(1)
  await expectRefused(
    host.command('validate-hosted'),
    `tenants: expected a list of 0 to ${MAX_TENANTS} items`,
  )
})

const proxies = (count: number) => Array.from({ length: count }, (_, index) => `127.0.0.${index + 2}`)
const trusting = (count: number) => proxies(count).flatMap((proxy) => ['--trusted-proxy', proxy])

test('trusted proxies, as flags', async () => {
  const venue = await initialized()
  const serve = operator('serve', '--profile', venue.profile)
  const init = operator('init-hosted', '--directory', scratch(), '--deployment', 'a')
  for (const command of [serve, init])
    await expectRefused([...command, ...trusting(MAX_TRUSTED_PROXIES + 1)], `limit of ${MAX_TRUSTED_PROXIES}`)

  await background([...serve, ...trusting(MAX_TRUSTED_PROXIES)])
  const statusFrom = async (localAddress: string) =>
    (await ask(Number(new URL(venue.url).port), '/v1/findings/keys', { localAddress })).status
  expect(
    await Promise.all(
      proxies(MAX_TRUSTED_PROXIES + 1)
        .slice(-2)
        .map(statusFrom),
    ),
  ).toEqual([200, 403])
})

test('trusted proxies, in a profile', async (context) => {
  const host = await hosted('--public-endpoint', 'http://localhost', ...trusting(MAX_TRUSTED_PROXIES))
  await host.add('acme', await freshDatabase(context))
  expect((await json(host.command('validate-hosted'))).valid).toBe(true)
  host.edit(({ edge }) => (edge.trustedProxies = proxies(MAX_TRUSTED_PROXIES + 1)))
  await expectRefused(host.command('validate-hosted'), `1 to ${MAX_TRUSTED_PROXIES} items`)
})

/** A deployment with the measures of a sound canary, which ends now. */
async function canary() {
  const host = await hosted()
  const [measures, observation] = ['measures', 'observation'].map((name) => join(host.directory, name))
  const { artifactSha256, configurationRevision } = readJson(host.profile).release
  const end = Math.floor(Date.now() / 1000)
  const measured = {
    artifactSha256,
    configurationRevision,
    windowStartedAtUnixSecs: end - 600,
    windowEndedAtUnixSecs: end,
    observedSecs: 600,
    readyReplicas: 2,
    requestCount: 1,
    errorCount: 0,
    p99LatencyMillis: 1,
    oldestQueueAgeSecs: 0,
    ...Object.fromEntries(Object.keys(INVARIANTS).map((name) => [name, 0])),
  }
  writeFileSync(measures, JSON.stringify(measured))
  const sign = operator(
    'sign-canary',
    '--key',
    host.auditKey,
    '--measures',
    measures,
    '--output',
    observation,
  )
  return { ...host, measures, observation, end, sign }
}

test("the size of a canary's measures, and of its observation", async () => {
  const { measures, observation, sign, command } = await canary()
  const judge = command('evaluate-canary', '--observation', observation)
  padTo(measures, MAX_CANARY_BYTES)
  await json(sign)
  padTo(observation, MAX_CANARY_BYTES)
  expect((await json(judge)).decision).toBe('promote')

  for (const file of [measures, observation]) padTo(file, MAX_CANARY_BYTES + 1)
  for (const args of [sign, judge]) await expectRefused(args, `${MAX_CANARY_BYTES} bytes`)
})

test.for([
  [MAX_CANARY_AGE_SECS, null],
  [MAX_CANARY_AGE_SECS + 1, 'freshness'],
  [-MAX_CANARY_LEAD_SECS, null],
  [-MAX_CANARY_LEAD_SECS - 1, 'freshness'],
])('an observation that is %i seconds old is rolled back for: %s', async ([age, reason], context) => {
  const { profile, observation, end, sign } = await canary()
  await json(sign)
  context.onTestFinished(() => void vi.useRealTimers())
  vi.setSystemTime((end + age) * 1000)
  expect((await evaluate({ profile, observation })).json.reason).toBe(reason)
})
