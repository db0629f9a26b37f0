// Which of a patch's changes alter the tests rather than the code under test, and the two trees that follow.
import { posix } from 'node:path'
import { namedBy, withScripts, wordsOf } from './commands.js'
import { samePytestSections, sameRunnerMembers, scriptsOf, withRunnerMembers } from './manifest.js'
import { within } from './request.js'
import type { Edit, File } from './sandbox.js'
import type { FixRequest } from './types.js'

/** A path whose file differs. A rename is a deletion and an addition. */
export interface Change {
  readonly path: string
  readonly before?: File
  readonly after?: File
}

/** The text of each package.json, pyproject.toml and setup.cfg that matters, by blob id. */
export type Texts = ReadonlyMap<string, string>

export interface Judges {
  /** The changes to test files and runner configuration. */
  readonly changes: Change[]
  /** Gives the base the candidate's tests. */
  readonly overlay: Edit[]
  /** Gives the candidate back the tests that it changed or deleted. */
  readonly putBack: Edit[]
}

const TEST_DIRECTORY = /(^|\/)(tests?|__tests__)\//
const TEST_NAME = /\.(test|spec)\.|^test_.*\.py$|_test\.(py|go)$|^conftest\.py$|^test\.[cm]?[jt]s$/
const RUNNER_NAME =
  /^(\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.npmrc|\.mocharc\..*|(jest|vitest|ava|playwright)\.(config|workspace)\..*)$/
const MAKEFILE = /^(GNUm|M|m)akefile$/

export const isManifest = (path: string): boolean =>
  ['package.json', 'pyproject.toml', 'setup.cfg'].includes(posix.basename(path))

export function changesBetween(base: readonly File[], candidate: readonly File[]): Change[] {
  const remaining = new Map(base.map((file) => [file.rawPath, file]))
  const changes: Change[] = []
  for (const after of candidate) {
    const before = remaining.get(after.rawPath)
    remaining.delete(after.rawPath)
    if (before?.id !== after.id || before.mode !== after.mode)
      changes.push({ path: after.path, before, after })
  }
  return [...changes, ...[...remaining.values()].map((before) => ({ path: before.path, before }))]
}

/** `packageJsons` are the top-level package.json of each revision: their scripts name test files too. */
export function judgesOf(
  changes: readonly Change[],
  request: Pick<FixRequest, 'tests' | 'testPaths' | 'fixPaths'>,
  texts: Texts,
  packageJsons: readonly File[],
): Judges {
  const textOf = (file?: File): string | undefined => file && texts.get(file.id)
  const scripted = packageJsons.flatMap((file) => withScripts(request.tests, scriptsOf(textOf(file))))
  const commands = [...request.tests, ...scripted]
  const isNamed = namedBy(commands)
  const runsMake = commands.flatMap(wordsOf).includes('make')

  const isTest = (path: string): boolean =>
    TEST_DIRECTORY.test(path) ||
    TEST_NAME.test(posix.basename(path)) ||
    isNamed(path) ||
    request.testPaths.some((testPath) => within(testPath, path))

  const configuresRunner = ({ path, before, after }: Change): boolean => {
    const name = posix.basename(path)
    if (name === 'package.json') return !sameRunnerMembers(textOf(before), textOf(after))
    if (isManifest(path)) return !samePytestSections(textOf(before), textOf(after))
    return RUNNER_NAME.test(name) || (runsMake && MAKEFILE.test(name))
  }

  /** Makes `held` judge as `wanted` does. The rest of a package.json stays, since it may be the fix. */
  const replace = (held: File | undefined, wanted: File | undefined): Edit[] => {
    if (!wanted) return held ? [{ remove: held }] : []
    const partly = posix.basename(wanted.path) === 'package.json' && !isTest(wanted.path)
    return [{ put: wanted, content: partly ? withRunnerMembers(textOf(held), textOf(wanted)) : undefined }]
  }

  const judges = changes
    .filter(({ path }) => !request.fixPaths.some((fixPath) => within(fixPath, path)))
    .filter((change) => isTest(change.path) || configuresRunner(change))
  return {
    changes: judges,
    overlay: judges.flatMap(({ before, after }) => replace(before, after)),
    putBack: judges.flatMap(({ before, after }) => (before ? replace(after, before) : [])),
  }
}
