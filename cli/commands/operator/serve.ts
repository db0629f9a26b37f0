import { setTimeout as sleep } from 'node:timers/promises'
import { edgeIn, listenerOf } from '../../hosted/edge.js'
import { createLog } from '../../hosted/log.js'
import { createReplica } from '../../hosted/replica.js'
import { closeAll, openServing } from '../../hosted/venues.js'
import { listen, untilSignal } from '../../server/app.js'
import { startBackground } from '../../server/background.js'
import { forked } from '../../venue/replayers.js'
import type { HandlerOf } from '../declare.js'
import type * as declared from './index.js'

export const serve: HandlerOf<typeof declared.serve> = async (flags, context) => {
  const edge = edgeIn(flags)
  const log = createLog(flags.logLevel)
  const draining = new AbortController()
  const serving = await openServing(flags.profile)
  try {
    const listener = await listenerOf(
      flags.listen ?? serving.listen,
      { ...serving.edge, ...edge },
      serving.directory,
    )
    const app = await createReplica(serving, listener, log, draining.signal)
    const stopped = untilSignal()
    const url = await listen(app, listener.address)
    const workers = flags.replays ?? serving.replays
    const background = startBackground(serving.venues, log, { workers, replayer: forked })
    context.print({ json: { listen: url }, text: `serving at ${url}` })
    await stopped
    log.info('shutting down')
    draining.abort()
    await sleep(flags.drain * 1000)
    await Promise.all([app.close(), background.stop()])
  } finally {
    await closeAll(serving.venues)
  }
  // A replay that is still running dies with the process, and its lease brings it back.
  return undefined
}
