import { readDeployment } from '../../hosted/profile.js'
import { inspect } from '../../hosted/validate.js'
import { labelled } from '../../output.js'
import type { HandlerOf } from '../declare.js'
import type * as declared from './index.js'

export const validate: HandlerOf<typeof declared.validate> = async ({ profile: path }) => {
  const deployment = await readDeployment(path)
  const { schema, deploymentId, publicEndpoint, tenants, worker, release } = deployment.profile
  const { problems, signerCount } = await inspect(deployment)
  const json = {
    schema: 'chio.finding.hosted-profile-validation.v1',
    profileSchema: schema,
    deploymentId,
    publicEndpoint,
    tenantCount: tenants.length,
    signerCount,
    workerMaxInstances: worker.maxInstances,
    artifactSha256: release.artifactSha256,
    valid: problems.length === 0,
    problems,
  }
  const text = labelled({
    hosted_profile: json.valid ? 'valid' : 'invalid',
    deployment: deploymentId,
    endpoint: publicEndpoint,
    tenants: tenants.length,
    signers: signerCount,
  })
  return { json, text, notes: problems.join('\n'), failed: !json.valid }
}
