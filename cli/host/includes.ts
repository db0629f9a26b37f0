// Stores a work tree's dependency directories as a git tree, byte for byte.
import { constants } from 'node:fs'
import { lstat, readdir, readFile, readlink, realpath, stat } from 'node:fs/promises'
import { dirname, isAbsolute, join, relative } from 'node:path'
import { within } from '../../core/replay/request.js'
import type { ObjectId } from '../../core/replay/sandbox.js'
import { checkSize } from '../../core/replay/source.js'
import { abort, ensure } from '../../spec/result.js'
import type { Objects } from './objects.js'
import { confine } from './worktree.js'

interface Entry {
  /** From the top of the work tree. */
  readonly path: string
  readonly file: string
  readonly mode: '100644' | '100755' | '120000'
}

/** Where a seller's directories may lie, and the venue's and the sellers' directories that no test may see. */
export interface Bounds {
  readonly root: string
  readonly hidden?: readonly string[]
}

const REF = 'refs/chio/included'

export async function storeIncludes(
  objects: Objects,
  top: string,
  bounds: Bounds,
  includes: readonly string[],
): Promise<ObjectId> {
  const entries = await findFiles(top, bounds, includes)
  async function* commands(): AsyncGenerator<Buffer> {
    yield Buffer.from(`commit ${REF}\ncommitter chio <> 0 +0000\ndata 0\n`)
    for (const entry of entries) {
      const content = await contentOf(entry, top).catch(unreadable(entry.path))
      const header = `M ${entry.mode} inline ${quoted(entry.path)}\ndata ${content.length}\n`
      yield Buffer.concat([Buffer.from(header), content])
    }
  }
  await objects.git(['fast-import', '--quiet', '--depth=0'], { input: commands() })
  return objects.line(['rev-parse', `${REF}^{tree}`])
}

/** Lists first, so that too much is refused before anything is read. Sockets and devices are left out. */
async function findFiles(
  top: string,
  { root, hidden = [] }: Bounds,
  includes: readonly string[],
): Promise<Entry[]> {
  const secret = (await Promise.all(hidden.map((path) => realpath(path).catch(() => [])))).flat()
  const entries: Entry[] = []
  let bytes = 0
  const visit = async (path: string, directory: string): Promise<void> => {
    const isSecret = secret.some((each) => (within(each, top) ? each === directory : within(each, directory)))
    ensure(!isSecret, 'bad_path', `--include would show ${path}, which is the venue's or a seller's own`)
    const names = (await readdir(directory)).filter((name) => name.toLowerCase() !== '.git')
    const listed = names.map(async (name) => ({ name, stats: await lstat(join(directory, name)) }))
    for (const { name, stats } of await Promise.all(listed)) {
      const entry = { path: `${path}/${name}`, file: join(directory, name) }
      if (stats.isDirectory()) await visit(entry.path, entry.file)
      if (stats.isSymbolicLink()) entries.push({ ...entry, mode: '120000' })
      if (stats.isFile()) entries.push({ ...entry, mode: stats.mode & 0o100 ? '100755' : '100644' })
      checkSize('--include', entries.length, (bytes += stats.isFile() ? stats.size : 0))
    }
  }
  for (const include of includes) {
    await lstat(join(top, include)).catch(() => abort('bad_path', `--include ${include} does not exist`))
    const directory = await confine(root, join(top, include), `--include ${include}`)
    ensure((await stat(directory)).isDirectory(), 'bad_path', `--include ${include} is not a directory`)
    await visit(include, directory).catch(unreadable(include))
  }
  return entries
}

/** Installers write the work tree's own path into links and `#!` lines, which would not survive the move. */
async function contentOf({ path, file, mode }: Entry, top: string): Promise<Buffer> {
  if (mode === '120000') {
    const target = await readlink(file)
    const isInside = isAbsolute(target) && within(top, target)
    return Buffer.from(isInside ? relative(dirname(join(top, path)), target) || '.' : target)
  }
  const content = await readFile(file, { flag: constants.O_RDONLY | constants.O_NOFOLLOW })
  const shebang = Buffer.from(`#!${top}/`)
  if (mode !== '100755' || !content.subarray(0, shebang.length).equals(shebang)) return content
  return Buffer.concat([Buffer.from('#!./'), content.subarray(shebang.length)])
}

const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&').replace(/\n/g, '\\n')}"`

const unreadable =
  (path: string) =>
  (error: unknown): never => {
    if (!(error instanceof Error && 'syscall' in error)) throw error
    return abort('source_unusable', `${path} cannot be read: ${error.message}`)
  }
