// Turns the declared commands into a commander program.
import { Argument, Command as Commander, InvalidArgumentError, Option } from 'commander'
import manifest from '../package.json' with { type: 'json' }
import { type Command, type Flag, kebab } from './commands/declare.js'
import { globalFlags, groups } from './commands/groups.js'

const USAGE_EXIT = 2

export function programOf(commands: readonly Command[]): Commander {
  const program = new Commander('chio')
    .description(manifest.description)
    .version(manifest.version)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see what it takes.')
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_EXIT))
  for (const [name, flag] of Object.entries<Flag>(globalFlags)) program.addOption(optionOf(name, flag))
  for (const command of commands) define(nodeAt(program, command.path.split(' ')), command)
  return program
}

function nodeAt(program: Commander, words: string[]): Commander {
  return words.reduce((parent, word, index) => {
    const known = parent.commands.find((child) => child.name() === word)
    return known ?? parent.command(word).description(groups[words.slice(0, index + 1).join(' ')] ?? '')
  }, program)
}

function define(node: Commander, command: Command): void {
  const flags = Object.entries(command.flags)
  const positionals = flags.filter(([, flag]) => flag.positional)
  for (const [, flag] of positionals) node.addArgument(argumentOf(flag))
  for (const [name, flag] of flags) if (!flag.positional) node.addOption(optionOf(name, flag))
  node
    .description(command.summary)
    .addHelpText('after', `\nExample:\n  chio ${command.path} ${command.example}`.trimEnd())
    .action(async () => {
      const given = positionals.map(([name], index): [string, unknown] => [name, node.processedArgs[index]])
      const fallbacks = flags.map(([name, flag]): [string, unknown] => [name, flag.fallback])
      const entries = [...fallbacks, ...Object.entries(node.opts()), ...given]
      const values = Object.fromEntries(entries.filter(([, value]) => value !== undefined))
      await (await import('./run.js')).run(command, values, node.optsWithGlobals())
    })
}

function optionOf(name: string, flag: Flag): Option {
  const option = new Option(
    `--${kebab(name)}${flag.placeholder ? ` <${flag.placeholder}>` : ''}`,
    helpOf(flag),
  )
  if (flag.env) option.env(flag.env)
  if (flag.placeholder) option.argParser(parserOf(flag))
  return option.makeOptionMandatory(flag.required ?? false)
}

function argumentOf(flag: Flag): Argument {
  const name = `${flag.placeholder}${flag.repeats ? '...' : ''}`
  return new Argument(flag.required ? `<${name}>` : `[${name}]`, helpOf(flag)).argParser(parserOf(flag))
}

function helpOf({ help, choices, fallback, repeats, required, positional }: Flag): string {
  const notes = [
    choices?.join(', '),
    required && !positional && 'required',
    repeats && !positional && 'repeats',
    ['string', 'number'].includes(typeof fallback) && `default: ${String(fallback)}`,
  ].filter(Boolean)
  return notes.length > 0 ? `${help} (${notes.join('; ')})` : help
}

const parserOf =
  (flag: Flag) =>
  (text: string, earlier: unknown): unknown => {
    if (flag.choices && !flag.choices.includes(text))
      throw new InvalidArgumentError(`Expected one of: ${flag.choices.join(', ')}.`)
    const value = flag.parse ? flag.parse(text) : text
    if (value === undefined) throw new InvalidArgumentError(`Expected ${flag.expects}.`)
    return flag.repeats ? [earlier ?? [], [value]].flat() : value
  }
