// The venue's HTTP server, made from the route table.
import rateLimit from '@fastify/rate-limit'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import { decode, type Shape } from '../../spec/codec.js'
import { readLoose, readStrict } from '../../spec/ingress.js'
import { MAX_BODY_BYTES, MAX_JOB_WAIT_SECS } from '../../spec/limits/venue.js'
import { ensure, must, Refused } from '../../spec/result.js'
import { BASE_PATH, Bytes, type Route, type RouteName, routes } from '../../spec/routes.js'
import type { Site } from '../venue/site.js'
import { awaitJob } from '../venue/work.js'
import { authorize, identify, type Identity } from './access.js'
import { type AppOptions, createApp, sendJson } from './app.js'
import { operatorConsole } from './console.js'
import { type Call, handlers } from './handlers.js'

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
  await app.register(rateLimit, {
    timeWindow: 1000,
    max: (request) => request.site.venue.settings.rateLimit,
    keyGenerator: ({ site, identity, ip }) =>
      typeof identity === 'object'
        ? `principal ${identity.public_key}`
        : `${site.directory} ${identity ?? ip}`,
    addHeadersOnExceeding: {
      'x-ratelimit-limit': false,
      'x-ratelimit-remaining': false,
      'x-ratelimit-reset': false,
    },
    errorResponseBuilder: (_, { max }) =>
      new Refused({ code: 'rate_limited', cause: `the limit is ${max} requests a second` }),
  })
  const tenantRate = app.createRateLimit({
    max: ({ site }) => site.venue.settings.quotas?.maxRequestsPerSecond ?? 0,
    keyGenerator: ({ site }) => site.directory,
  })
  app.addHook('onRequest', async (request) => {
    if (request.routeOptions.config.venueless) return
    request.site = typeof sites === 'function' ? sites(request) : sites
    // Before the token is looked up, so that one tenant's flood costs the shared database nothing.
    const rate = request.site.venue.settings.quotas && (await tenantRate(request))
    if (rate && !rate.isAllowed)
      ensure(!rate.isExceeded, 'rate_limited', `the tenant's quota is ${rate.max} requests a second`)
    request.identity = await identify(request.site, request.headers.authorization)
  })
  for (const name of Object.keys(routes) as RouteName[]) mount(app, name, closing.signal)
  await app.register(operatorConsole)
  return app
}

function mount<Name extends RouteName>(app: FastifyInstance, name: Name, closing: AbortSignal): void {
  const route: Route = routes[name]
  app.route({
    method: route.method,
    url: BASE_PATH + route.path,
    bodyLimit: route.maxBytes ?? MAX_BODY_BYTES,
    // Before the body is read, so that a stranger cannot make the venue buffer one.
    preParsing: async (request) => authorize(route, request.identity),
    async handler(request, reply) {
      const { site, identity } = request
      if (name === 'purchase')
        ensure(
          /^application\/json\b/i.test(request.headers['content-type'] ?? ''),
          'wrong_media_type',
          'the body must be application/json',
        )
      const deadline = Date.now() + MAX_JOB_WAIT_SECS * 1000
      const mayWait = (): void =>
        ensure(
          Date.now() < deadline && !closing.aborted && !request.socket.destroyed,
          'job_pending',
          'the replay is still running',
        )
      // The route's own codecs have decoded both parts, so they are of the types that its handler takes.
      const call = {
        ...site,
        params: route.params && must(decode(route.params, request.params, 'the path')),
        input: route.input && inputOf(route, route.input, request),
        principal: identity === 'operator' ? undefined : identity,
        finished: (id) => awaitJob(site.venue, id, mayWait),
      } as Call<Name>
      return sendJson(reply, await handlers[name](call))
    },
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
