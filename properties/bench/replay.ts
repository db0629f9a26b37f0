// Admission of a small fix, beside doing the same by hand: two clones and two unsandboxed test runs.
import { execFileSync } from 'node:child_process'
import { hostSandbox, strongestLevel } from '../../cli/host/sandbox.js'
import { withTemporaryDirectory } from '../../cli/host/temporary.js'
import { verifyFix } from '../../core/replay/verify.js'
import { must } from '../../spec/result.js'
import { describe, type Figure, median } from './figure.js'

const ROUNDS = 9
const ALLOWANCE_MILLIS = 1000

const MAKE = `git init -q repo && cd repo
for n in $(seq 200); do seq $n > file-$n; done
echo "require('assert').equal(require('./add.js')(2, 2), 4)" > add.test.js
for sign in - +; do
  echo "module.exports = (a, b) => a $sign b" > add.js
  git add . && git -c user.name=bench -c user.email=bench@example.invalid commit -qm "Use $sign"
done`

const BY_HAND = `for side in HEAD~1 HEAD; do
  git clone -q --no-local --no-checkout repo copy && (cd copy && git checkout -q $side && node add.test.js)
  rm -rf copy
done`

async function timed(work: () => unknown): Promise<number> {
  const began = performance.now()
  await work()
  return performance.now() - began
}

export const replayFigures = (): Promise<Figure[]> =>
  withTemporaryDirectory(async (root) => {
    const shell = (script: string) => execFileSync('sh', ['-c', script], { cwd: root, stdio: 'ignore' })
    shell(MAKE)
    const setting = { level: await strongestLevel(), toolchains: [], now: 0 }
    const source = { root, path: `${root}/repo` }
    const terms = { base: 'HEAD~1', candidate: 'HEAD', tests: ['node add.test.js'] }
    const request = { source, ...terms, testPaths: [], fixPaths: [], includes: [] }

    const [admitted, byHand]: number[][] = [[], []]
    for (let round = 0; round < ROUNDS; round++) {
      admitted.push(await timed(async () => must(await verifyFix(hostSandbox(), request, setting))))
      byHand.push(await timed(() => shell(BY_HAND)))
    }
    const baseline = median(byHand)
    return [
      {
        measure: `Replaying a small fix at level ${setting.level}`,
        value: median(admitted),
        against: 'its clones and test runs',
        baseline,
        unit: 'ms',
        atMost: Math.floor((10 * (baseline + ALLOWANCE_MILLIS)) / baseline) / 10,
      },
    ]
  })

if (process.argv[1] === import.meta.filename) console.log((await replayFigures()).map(describe).join('\n'))
