// What a serving process does besides answering: it ticks, and it runs replays.
import { setTimeout as sleep } from 'node:timers/promises'
import type { FastifyBaseLogger } from 'fastify'
import { tick } from '../../core/tick.js'
import { attempt, isRefused, must } from '../../spec/result.js'
import type { Site } from '../venue/site.js'
import { workOnce } from '../venue/work.js'

const TICK_MILLIS = 250
const IDLE_WORKER_MILLIS = 60

export interface Background {
  /** Resolves when no tick is in progress. A replay is left to its lease. */
  stop(): Promise<void>
}

type Log = Pick<FastifyBaseLogger, 'warn' | 'error'>

export function startBackground(
  site: Site,
  log: Log,
  { workers, ticks = true }: { workers: number; ticks?: boolean },
): Background {
  const stopping = new AbortController()
  const repeat = async (millis: number, work: () => Promise<unknown>): Promise<void> => {
    let last = ''
    while (!stopping.signal.aborted) {
      const done = await attempt(work).catch(
        (error: unknown) => void (stopping.signal.aborted || log.error(error)),
      )
      const trouble = done && isRefused(done) ? done.left : undefined
      if (trouble && trouble.cause !== last) log.warn(trouble, 'background work was refused')
      last = trouble?.cause ?? ''
      if (!done || isRefused(done) || done.right !== true)
        await sleep(millis, undefined, stopping).catch(() => {})
    }
  }
  let reported = new Set<string>()
  const tickOnce = async (): Promise<void> => {
    const { store } = site.venue
    if (store.poisoned) {
      log.error('a commit ended with an unknown outcome; resuming from what is stored')
      must(await store.rejoin())
    }
    // A chore that keeps failing is logged when it starts to, not four times a second.
    const failures = new Map(
      (await tick(site.venue)).failures.map((failure) => [JSON.stringify(failure), failure]),
    )
    for (const [key, failure] of failures) if (!reported.has(key)) log.warn(failure, 'a chore was refused')
    reported = new Set(failures.keys())
  }
  for (let count = 0; count < workers; count++) void repeat(IDLE_WORKER_MILLIS, () => workOnce(site))
  const ticking = ticks ? repeat(TICK_MILLIS, tickOnce) : undefined
  return {
    async stop() {
      stopping.abort()
      await ticking
    },
  }
}
