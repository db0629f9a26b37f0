// What a seller's source must be before anything in it runs.
import { posix } from 'node:path'
import { MAX_PAYLOAD_BYTES } from '../../spec/limits/artifacts.js'
import { MAX_SOURCE_BYTES, MAX_SOURCE_FILES } from '../../spec/limits/replay.js'
import { KiB } from '../../spec/limits/units.js'
import { abort, ensure } from '../../spec/result.js'
import { type Change, changesBetween, isManifest, type Judges, judgesOf } from './judges.js'
import { isInner, within } from './request.js'
import type { File, Snapshot, Trees, Workspace } from './sandbox.js'
import type { FixRequest } from './types.js'

const SYMLINK = '120000'
const SUBMODULE = '160000'
const PATH_MAX = 4 * KiB

/** Checks the copied source, and finds the changes that alter its tests. It aborts on a refusal. */
export async function examine(
  workspace: Workspace,
  trees: Trees,
  snapshot: Snapshot,
  request: FixRequest,
): Promise<Judges> {
  const base = checkFiles(await trees.list(snapshot.base), 'the base')
  const candidate = checkFiles(await trees.list(snapshot.candidate), 'the candidate')
  const included = checkFiles(snapshot.included ? await trees.list(snapshot.included) : [], '--include')
  const tracked = [...base, ...candidate]
  const changes = changesBetween(base, candidate)

  checkChanges(changes)
  checkNamed('--test-path', request.testPaths, tracked)
  checkNamed('--fix-path', request.fixPaths, tracked)
  checkIncluded(snapshot.includes, included, tracked)
  await checkLinks(workspace, trees, [...tracked, ...included])

  const packageJsons = tracked.filter(({ path }) => path === 'package.json')
  const changed = changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat())
  const manifests = [...packageJsons, ...changed.filter(({ path }) => isManifest(path))]
  return judgesOf(changes, request, await readTexts(trees, manifests), packageJsons)
}

/** The patch travels as a JSON string, beside two results for each command and a few short members. */
export function checkPatchFits(patch: string, tests: readonly string[]): void {
  const bytes = Buffer.byteLength(JSON.stringify([patch, tests, tests])) + 32 * KiB
  ensure(
    bytes <= MAX_PAYLOAD_BYTES,
    'too_large',
    `the patch makes a payload of ${bytes} bytes, over the limit of ${MAX_PAYLOAD_BYTES}`,
  )
}

export function checkSize(what: string, files: number, bytes: number): void {
  ensure(files <= MAX_SOURCE_FILES, 'too_large', `${what} is over the limit of ${MAX_SOURCE_FILES} files`)
  ensure(bytes <= MAX_SOURCE_BYTES, 'too_large', `${what} is over the limit of ${MAX_SOURCE_BYTES} bytes`)
}

const sizeOf = (files: readonly File[]): number => files.reduce((sum, { bytes }) => sum + bytes, 0)

export function checkFiles(files: File[], what: string): File[] {
  checkSize(what, files.length, sizeOf(files))
  const odd = files.find(({ path }) => !isInner(path))
  ensure(!odd, 'source_unusable', `${what} holds the path ${odd?.path}, which no checkout can have`)
  return files
}

function checkChanges(changes: readonly Change[]): void {
  ensure(changes.length > 0, 'empty_patch', 'the base and the candidate have the same files')
  const moved = changes.find(({ before, after }) => [before?.mode, after?.mode].includes(SUBMODULE))
  ensure(!moved, 'source_unusable', `a patch cannot carry the change to the submodule ${moved?.path}`)
}

function checkNamed(flag: string, paths: readonly string[], tracked: readonly File[]): void {
  const absent = paths.find((named) => !tracked.some(({ path }) => within(named, path)))
  ensure(absent === undefined, 'bad_path', `${flag} ${absent} is in neither revision`)
}

/** Included files lie over both runs, so they must not stand in for anything that a buyer has. */
function checkIncluded(includes: readonly string[], included: File[], tracked: readonly File[]): void {
  const stray = included.find(({ path }) => !includes.some((include) => within(include, path)))
  ensure(!stray, 'bad_path', `${stray?.path} is in no included directory`)
  for (const include of includes) {
    const isPlaceholder = ({ path, mode }: File): boolean =>
      mode === SUBMODULE ||
      (mode !== SYMLINK && [`${include}/.gitignore`, `${include}/.gitkeep`].includes(path))
    const clash = tracked.find(
      (file) => (within(include, file.path) || within(file.path, include)) && !isPlaceholder(file),
    )
    ensure(!clash, 'bad_path', `--include ${include} overlaps ${clash?.path}, which git tracks`)
  }
}

/** A link may lead to the checkout, or to what a test sees anyway, as a virtual environment's python does. */
async function checkLinks(workspace: Workspace, trees: Trees, files: readonly File[]): Promise<void> {
  const links = files.filter(({ mode }) => mode === SYMLINK)
  const long = links.find(({ bytes }) => bytes >= PATH_MAX)
  ensure(!long, 'source_unusable', `the symbolic link ${long?.path} is longer than any path`)
  const targets = await readTexts(trees, links)
  for (const { path, id } of links) {
    const target = targets.get(id) ?? ''
    const stays = posix.isAbsolute(target)
      ? workspace.shows(posix.normalize(target))
      : !within('..', posix.join(posix.dirname(path), target))
    if (!stays) abort('outside_root', `the symbolic link ${path} leads out of the repository, to ${target}`)
  }
}

async function readTexts(trees: Trees, files: readonly File[]): Promise<Map<string, string>> {
  const distinct = [...new Map(files.map((file) => [file.id, file])).values()]
  ensure(
    sizeOf(distinct) <= MAX_PAYLOAD_BYTES,
    'too_large',
    `the source's manifests or links are over the limit of ${MAX_PAYLOAD_BYTES} bytes`,
  )
  const blobs = await trees.read(distinct.map(({ id }) => id))
  return new Map(distinct.map(({ id }, index) => [id, new TextDecoder().decode(blobs[index])]))
}
