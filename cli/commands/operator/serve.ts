import { MAX_RUNNING_JOBS } from '../../../spec/limits/venue.js'
import { listen, untilSignal } from '../../server/app.js'
import { startBackground } from '../../server/background.js'
import { createServer } from '../../server/server.js'
import { loopbackAddress } from '../../venue/address.js'
import { withSite } from '../../venue/site.js'
import type { HandlerOf } from '../declare.js'
import type * as declared from './index.js'

export const serve: HandlerOf<typeof declared.serve> = async ({ profile }, context) => {
  await withSite(
    profile,
    async (site) => {
      const app = await createServer(site, { logger: { level: 'warn', stream: process.stderr } })
      const stopped = untilSignal()
      const url = await listen(app, loopbackAddress(site.profile.listen))
      const background = startBackground(site, app.log, { workers: MAX_RUNNING_JOBS })
      context.print({ json: { listen: url }, text: `serving at ${url}` })
      await stopped
      await Promise.all([app.close(), background.stop()])
    },
    { serve: true },
  )
  // A replay that is still running dies with the process, and its lease brings it back.
  process.exit()
}
