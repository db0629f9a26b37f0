// The venue's HTTP server, made from the route table.
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import type { JobResult } from '../../core/work/apply.js'
import { canonical } from '../../spec/canonical.js'
import { decode, type Shape } from '../../spec/codec.js'
import { readLoose, readStrict } from '../../spec/ingress.js'
import { KiB } from '../../spec/limits/units.js'
import {
  MAX_BODY_BYTES,
  MAX_BYTES_IN_FLIGHT,
  MAX_CONNECTIONS,
  MAX_JOB_WAIT_SECS,
  MAX_REQUESTS_IN_FLIGHT,
} from '../../spec/limits/venue.js'
import { abort, ensure, must } from '../../spec/result.js'
import { BASE_PATH, Bytes, isPublic, type Route, type RouteName, routes } from '../../spec/routes.js'
import { CONSOLE } from '../console/parts.js'
import { operatorConsole } from '../console/routes.js'
import type { Site } from '../venue/site.js'
import { awaitJob } from '../venue/work.js'
import { actingIn, authorize, identify, type Identity, STRANGER } from './access.js'
import { type AppOptions, createApp } from './app.js'
import { type Call, handlers } from './handlers.js'
import { allowance, type Allowance, JOIN_RATE, limitRates } from './throttle.js'
import { allowSlowUploads } from './uploads.js'

declare module 'fastify' {
  interface FastifyRequest {
    site: Site
    identity: Identity
  }
  interface FastifyContextConfig {
    /** The route is the process's own, and its requests have no `site`. */
    venueless?: boolean
  }
}

/** Serves one site, or whichever `sites` finds for each request. */
export async function createServer(
  sites: Site | ((request: FastifyRequest) => Site),
  options: AppOptions = {},
): Promise<FastifyInstance> {
  const app = createApp(options)
  const closing = new AbortController()
  app.addHook('preClose', async () => closing.abort())
  const requireTenantRate = await limitRates(app)
  app.addHook('onRequest', async (request, reply) => {
    // Until its token is looked up.
    request.identity = STRANGER
    if (request.routeOptions.config.venueless) return
    request.site = typeof sites === 'function' ? sites(request) : sites
    // Before the token is looked up, so that one tenant's flood costs the shared database nothing.
    if (request.site.venue.settings.quotas) await requireTenantRate(request)
    request.identity = await identify(request.site, request.headers.authorization)
    if (request.identity.kind !== 'stranger' || !app.isCrowded()) return
    reply.header('connection', 'close')
    abort('overloaded', `more than ${MAX_CONNECTIONS} connections are open`)
  })
  const bounds = {
    closing: closing.signal,
    markUpload: allowSlowUploads(app.server),
    holdBytes: allowance(MAX_BYTES_IN_FLIGHT, 'bytes of requests and answers under way'),
    holdRequests: allowance(MAX_REQUESTS_IN_FLIGHT, 'requests under way'),
  }
  for (const name of Object.keys(routes) as RouteName[]) mount(app, name, bounds)
  await app.register(operatorConsole, { prefix: CONSOLE })
  return app
}

interface Bounds {
  readonly closing: AbortSignal
  markUpload(request: FastifyRequest['raw']): void
  readonly holdBytes: Allowance
  readonly holdRequests: Allowance
}

/** Bodies and answers up to this size are bounded by the limit on connections, and cost nothing to count. */
const SMALL_BYTES = 64 * KiB

function mount<Name extends RouteName>(app: FastifyInstance, name: Name, bounds: Bounds): void {
  const route: Route = routes[name]
  const bodyLimit = route.maxBytes ?? MAX_BODY_BYTES
  const hold = (reply: FastifyReply, bytes: number): void => {
    if (bytes > SMALL_BYTES) bounds.holdBytes(reply, bytes)
  }
  app.route({
    method: route.method,
    url: BASE_PATH + route.path,
    bodyLimit,
    config: name === 'join' ? { rateLimit: JOIN_RATE } : {},
    // Before the body is read, so that a stranger cannot make the venue buffer one.
    async preParsing({ site, identity, headers, raw }, reply) {
      authorize(route, identity, site.venue.settings)
      if (route.input === Bytes) bounds.markUpload(raw)
      if (!isPublic(route)) bounds.holdRequests(reply, 1)
      if (route.method === 'POST')
        hold(reply, Math.min(Number(headers['content-length'] ?? bodyLimit), bodyLimit))
    },
    async handler(request, reply) {
      const { site, identity, headers } = request
      const isJson = name !== 'purchase' || /^application\/json\b/i.test(headers['content-type'] ?? '')
      ensure(isJson, 'wrong_media_type', 'the body must be application/json')
      // The route's own codecs have decoded both parts, so they are of the types that its handler takes.
      const call = {
        params: route.params && must(decode(route.params, request.params, 'the path')),
        input: route.input && inputOf(route, route.input, request),
        identity: actingIn(route, identity),
        request,
        reply,
        isWanted: () => !bounds.closing.aborted && !request.socket.destroyed,
        finished: (id) => waitForJob(reply, id, bounds.closing),
        ...site,
      } as Call<Name>
      const answer = canonical(await handlers[name](call))
      hold(reply, answer.length)
      return reply.type('application/json').send(answer)
    },
  })
}

function waitForJob(
  { request, raw: response }: FastifyReply,
  id: string,
  closing: AbortSignal,
): Promise<JobResult> {
  // The timeout of an earlier answer on a pipelined connection must not cut the wait.
  response.setTimeout(0)
  const deadline = Date.now() + MAX_JOB_WAIT_SECS * 1000
  return awaitJob(request.site.venue, id, () => {
    const mayWait = Date.now() < deadline && !closing.aborted && !request.socket.destroyed
    ensure(mayWait, 'job_pending', 'the replay is still running')
  })
}

function inputOf(
  { method, strict, maxBytes = MAX_BODY_BYTES }: Route,
  codec: Shape,
  { query, body }: FastifyRequest,
): unknown {
  if (method === 'GET') return must(decode(codec, query, 'the query'))
  const bytes = body instanceof Uint8Array ? body : Buffer.alloc(0)
  return codec === Bytes ? bytes : must((strict ? readStrict : readLoose)(codec, bytes, maxBytes, 'the body'))
}
