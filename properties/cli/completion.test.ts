// Goal: Tab completes commands, flags, choices and files.
// Method: a real interactive bash and zsh, on a pseudo-terminal, are typed at. Each line ends with Tab and
// Enter, and `chio` is a function that records the arguments that the shell had completed.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commands } from '../../cli/commands/index.js'
import { chio, needs, scratch } from '../support/index.js'
import { writeFiles } from '../support/repository.js'

const CASES = [
  ['doc', 'doctor'],
  ['artifact ver', 'artifact verify'],
  ['--json artifact canon', '--json artifact canonicalize'],
  ['artifact verify --sig', 'artifact verify --signer'],
  ['artifact verify --control-u', 'artifact verify --control-url'],
  ['doctor --sig', 'doctor --sig'],
  ['doctor --format j', 'doctor --format json'],
  ['doctor --format=h', 'doctor --format=human'],
  ['completion z', 'completion zsh'],
  ['artifact verify evid', 'artifact verify evidence file.json'],
  ['finding bid-ceiling --input evid', 'finding bid-ceiling --input evidence file.json'],
]

const SHELLS = [
  ['bash', 'bash --norc', '. ./_chio'],
  ['zsh', 'zsh -f', 'autoload compinit; compinit -u -D; . ./_chio'],
  ['zsh', 'zsh -f', 'fpath=($PWD $fpath); autoload compinit; compinit -u -D'],
]

/** zsh's pseudo-terminal module types each line once the shell has recorded the one before. */
const TYPIST = `zmodload zsh/zpty; zpty shell $1; shift
for line; do zpty -w shell "$line"; zpty -r shell _ '*recorded-1*'; done; zpty -d shell`

test.for(SHELLS)('%s completes, as `%s` after `%s`', async ([shell, start, load], context) => {
  needs(context, 'zsh', shell)
  const cwd = scratch()
  writeFiles(cwd, { _chio: (await chio(['completion', shell])).stdout, 'evidence file.json': '' })
  const prepare = `${load}; chio() { echo "$*" >> record; echo recorded-$((1)); }; chio ready`
  const typed = [prepare, ...CASES.map(([line]) => `chio ${line}\t`)]
  const env = { PATH: process.env.PATH, HOME: cwd, TERM: 'xterm' }
  execFileSync('zsh', ['-fc', TYPIST, 'zsh', start, ...typed], { cwd, env, timeout: 120_000 })
  const recorded = readFileSync(join(cwd, 'record'), 'utf8').trim().split('\n')
  expect(recorded).toEqual(['ready', ...CASES.map(([, completed]) => completed)])
})

test('every declared command is offered after the words before it', async () => {
  const asks = commands.map(({ path }) => {
    const words = path.split(' ')
    const last = words.pop()
    return `_chio_offers '' ${words.join(' ')} | grep -q '^${last}:.' && echo '${path}'`
  })
  const input = [(await chio(['completion', 'bash'])).stdout, ...asks].join('\n')
  const offered = execFileSync('bash', { input, encoding: 'utf8' }).trim().split('\n')
  expect(offered).toEqual(commands.map(({ path }) => path))
})
