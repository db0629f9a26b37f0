// Purchases a second through the one-request route: a hosted tenant on one replica and on two, and SQLite.
// PostgreSQL keeps its durable defaults. It shares the machine with the replicas and with these clients.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { Agent, request } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { purchaseRequest } from '../../cli/client/buyer.js'
import { withSite } from '../../cli/venue/site.js'
import { addPrincipal } from '../../core/operator/principals.js'
import { canonical } from '../../spec/canonical.js'
import { BASE_PATH } from '../../spec/routes.js'
import { listFix } from '../support/fixtures.js'
import { freePort, startCluster } from '../support/postgres.js'
import { describe, type Figure } from './figure.js'

const BUYERS = 32
const WARM_UP = 8
const FINDINGS = 32

export async function hostedFigures(bin = process.env.CHIO_BIN ?? 'dist/chio.js'): Promise<Figure[]> {
  const operator = (...args: string[]) =>
    JSON.parse(execFileSync(bin, ['finding', 'operator', ...args, '--json'], { encoding: 'utf8' }))
  const cluster = await startCluster()
  const root = mkdtempSync(join(tmpdir(), 'chio-bench-'))
  const onReplicas = (count: number) => {
    const name = `replicas-${count}`
    const { profile } = operator('init-hosted', '--directory', join(root, name), '--deployment', name)
    const tenant = operator('add-tenant', '--profile', profile, '--id', 'bench', '--database', cluster.url)
    return rate(bin, profile, tenant.profile, count)
  }
  try {
    const plain = operator('init', '--directory', join(root, 'plain'), '--repository-root', root)
    const sqlite = await rate(bin, plain.profile, plain.profile, 1)
    const one = await onReplicas(1)
    const two = await onReplicas(2)
    const unit = 'purchases/s'
    return [
      {
        measure: 'One replica on PostgreSQL',
        value: one,
        against: 'one process on SQLite',
        baseline: sqlite,
        unit,
      },
      { measure: 'Two replicas on PostgreSQL', value: two, against: 'one replica', baseline: one, unit },
    ]
  } finally {
    await cluster.stop()
    rmSync(root, { recursive: true, force: true })
  }
}

/** Each buyer buys every finding in turn, with one request in flight. */
async function rate(bin: string, served: string, profile: string, replicas: number): Promise<number> {
  const { buyers, findings } = await withSite(profile, async ({ venue }) => {
    const many = <A>(length: number, make: (index: number) => Promise<A>) =>
      Promise.all(Array.from({ length }, (_, index) => make(index)))
    return {
      buyers: await many(BUYERS, (index) =>
        venue.write((scope) => addPrincipal(venue, scope, { id: `buyer-${index}`, role: 'buyer' })),
      ),
      findings: await many(WARM_UP + FINDINGS, () =>
        listFix(venue, 'coding-agent-seller', { priceUnits: 10, maxSales: BUYERS }),
      ),
    }
  })
  const agent = new Agent({ keepAlive: true })
  const servers = []
  const buyAll = (ids: string[]) =>
    Promise.all(
      buyers.map(async ({ token, principal }, index) => {
        const headers = {
          host: 'bench.localhost',
          authorization: `Bearer ${token}`,
          'content-type': 'application/json',
        }
        for (const findingId of ids) {
          const url = `http://${servers[index % replicas].listen}${BASE_PATH}/${findingId}/purchase`
          const body = canonical(purchaseRequest({ findingId, maxPrice: 10 }, principal.public_key))
          const [response] = await once(
            request(url, { method: 'POST', agent, headers }).end(body),
            'response',
          )
          const answer = await text(response)
          if (!answer.includes('"verdict":"allow"')) throw new Error(answer)
        }
      }),
    )
  try {
    while (servers.length < replicas) {
      const listen = `127.0.0.1:${await freePort()}`
      const args = ['finding', 'operator', 'serve', '--profile', served, '--listen', listen, '--replays', '0']
      const child = spawn(bin, args, { stdio: ['ignore', 'pipe', 'inherit'] })
      const ended = once(child, 'close')
      servers.push({ listen, child, ended })
      await Promise.race([once(child.stdout, 'data'), ended])
    }
    await buyAll(findings.slice(0, WARM_UP))
    const began = performance.now()
    await buyAll(findings.slice(WARM_UP))
    return (BUYERS * FINDINGS * 1000) / (performance.now() - began)
  } finally {
    agent.destroy()
    for (const { child } of servers) child.kill()
    await Promise.all(servers.map(({ ended }) => ended))
  }
}

if (process.argv[1] === import.meta.filename) console.log((await hostedFigures()).map(describe).join('\n'))
