// Runs one command's handler, and prints its output or its refusal.
import { catalogue } from '../spec/refusals/index.js'
import { attempt, isRefused, type Refusal } from '../spec/result.js'
import type { Command, Context, Output, Values } from './commands/declare.js'
import type { globalFlags } from './commands/groups.js'
import { escaped, paint } from './output.js'

type Globals = Partial<Values<typeof globalFlags>>

// A reader that has had enough, such as `head`, is not an error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error
    process.exit()
  })
}

export async function run(command: Command, flags: object, globals: Globals): Promise<void> {
  const json = globals.json === true || globals.format === 'json'
  const context: Context = {
    json,
    controlUrl: globals.controlUrl,
    controlToken: globals.controlToken,
    progress,
    print: (output) => print(output, json),
  }
  const handler = await command.load()
  // The program was built from this command's flags, so these are the values that its handler takes.
  const result = await attempt(() => handler(flags as never, context))
  progress('')
  if (isRefused(result)) report(result.left, json)
  else if (result.right) print(result.right, json)
}

function progress(message: string): void {
  if (!process.stderr.isTTY) return
  const line = escaped(message)
    .replaceAll('\n', ' ')
    .slice(0, (process.stderr.columns || 80) - 1)
  process.stderr.write(`\r\x1b[2K${paint('dim', line, process.stderr)}`)
}

function print(output: Output, json: boolean): void {
  progress('')
  if (output.failed) process.exitCode = 1
  if (json) return void process.stdout.write(`${inertJson(output.json, 2)}\n`)
  if (output.notes) process.stderr.write(`${escaped(output.notes)}\n`)
  if (output.verbatim) process.stdout.write(output.text)
  else if (output.text) process.stdout.write(`${escaped(output.text)}\n`)
}

function report({ code, cause, facts }: Refusal, json: boolean): void {
  const { stage, retry, requires, remedy } = catalogue[code]
  const context = { stage, requires, retry, ...facts }
  const lines = [
    `${paint('red', `error [${code}]`, process.stderr)}: ${escaped(cause)}`,
    `context: ${inertJson(context)}`,
    `suggested fix: ${remedy}`,
  ]
  const line = inertJson({ code, message: cause, stage, requires, retry, remedy, facts })
  process.stderr.write(`${json ? line : lines.join('\n')}\n`)
  process.exitCode = code === 'usage' ? 2 : 1
}

// JSON escapes only the first 32 control characters; a terminal obeys others too.
const inertJson = (value: unknown, indent?: number): string => escaped(JSON.stringify(value, null, indent))
