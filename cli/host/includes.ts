// Stores a work tree's dependency directories as a git tree, byte for byte.
import { constants } from 'node:fs'
import { lstat, open, readdir, readlink, realpath, stat } from 'node:fs/promises'
import { dirname, isAbsolute, join, relative } from 'node:path'
import { within } from '../../core/replay/request.js'
import type { ObjectId } from '../../core/replay/sandbox.js'
import { checkSize } from '../../core/replay/source.js'
import { MiB } from '../../spec/limits/units.js'
import { abort, ensure } from '../../spec/result.js'
import type { Objects } from './objects.js'
import { confine } from './worktree.js'

interface Entry {
  /** From the top of the work tree. */
  readonly path: string
  readonly file: string
  readonly bytes: number
  readonly mode: '100644' | '100755' | '120000'
}

/** Where a seller's directories may lie, and the venue's and the sellers' directories that no test may see. */
export interface Bounds {
  readonly root: string
  readonly hidden?: readonly string[]
}

const REF = 'refs/chio/included'

/** Marks the directory of any venue, tenant, deployment or escrow service, and not only this venue's. */
const PROFILE = /^(operator|worker|hosted|escrow)-profile\.json$/

export async function storeIncludes(
  objects: Objects,
  top: string,
  bounds: Bounds,
  includes: readonly string[],
): Promise<ObjectId> {
  const entries = await findFiles(top, bounds, includes)
  async function* commands(): AsyncGenerator<string | Buffer> {
    yield `commit ${REF}\ncommitter chio <> 0 +0000\ndata 0\n`
    for (const entry of entries) {
      try {
        yield* entry.mode === '120000' ? importLink(entry, top) : importFile(entry, top)
      } catch (error) {
        unreadable(entry.path, error)
      }
    }
  }
  await objects.git(['fast-import', '--quiet', '--depth=0', '--big-file-threshold=16m'], {
    input: commands(),
  })
  return objects.line(['rev-parse', `${REF}^{tree}`])
}

/** Lists first, so that too much is refused before anything is read. Sockets and devices are left out. */
async function findFiles(
  top: string,
  { root, hidden = [] }: Bounds,
  includes: readonly string[],
): Promise<Entry[]> {
  const secret = (await Promise.all(hidden.map((path) => realpath(path).catch(() => [])))).flat()
  const namesIn = async (path: string, directory: string): Promise<string[]> => {
    const names = await readdir(directory)
    const isSecret = secret.includes(directory) || names.some((name) => PROFILE.test(name))
    ensure(!isSecret, 'bad_path', `--include would show ${path}, which is a venue's or a seller's own`)
    return names.filter((name) => name.toLowerCase() !== '.git')
  }
  const entries: Entry[] = []
  let total = 0
  const visit = async (path: string, directory: string): Promise<void> => {
    const names = await namesIn(path, directory)
    const listed = names.map(async (name) => ({ name, stats: await lstat(join(directory, name)) }))
    for (const { name, stats } of await Promise.all(listed)) {
      const entry = { path: `${path}/${name}`, file: join(directory, name), bytes: stats.size }
      if (stats.isDirectory()) await visit(entry.path, entry.file)
      if (stats.isSymbolicLink()) entries.push({ ...entry, mode: '120000' })
      if (stats.isFile()) entries.push({ ...entry, mode: stats.mode & 0o100 ? '100755' : '100644' })
      checkSize('--include', entries.length, (total += stats.isFile() ? stats.size : 0))
    }
  }
  for (const include of includes) {
    await lstat(join(top, include)).catch(() => abort('bad_path', `--include ${include} does not exist`))
    const directory = await confine(root, join(top, include), `--include ${include}`)
    ensure((await stat(directory)).isDirectory(), 'bad_path', `--include ${include} is not a directory`)
    try {
      // It may also lie inside a secret directory, unless the work tree does too.
      for (let above = directory; !within(above, top); above = dirname(above)) await namesIn(include, above)
      await visit(include, directory)
    } catch (error) {
      unreadable(include, error)
    }
  }
  return entries
}

/** An absolute link into the work tree becomes a relative one, which survives the move. */
async function* importLink(entry: Entry, top: string): AsyncGenerator<string> {
  const written = await readlink(entry.file)
  const isInside = isAbsolute(written) && within(top, written)
  const target = isInside ? relative(dirname(join(top, entry.path)), written) || '.' : written
  yield headerOf(entry, Buffer.byteLength(target)) + target
}

/** Exactly the bytes that were counted. One file can be a whole gigabyte, so it goes in pieces. */
async function* importFile(entry: Entry, top: string): AsyncGenerator<Buffer> {
  const file = await open(entry.file, constants.O_RDONLY | constants.O_NOFOLLOW)
  const nextPiece = async (left: number): Promise<Buffer> => {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(Math.min(left, MiB)))
    ensure(bytesRead === buffer.length, 'source_unusable', `${entry.path} changed while it was read`)
    return buffer
  }
  try {
    const first = await nextPiece(entry.bytes)
    const rest = entry.bytes - first.length
    const start = entry.mode === '100755' ? withRelativeShebang(first, top) : first
    yield Buffer.concat([Buffer.from(headerOf(entry, start.length + rest)), start])
    for (let left = rest; left > 0; left -= MiB) yield await nextPiece(left)
  } finally {
    await file.close()
  }
}

/** Installers write the work tree's own path into `#!` lines, which would not survive the move. */
function withRelativeShebang(script: Buffer, top: string): Buffer {
  const shebang = Buffer.from(`#!${top}/`)
  if (!script.subarray(0, shebang.length).equals(shebang)) return script
  return Buffer.concat([Buffer.from('#!./'), script.subarray(shebang.length)])
}

const headerOf = ({ mode, path }: Entry, bytes: number): string =>
  `M ${mode} inline ${quoted(path)}\ndata ${bytes}\n`

const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&').replace(/\n/g, '\\n')}"`

function unreadable(path: string, error: unknown): never {
  if (!(error instanceof Error && 'syscall' in error)) throw error
  return abort('source_unusable', `${path} cannot be read: ${error.message}`)
}
