// The hosting guide works as written: the built command runs it against a real PostgreSQL database.
import { expect, test } from 'vitest'
import { runGuide } from '../support/guide.js'
import { needs } from '../support/index.js'
import { freshDatabase } from '../support/postgres.js'

test('the guide to hosting', async (context) => {
  needs(context, 'curl', 'jq')
  const printed = await runGuide(context, 'docs/hosting.md', {
    CHIO_ADMIN_DATABASE: await freshDatabase(context),
  })
  for (const promised of [
    /hosted_profile: +valid/,
    /ok: \d+ laws/,
    /chio_requests_total{tenant="acme".*acceptances",status="200"} 1/,
    /canary_decision: +promote/,
  ])
    expect(printed).toMatch(promised)
})
