// Repositories of an exact size. They are imported, so that a large one costs no files on disk.
import { randomBytes } from 'node:crypto'
import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { KiB } from '../../spec/limits/units.js'
import { BROKEN, FIX, git, type Repository, repository } from '../support/repository.js'

/** What every repository here holds besides its padding. The fix changes neither number. */
export const OWN = { files: Object.keys(BROKEN).length, bytes: Object.values(BROKEN).join('').length }

const SETTINGS = ['-c', 'fastimport.unpackLimit=0', '-c', 'core.compression=0']

/** Stores some bytes without compression, and gives their id. */
export function blob({ path }: Pick<Repository, 'path'>, content: string | Buffer): string {
  const head = `blob\nmark :1\ndata ${Buffer.byteLength(content)}\n`
  const stream = Buffer.concat([head, content, '\nget-mark :1\n'].map(bytesOf))
  return git(path, [...SETTINGS, 'fast-import', '--quiet'], stream)
}

const bytesOf = (part: string | Buffer) => (typeof part === 'string' ? Buffer.from(part) : part)

/** A child of a commit, with these further files: each a path and a blob's id. */
export function adding({ path }: Pick<Repository, 'path'>, parent: string, files: string[][]): string {
  const head = `commit refs/heads/large\nmark :1\ncommitter test <> 0 +0000\ndata 0\nfrom ${parent}\n`
  const lines = files.map(([name, id]) => `M 100644 ${id} ${name}\n`).join('')
  return git(
    path,
    [...SETTINGS, 'fast-import', '--quiet', '--force', '--depth=0'],
    `${head}${lines}\nget-mark :1\n`,
  )
}

/** The usual fix, in a repository whose two revisions both hold the files that `padding` gives. */
export function padded(root: string, padding: (repo: Repository) => string[][]): Repository {
  const repo = repository(BROKEN, FIX, { root: mkdtempSync(join(root, 'large-')) })
  const base = adding(repo, repo.base, padding(repo))
  return { ...repo, base, candidate: adding(repo, base, [['lib.sh', blob(repo, String(FIX['lib.sh']))]]) }
}

/** The bytes of the pack that git makes of the two revisions: a header, the objects as stored, and a hash. */
export const packedBytes = ({ path, base, candidate }: Repository): number =>
  12 + Number(git(path, ['rev-list', '--objects', '--no-walk', '--disk-usage', base, candidate])) + 20

/** Gives a function that makes the repository pack to exactly a size, which must be close to `about`. */
export function incompressible(root: string, about: number) {
  const repo = padded(root, (repo) => [['noise', blob(repo, randomBytes(about - 256 * KiB))]])
  git(repo.path, ['repack', '--quiet', '--window=0'])
  return (bytes: number): Repository => {
    for (let padding = 0, tries = 0; tries < 50; tries++) {
      const candidate = adding(repo, repo.candidate, [['more', blob(repo, randomBytes(padding))]])
      const missing = bytes - packedBytes({ ...repo, candidate })
      if (missing === 0) return { ...repo, candidate }
      padding += missing
    }
    throw new Error(`no padding gives a pack of ${bytes} bytes`)
  }
}
