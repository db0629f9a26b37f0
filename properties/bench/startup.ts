// The built command's start-up, beside a bare Node's. The two alternate, so that load falls on both alike.
import { execFileSync } from 'node:child_process'
import { describe, type Figure, median } from './figure.js'

const ROUNDS = 41

function figureIn(env: NodeJS.ProcessEnv, bin: string, measure: string): Figure {
  const millisOf = (...args: string[]) => {
    const began = performance.now()
    execFileSync(process.execPath, args, { env })
    return performance.now() - began
  }
  const rounds = Array.from({ length: ROUNDS }, () => [millisOf(bin, '--help'), millisOf('-e', '0')])
  const [value, baseline] = [0, 1].map((side) => median(rounds.map((round) => round[side])))
  return { measure, value, against: 'node -e 0', baseline, unit: 'ms', atMost: 1.5 }
}

/** A variable such as NODE_EXTRA_CA_CERTS slows both sides, and so flatters the ratio. */
export const startupFigures = (bin = process.env.CHIO_BIN ?? 'dist/chio.js'): Figure[] => [
  figureIn(process.env, bin, 'chio --help'),
  figureIn({}, bin, 'chio --help, in an empty environment'),
]

if (process.argv[1] === import.meta.filename) console.log(startupFigures().map(describe).join('\n'))
