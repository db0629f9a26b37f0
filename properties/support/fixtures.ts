// Listings and replays without the sandbox, for tests and benchmarks of everything that comes after it.
import { type FixRun, Orders, type Round, Runs as StoredRuns } from '../../core/jobs/orders.js'
import { activePrincipal } from '../../core/operator/principals.js'
import { admit } from '../../core/sale/admit.js'
import { packageFix, sealedFix } from '../../core/sale/package.js'
import type { Venue } from '../../core/venue/venue.js'
import { sha256 } from '../../spec/canonical.js'
import type { FixSubmission } from '../../spec/messages/seller.js'
import type { Refusal } from '../../spec/result.js'
import { complete, hasLeasableJob, lease } from '../../store/venue/jobs.js'

const toolchain = [{ program: 'sh', version: 'fixture' }]

/** Admits a fix through the real pipeline, from the point at which a worker would have replayed it. */
export function listFix(
  venue: Venue,
  seller: string,
  terms: Partial<FixSubmission> & { patch?: string } = {},
): Promise<string> {
  return venue.write(async (scope) => {
    const { tx, vault } = scope
    const { baseRevision = scope.nonce().slice(0, 40), patch = `a patch for ${baseRevision}\n` } = terms
    const result = (exitCode: number) => [
      {
        command: 'sh check.sh',
        exitCode,
        stdoutSha256: sha256(''),
        stderrSha256: sha256(''),
        durationMillis: 1,
      },
    ]
    const fix = {
      repository: 'fixture',
      baseRevision,
      candidateRevision: 'c'.repeat(40),
      patch,
      baseline: result(1),
      candidate: result(0),
    }
    const limits = { timeoutMillis: 1000, memoryBytes: 2 ** 30, tasks: 64 }
    const named = {
      commands: ['sh check.sh'],
      testPaths: [],
      fixPaths: [],
      includes: [],
      changedTestFiles: [],
    }
    const run: FixRun = {
      parameters: { baseRevision, ...named, sandbox: 'strict', limits, toolchain },
      candidateRevision: fix.candidateRevision,
      payloadSha256: await vault.put(tx, sealedFix(fix)),
      sourceSha256: await vault.put(tx, `the source of ${baseRevision}`),
      toolchains: [],
      results: { baseline: sha256('baseline'), candidate: sha256('candidate') },
    }
    const submission = { topic: 'coding/fixture', priceUnits: 300, ...terms }
    const draft = await packageFix(scope, await activePrincipal(tx, seller, 'seller'), submission, run)
    await admit(scope, draft)
    return draft.finding.finding_id
  })
}

type Shown = 'holds' | 'contradicts' | 'times_out' | 'contradicts_elsewhere'

/** What every round shows, what each of them shows, or why the replay could not run. */
export type Runs = Shown | [Shown, Shown, Shown] | Refusal

function roundOf(shown: Shown): Round {
  const phase = (exitCode: number, terminal: Round['baseline']['terminal'] = 'completed') => ({
    terminal,
    exitCode,
    reportSha256: sha256(shown),
  })
  return {
    toolchain: shown === 'contradicts_elsewhere' ? [] : toolchain,
    baseline: phase(1),
    candidate: shown === 'times_out' ? phase(137, 'timed_out') : phase(Number(shown !== 'holds')),
  }
}

/** Takes the place of a worker for one queued replay. False if there was none. */
export async function scriptedWork(venue: Venue, runs: (findingId: string) => Runs): Promise<boolean> {
  if (!(await venue.read(({ tx }) => hasLeasableJob(tx)))) return false
  return venue.write(async ({ tx }) => {
    const job = await lease(tx)
    if (!job) return false
    const order = await Orders.get(tx, job.job_id)
    const shown: Runs =
      'reproduce' in order
        ? runs(order.reproduce)
        : { code: 'sandbox_failed', cause: 'this market has no sandbox' }
    const rounds = typeof shown === 'string' ? [shown, shown, shown] : shown
    await complete(tx, job)
    await StoredRuns.put(
      tx,
      job.job_id,
      Array.isArray(rounds) ? { rounds: rounds.map(roundOf) } : { refusal: rounds },
    )
    return true
  })
}
