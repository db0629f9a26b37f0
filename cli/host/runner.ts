// Runs a test command at one of the three levels.
import { mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import { limitsOf } from '../../core/replay/phase.js'
import type { Outcome } from '../../core/replay/sandbox.js'
import type { RunLimits, Setting } from '../../core/replay/types.js'
import { abort } from '../../spec/result.js'
import { bubblewrap, bubblewrapRemedy, layerPath, RUNTIME, WORKSPACE } from './bubblewrap.js'
import { CGROUP_REMEDY, cgroupMeter } from './cgroup.js'
import { UNMETERED } from './meter.js'
import { rlimitMeter } from './rlimits.js'
import { STARTED, supervise } from './supervise.js'
import { removeTree } from './temporary.js'
import { searchPath, type View } from './view.js'

export interface Host {
  readonly setting: Setting
  readonly view: View
  /** A private directory. */
  readonly scratch: string
}

/** Arguments: the workspace, the command, and the directories that together make the checkout. */
const PREPARE = `
workspace=$1 command=$2; shift 2
ulimit -c 0
mkdir "$workspace/repository" "$workspace/home" "$workspace/tmp" && cd "$workspace/repository" || exit
for layer; do cp -PRp "$layer/." . || exit; done
echo ${STARTED} >&3
exec /bin/sh -c "$command" 3>&-`

export async function runTest(
  { setting, view, scratch }: Host,
  layers: readonly string[],
  command: string,
  limits: RunLimits,
): Promise<Outcome> {
  const test = (workspace: string, runtime: string, sources: readonly string[]): string[] => [
    ...['/usr/bin/env', '-i', ...environment(setting, workspace, searchPath(view, runtime))],
    ...['/bin/sh', '-c', PREPARE, 'sh', workspace, command, ...sources],
  ]
  if (setting.level === 'none') {
    const workspace = await mkdtemp(join(scratch, 'run-'))
    const argv = test(workspace, view.runtime, layers)
    return supervise(argv, limits, UNMETERED).finally(() => removeTree(workspace))
  }
  // Room beyond the memory limit, so that a cgroup reports a full disk before a test can fail on it.
  const sandbox = bubblewrap(
    view,
    layers,
    setting.level === 'strict' ? 2 * limits.memoryBytes : limits.memoryBytes,
  )
  const meter = await (setting.level === 'strict' ? cgroupMeter : rlimitMeter)(limits, scratch)
  const sources = layers.map((_, index) => layerPath(index))
  const argv = [...meter.outside, ...sandbox, ...meter.inside, ...test(WORKSPACE, RUNTIME, sources)]
  return supervise(argv, limits, meter).finally(() => meter.release())
}

const environment = ({ now }: Setting, workspace: string, path: string): string[] => [
  `PATH=${path}`,
  `HOME=${workspace}/home`,
  `TMPDIR=${workspace}/tmp`,
  `SOURCE_DATE_EPOCH=${now}`,
  'LANG=C.UTF-8',
  'TZ=UTC',
  // Package managers then fail at once, where they would wait for a network.
  'npm_config_offline=true',
  'npm_config_update_notifier=false',
  'PIP_NO_INDEX=1',
  'CARGO_NET_OFFLINE=true',
]

/** Proves the level by a real run: installed programs say nothing about what the kernel allows. */
export async function probe(host: Host): Promise<void> {
  const limits = limitsOf({ ...host.setting, limits: { timeoutMillis: 30_000 } })
  const { ending, exitCode, stderr } = await runTest(host, [], 'true', limits)
  if (ending === 'exited' && exitCode === 0) return
  const message = stderr.toString().trim() || `a trial run ended as ${ending}`
  const isCgroupFault = host.setting.level === 'strict' && !message.startsWith('bwrap:')
  const remedy = isCgroupFault ? CGROUP_REMEDY : bubblewrapRemedy(message)
  const cause = `the ${host.setting.level} sandbox does not start (${message})`
  abort('sandbox_unavailable', remedy ? `${cause}: ${remedy}` : cause)
}
