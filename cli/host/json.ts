// JSON files, read through a codec.
import type { Reader } from '../../spec/codec.js'
import { readLoose, readStrict } from '../../spec/ingress.js'
import { MAX_PROFILE_BYTES, MAX_PROOF_BYTES } from '../../spec/limits/venue.js'
import { must } from '../../spec/result.js'
import { readBytes } from './files.js'

/** A file that people edit. */
export const readEdited = async <A>(
  codec: Reader<A>,
  path: string,
  maxBytes = MAX_PROFILE_BYTES,
): Promise<A> => must(readLoose(codec, await readBytes(path, maxBytes), maxBytes, path))

/** A file that must be exactly its own canonical form. */
export const readSigned = async <A>(codec: Reader<A>, path: string, maxBytes = MAX_PROOF_BYTES): Promise<A> =>
  must(readStrict(codec, await readBytes(path, maxBytes), maxBytes, path === '-' ? 'the input' : path))
