// The start of a built program. It loads each chunk with the bytecode that the build compiled for it. Another version of
// V8 declines that bytecode, and compiles the source instead.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Script } from 'node:vm'

/** The build supplies the first chunk's name. */
declare const MAIN_CHUNK: string

type Module = { exports: unknown }
type Chunk = (module: Module, require: (name: string) => unknown, url: string) => void

const url = pathToFileURL(__filename).href
const loaded = new Map<string, Module>()

function load(name: string): unknown {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a library, or a part of Node
  if (!name.startsWith('./')) return require(name)
  const known = loaded.get(name)
  if (known) return known.exports
  const filename = join(__dirname, 'chunks', name)
  const module = { exports: {} }
  loaded.set(name, module)
  const cachedData = readFileSync(`${filename}.v8`)
  const chunk = new Script(readFileSync(filename, 'utf8'), {
    filename,
    cachedData,
  }).runInThisContext() as Chunk
  chunk(module, load, url)
  return module.exports
}

load(MAIN_CHUNK)
