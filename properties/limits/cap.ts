// The cap on memory under which a limit is tried. The cap on time is the test's timeout.
import { execFileSync } from 'node:child_process'
import { MiB } from '../../spec/limits/units.js'

/**
 * Caps this test file's process, and each that it starts from now on. The kernel's limit also counts buffers,
 * which V8's does not; V8's makes a child collect its garbage before it meets the kernel's.
 */
export function capMemory(mebibytes: number): void {
  execFileSync('prlimit', ['--pid', String(process.pid), `--data=${mebibytes * MiB}:`])
  process.env.NODE_OPTIONS = `--max-old-space-size=${Math.floor(mebibytes / 2)}`
}
