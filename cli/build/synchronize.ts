// Holds a directory to exactly a set of files.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

type Files = Readonly<Record<string, string>>

export interface Difference {
  readonly path: string
  readonly fault: 'missing' | 'stale' | 'stray'
}

export function differences(directory: string, files: Files): Difference[] {
  const entries = existsSync(directory) ? readdirSync(directory, { recursive: true, encoding: 'utf8' }) : []
  const present = entries.filter((path) => statSync(join(directory, path)).isFile())
  return [...new Set([...Object.keys(files), ...present])].sort().flatMap((path): Difference[] => {
    if (!present.includes(path)) return [{ path, fault: 'missing' }]
    if (files[path] === undefined) return [{ path, fault: 'stray' }]
    return readFileSync(join(directory, path), 'utf8') === files[path] ? [] : [{ path, fault: 'stale' }]
  })
}

export function synchronize(directory: string, files: Files): void {
  for (const { path } of differences(directory, files)) {
    const target = join(directory, path)
    const content = files[path]
    mkdirSync(dirname(target), { recursive: true })
    if (content === undefined) rmSync(target)
    else writeFileSync(target, content)
  }
}
