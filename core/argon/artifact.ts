// A built artifact: the package's sources as they were checked, under a digest. Loading compiles them again,
// so an artifact outlives any change to the compiled form.
import { createHash } from 'node:crypto'
import * as E from 'fp-ts/lib/Either.js'
import { closed, list, literal } from '../../spec/codec.js'
import { Str } from '../../spec/scalars.js'
import { compile } from './compile/index.js'
import type { Outcome } from './diagnostics.js'
import type { Program } from './program.js'

const FORMAT = 'chio.argon.artifact.v1'
const Artifact = closed({
  format: literal(FORMAT),
  sha256: Str,
  files: list(closed({ name: Str, text: Str })),
})

const digestOf = (files: unknown): string => createHash('sha256').update(JSON.stringify(files)).digest('hex')

export function toArtifact({ sources }: Program): string {
  const files = sources.files.map(({ name, text }) => ({ name, text }))
  return JSON.stringify({ format: FORMAT, sha256: digestOf(files), files })
}

export function fromArtifact(text: string): Outcome<Program> {
  const parsed = E.getOrElse((): unknown => undefined)(E.tryCatch((): unknown => JSON.parse(text), String))
  if (Artifact.is(parsed) && digestOf(parsed.files) === parsed.sha256)
    return compile(Object.fromEntries(parsed.files.map(({ name, text }) => [name, text])), false)
  return E.left([
    { code: 'OE9009', severity: 'error', message: 'this is not an Argon artifact, or it is damaged' },
  ])
}
