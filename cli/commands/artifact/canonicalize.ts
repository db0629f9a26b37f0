import { canonical } from '../../../spec/canonical.js'
import type { HandlerOf } from '../declare.js'
import type { canonicalizeArtifact } from './index.js'
import { readJson } from './read.js'

/** The bytes are JSON already, so `--json` changes nothing. */
export const canonicalize: HandlerOf<typeof canonicalizeArtifact> = async ({ file }) => {
  const value = await readJson(file)
  return { json: value, text: canonical(value), verbatim: true }
}
