// Runs a whole process under a small parent. Linux tells only the parent its peak memory, and the time that a
// large parent takes to fork would be added to both sides of a ratio.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'

const METER = `import os, subprocess, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, file=sys.stderr)
sys.exit(status != 0)`

/** The amounts are elapsed seconds, CPU seconds and peak MiB. */
export function meter(command: string[], env = process.env): { amounts: number[]; stdout: string } {
  const ran = spawnSync('python3', ['-c', METER, ...command], { env, encoding: 'utf8', maxBuffer: 2 ** 28 })
  assert.equal(ran.status, 0, ran.error?.message ?? ran.stderr)
  return { amounts: ran.stderr.trim().split(/\s+/).slice(-3).map(Number), stdout: ran.stdout }
}
