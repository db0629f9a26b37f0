// The built command's start-up, beside a bare Node's. The two alternate, so that load falls on both alike.
import { execFileSync } from 'node:child_process'
import { describe, type Figure, median } from './figure.js'

const ROUNDS = 41

function millisOf(args: string[]): number {
  const began = performance.now()
  execFileSync(process.execPath, args)
  return performance.now() - began
}

export function startupFigures(bin = process.env.CHIO_BIN ?? 'dist/chio.js'): Figure[] {
  const rounds = Array.from({ length: ROUNDS }, () => [millisOf([bin, '--help']), millisOf(['-e', '0'])])
  const [value, baseline] = [0, 1].map((side) => median(rounds.map((round) => round[side])))
  return [{ measure: 'chio --help', value, against: 'node -e 0', baseline, unit: 'ms', atMost: 1.5 }]
}

if (process.argv[1] === import.meta.filename) console.log(startupFigures().map(describe).join('\n'))
