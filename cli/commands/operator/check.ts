import { type Checked, checkVenue } from '../../../core/check.js'
import { must } from '../../../spec/result.js'
import { short } from '../../output.js'
import { withSite } from '../../venue/site.js'
import type { HandlerOf, Output } from '../declare.js'
import type * as declared from './index.js'

export const check: HandlerOf<typeof declared.check> = ({ profile }) =>
  withSite(profile, async ({ venue }) => shownCheck(must(await checkVenue(venue.store))), {
    unverified: true,
  })

export function shownCheck(json: Checked): Output {
  const { laws, transfers, steps } = json.checked
  const broken = json.violations.map(({ law, message }) => `${law}: ${short(message)}`)
  const summary = `${json.ok ? 'ok' : `${broken.length} violations`}: ${laws} laws over ${transfers} transfers and ${steps} steps`
  return { json, text: [...broken, summary].join('\n'), failed: !json.ok }
}
