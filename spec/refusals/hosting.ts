import { stage } from './entry.js'

export const hostingRefusals = stage('hosting', {
  bad_deployment: [
    400,
    'A deployment can be served, and safely.',
    'Correct the profile or the flag; see docs/hosting.md.',
  ],
  unknown_tenant: [
    404,
    'The Host header names an enabled tenant.',
    "Use the endpoint in the tenant's credentials.",
  ],
  untrusted_peer: [403, 'Plain HTTP comes only from a trusted proxy.', 'Use the public endpoint.'],
  spend_quota: [
    403,
    "A tenant's purchases stay within its monthly quota.",
    'Wait for the next UTC month, or ask the host to raise maxMonthlySpendUnits.',
  ],
  not_ready: [503, 'A replica reaches its database, and is not shutting down.', 'Ask another replica.'],
})
