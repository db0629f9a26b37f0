// A venue as its users meet it: made and served by the built executable, in real time.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, vi } from 'vitest'
import { bin, chio, scratch } from './index.js'
import { freePort } from './postgres.js'

const children = new Set<ChildProcess>()
afterAll(() => children.forEach((child) => child.kill('SIGKILL')))

/** Starts a command that keeps running, and waits for its first line. It is ended with the test file. */
export async function background(args: string[], env = {}) {
  const child = spawn(bin, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] })
  children.add(child)
  let log = ''
  child.stderr.on('data', (chunk) => (log += chunk))
  const ended = once(child, 'close').finally(() => children.delete(child))
  const isUp = await Promise.race([once(child.stdout, 'data').then(() => true), ended.then(() => false)])
  if (!isUp) throw new Error(`chio ${args.join(' ')} ended at once: ${log}`)
  return {
    pid: child.pid,
    log: () => log,
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal)
      await ended
      return child.exitCode
    },
  }
}

/** The JSON that a command prints. The command must succeed. */
export async function json(args: string[], options?: Parameters<typeof chio>[1]) {
  const ran = await chio([...args, '--json'], options)
  expect(ran.code, ran.stderr).toBe(0)
  return JSON.parse(ran.stdout)
}

/** The refusal that a command prints. The command must fail. */
export async function refused(args: string[], options?: Parameters<typeof chio>[1]) {
  const ran = await chio([...args, '--json'], options)
  expect(ran.code, ran.stdout).not.toBe(0)
  return { exit: ran.code, ...JSON.parse(ran.stderr) }
}

export const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'))

export type Served = Awaited<ReturnType<typeof initialized>>

/** Runs `operator init` with these further flags. */
export async function initialized(flags: string[] = []) {
  const root = scratch()
  const repositories = scratch()
  const port = await freePort()
  const directory = join(root, 'market')
  const init = [
    '--directory',
    directory,
    '--repository-root',
    repositories,
    '--listen',
    `127.0.0.1:${port}`,
    ...flags,
  ]
  const made = await json(['finding', 'operator', 'init', ...init])
  const operator = (...args: string[]) => json(['finding', 'operator', ...args, '--profile', made.profile])
  return {
    root,
    directory,
    repositories,
    init,
    url: `http://127.0.0.1:${port}`,
    profile: made.profile as string,
    buyer: made.buyerClient as string,
    seller: made.sellerClient as string,
    operator,
    serve: () => background(['finding', 'operator', 'serve', '--profile', made.profile]),
    /** Gives the path of the new credential. */
    async add(id: string, role: string, ...more: string[]): Promise<string> {
      const output = join(root, `${id}.json`)
      return (await operator('principal', 'add', '--id', id, '--role', role, '--output', output, ...more))
        .credential
    },
    async balances(): Promise<Record<string, number>> {
      const { accounts } = await operator('ledger')
      return Object.fromEntries(
        accounts.filter(({ units }) => units !== 0).map(({ account, units }) => [account, units]),
      )
    },
  }
}

export async function served(flags: string[] = []) {
  const venue = await initialized(flags)
  return { ...venue, server: await venue.serve() }
}

/** Waits for what a running venue does by itself. Unlike `expect.poll`, it works in concurrent tests. */
export const eventually = (check: () => Promise<unknown>) =>
  vi.waitFor(check, { interval: 300, timeout: 90_000 })
