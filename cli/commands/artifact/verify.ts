import { inspect } from '../../../core/signing/inspect.js'
import { Key } from '../../../spec/key.js'
import { ensure, must } from '../../../spec/result.js'
import { labelled } from '../../output.js'
import type { HandlerOf } from '../declare.js'
import type { verifyArtifact } from './index.js'
import { readJson } from './read.js'

export const verify: HandlerOf<typeof verifyArtifact> = async ({ file, signer }) => {
  ensure(signer === undefined || Key.is(signer), 'usage', `--signer expects ${Key.name}`)
  const found = must(inspect(await readJson(file), signer))
  const { schema, digest, pinned } = found
  return {
    json: found,
    text: labelled({ schema, digest, signer: found.signer ?? 'none (unsigned)', pinned }),
    notes:
      found.signer && !pinned
        ? 'The signature holds, but anyone can sign. Give --signer KEY to check who did.'
        : undefined,
  }
}
