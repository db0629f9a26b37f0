import { setTimeout as sleep } from 'node:timers/promises'
import { auditBundle, startAudit } from '../../../core/audit/round.js'
import { tick } from '../../../core/tick.js'
import { integer } from '../../../spec/codec.js'
import { abort } from '../../../spec/result.js'
import { audits } from '../../../store/venue/tables/index.js'
import { totalsOf } from '../../../store/venue/totals.js'
import { labelled, short } from '../../output.js'
import { keep, withSite } from '../../venue/site.js'
import { workOnce } from '../../venue/work.js'
import { shownAudit } from '../browse/audit.js'
import type { HandlerOf } from '../declare.js'
import { typed } from '../typed.js'
import type * as declared from './index.js'

const AUDIT_POLL_MILLIS = 100

export const tickOnce: HandlerOf<typeof declared.tick> = ({ profile }, { progress }) =>
  withSite(profile, async (site) => {
    let ticked = await tick(site.venue)
    let reconciledJobs = 0
    for (; await workOnce(site, { show: progress }); reconciledJobs++) ticked = await tick(site.venue)
    const { listings, proofs, terminals, purchases, captures } = await site.venue.read(({ tx }) =>
      totalsOf(tx),
    )
    const failures = ticked.failures.map(({ chore, id, refusal }) => ({ chore, id, error: refusal.cause }))
    const failedAdmissionJobs = failures
      .filter(({ chore }) => chore === 'jobs')
      .map(({ id, error }) => ({ findingId: id, error }))
    const counts = {
      bundleCount: listings,
      proofCount: proofs,
      terminalCount: terminals,
      purchaseJobCount: purchases,
      captureCount: captures,
    }
    const jobs = { reconciledJobs, failedAdmissionJobCount: failedAdmissionJobs.length, failedAdmissionJobs }
    return {
      json: { schema: 'chio.finding.operator-tick.v1', ...counts, ...jobs, failures },
      text: labelled({
        bundles: listings,
        proofs,
        terminals,
        purchase_jobs: purchases,
        captures,
        reconciled_jobs: reconciledJobs,
        failed_admission_jobs: failedAdmissionJobs.length,
      }),
      notes: failures.map(({ chore, id, error }) => `${chore} ${short(id)}: ${error}`).join('\n'),
    }
  })

export const audit: HandlerOf<typeof declared.audit> = ({ profile, rate }, { progress }) =>
  withSite(profile, async (site) => {
    const { venue } = site
    const chosen = typed(integer(1, 10_000), '--rate', rate)
    const { audit_id, epoch_index } = await venue.write((scope) =>
      startAudit(scope, chosen ?? scope.settings.auditRate),
    )
    while ((await venue.read(({ tx }) => tx.get(audits, { audit_id }))).state !== 'reported') {
      const stopped = (await tick(venue)).failures.find(({ chore }) => chore === 'audits')?.refusal
      if (stopped) abort(stopped.code, stopped.cause)
      if (!(await workOnce(site, { show: progress }))) await sleep(AUDIT_POLL_MILLIS)
    }
    const bundle = await venue.read((scope) => auditBundle(scope, epoch_index))
    return shownAudit(bundle, keep(site, 'reports', `audit-${epoch_index}.json`, bundle))
  })
