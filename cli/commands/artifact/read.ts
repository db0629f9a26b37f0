import { AnyJson, type Reader } from '../../../spec/codec.js'
import { readLoose } from '../../../spec/ingress.js'
import { MAX_ARTIFACT_FILE_BYTES } from '../../../spec/limits/artifacts.js'
import { must } from '../../../spec/result.js'
import { readBytes } from '../../host/files.js'

export const readAs = async <A>(codec: Reader<A>, path: string, maxBytes: number): Promise<A> =>
  must(readLoose(codec, await readBytes(path, maxBytes), maxBytes, path === '-' ? 'standard input' : path))

export const readJson = (path: string): Promise<unknown> => readAs(AnyJson, path, MAX_ARTIFACT_FILE_BYTES)
