import { setTimeout as sleep } from 'node:timers/promises'
import type { EscrowService } from '../../../core/escrow/service.js'
import { attempt, isRefused, must } from '../../../spec/result.js'
import { createEscrowServer } from '../../escrow/server.js'
import { readServiceProfile, withService } from '../../escrow/site.js'
import { listen, untilSignal } from '../../server/app.js'
import { loopbackAddress } from '../../venue/address.js'
import type { HandlerOf } from '../declare.js'
import type * as declared from './index.js'

const SWEEP_MILLIS = 500

export const serve: HandlerOf<typeof declared.serve> = async ({ profile }, context) => {
  const address = loopbackAddress((await readServiceProfile(profile)).listen)
  async function run(service: EscrowService): Promise<undefined> {
    const app = createEscrowServer(service, { logger: { level: 'warn', stream: process.stderr } })
    const stopping = new AbortController()
    void untilSignal().then(() => stopping.abort())
    const url = await listen(app, address)
    context.print({ json: { listen: url }, text: `serving at ${url}` })
    while (!stopping.signal.aborted) {
      const swept = await attempt(() => sweep(service))
      if (isRefused(swept)) app.log.warn(swept.left, 'refunds were refused')
      await sleep(SWEEP_MILLIS, undefined, stopping).catch(() => {})
    }
    return app.close()
  }
  return withService(profile, run, { serve: true })
}

async function sweep(service: EscrowService): Promise<void> {
  if (service.store.poisoned) must(await service.store.rejoin())
  await service.refundOverdue()
}
