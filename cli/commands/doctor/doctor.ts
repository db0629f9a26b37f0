// Each check does the real thing: it runs git, opens a database, starts a sandbox.
import { endOfOutput, limitsOf } from '../../../core/replay/phase.js'
import { type Level, LEVELS } from '../../../core/replay/types.js'
import { attempt, isRefused } from '../../../spec/result.js'
import { gitLine } from '../../host/git.js'
import { installCommand } from '../../host/programs.js'
import { runTest } from '../../host/runner.js'
import { probeLevel } from '../../host/sandbox.js'
import { withTemporaryDirectory } from '../../host/temporary.js'
import { prepareView } from '../../host/view.js'
import { columns } from '../../output.js'
import type { Handler } from '../declare.js'

interface Check {
  readonly name: string
  readonly ok: boolean
  /** Whether a venue with default settings needs it. */
  readonly required: boolean
  readonly detail: string
  readonly remedy?: string
}

export const doctor: Handler<Record<never, never>> = async (_, context) => {
  context.progress('Trying each sandbox level')
  const levels = await Promise.all(LEVELS.map(checkLevel))
  const sandbox = LEVELS.find((_, index) => levels[index]?.ok)
  const tools = sandbox ? await Promise.all(TOOLS.map((tool) => checkTool(sandbox, tool))) : []
  const checks = [checkNode(), await checkGit(), await checkSqlite(), ...levels, ...tools]

  const ok = checks.every((check) => check.ok || !check.required)
  const status = (check: Check): string => (check.ok ? 'ok' : check.required ? 'MISSING' : 'absent')
  const rows = checks.map((check) => [check.name, status(check), check.detail])
  const remedies = checks.flatMap(({ name, ok, remedy }) => (ok ? [] : [`For ${name}: ${remedy}.`]))
  const verdict = ok
    ? 'This machine can run a venue with the strict sandbox.'
    : `This machine lacks something that a venue needs. Its strongest sandbox level is ${sandbox ?? 'unknown'}.`
  return {
    json: { ok, sandbox: sandbox ?? null, checks },
    text: [columns(['CHECK', 'STATUS', 'DETAIL'], rows), '', ...remedies, verdict].join('\n'),
    failed: !ok,
  }
}

const outcome = (name: string, ok: boolean, detail: string, remedy: string, required = true): Check => ({
  name,
  ok,
  required,
  detail,
  ...(!ok && { remedy }),
})

const atLeast = (version: string, least: string): boolean =>
  version.localeCompare(least, 'en', { numeric: true }) >= 0

const checkNode = (): Check =>
  outcome('node', atLeast(process.version, 'v20.19'), process.version, 'install Node 20.19 or later')

async function checkGit(): Promise<Check> {
  const answer = await attempt(() => gitLine(['--version']))
  const version = isRefused(answer) ? undefined : /\d[\d.]*/.exec(answer.right)?.[0]
  const remedy = `install git 2.32 or later, with \`${installCommand('git')}\``
  return outcome('git', atLeast(version ?? '0', '2.32'), version ?? 'not installed', remedy)
}

async function checkSqlite(): Promise<Check> {
  const remedy = "run `npm rebuild better-sqlite3` in chio's directory"
  try {
    const { default: Database } = await import('better-sqlite3')
    const database = new Database(':memory:')
    const version = String(database.prepare('select sqlite_version()').pluck().get())
    database.close()
    return outcome('sqlite', true, version, remedy)
  } catch (error) {
    return outcome('sqlite', false, String(error).replace(/\s+/g, ' ').replace(/\. .*/, ''), remedy)
  }
}

const PROVIDES: Record<Level, string> = {
  strict: 'bubblewrap, with a cgroup for memory and tasks',
  namespaces: 'bubblewrap, with rlimits',
  none: 'no isolation: for your own repositories only',
}

async function checkLevel(level: Level): Promise<Check> {
  const probed = await probeLevel(level)
  const detail = isRefused(probed) ? 'a trial run failed' : PROVIDES[level]
  const remedy = isRefused(probed) ? probed.left.cause : ''
  return outcome(`sandbox ${level}`, !isRefused(probed), detail, remedy, level === 'strict')
}

/** What sellers' tests most often run, and the system package of each. */
const TOOLS = [
  { name: 'node', command: 'node --version', systemPackage: 'nodejs' },
  { name: 'npm', command: 'npm --version', systemPackage: 'npm' },
  { name: 'python3', command: 'python3 --version', systemPackage: 'python3' },
  { name: 'pytest', command: 'python3 -m pytest --version', systemPackage: 'python3-pytest' },
]

/** Tried inside the sandbox, which does not see a version manager's copy in a home directory. */
function checkTool(level: Level, { name, command, systemPackage }: (typeof TOOLS)[number]): Promise<Check> {
  const setting = { level, toolchains: [], now: 0, limits: { timeoutMillis: 30_000 } }
  const remedy = `run \`${installCommand(systemPackage)}\`, or give the venue its directory as a \`--toolchain\``
  return withTemporaryDirectory(async (scratch) => {
    const host = { setting, scratch, view: await prepareView(setting, scratch) }
    const run = await runTest(host, [], command, limitsOf(setting))
    const lastLine = endOfOutput(run).split('\n').at(-1) ?? ''
    return outcome(`${name} in tests`, run.exitCode === 0, lastLine, remedy, false)
  })
}
