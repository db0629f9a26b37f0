// Completion scripts, made from the declared commands. Both shells share one function that knows the
// commands, and each adds a few lines that speak to its own line editor.
import { type Command, type Flag, type Flags, kebab } from '../declare.js'
import { globalFlags, groups } from '../groups.js'

export function completionScript(shell: 'bash' | 'zsh', commands: readonly Command[]): string {
  const offers = offersFunction(commands)
  return shell === 'bash' ? `${offers}\n${BASH}` : `#compdef chio\n${offers}\n${ZSH}`
}

const BASH = `
_chio() {
  local current=\${COMP_WORDS[COMP_CWORD]} offer
  # Bash makes a word of the sign in --flag=value.
  [[ $current == = ]] && current=
  COMPREPLY=()
  while IFS=: read -r offer _; do
    [[ -n $offer && $offer == "$current"* ]] && COMPREPLY+=("$offer")
  done <<< "$(_chio_offers "$current" "\${COMP_WORDS[@]:1:COMP_CWORD-1}")"
}
complete -o default -F _chio chio
`

const ZSH = `
_chio() {
  local -a earlier offers
  earlier=("\${(@)words[2,CURRENT-1]}")
  compset -P 1 '--*=' && earlier+=("\${IPREFIX%=}")
  offers=(\${(f)"$(_chio_offers "$PREFIX" "\${earlier[@]}")"})
  if (($#offers)); then _describe chio offers; else _files; fi
}
# This file is either sourced, or autoloaded from fpath as _chio.
if [[ $funcstack[1] == _chio ]]; then _chio "$@"; else compdef _chio chio; fi
`

function offersFunction(commands: readonly Command[]): string {
  const paths = [...new Set(commands.flatMap(({ path }) => prefixesOf(`chio ${path}`)))]
  const byPath = new Map(commands.map((command) => [`chio ${command.path}`, command]))
  const describe = (path: string): string => byPath.get(path)?.summary ?? groups[path.slice(5)] ?? ''
  const children = (parent: string): string[] =>
    paths
      .filter((path) => path.slice(0, path.lastIndexOf(' ')) === parent)
      .map((path) => `${path.slice(parent.length + 1)}:${describe(path)}`)

  const values = [...byPath].flatMap(([path, { flags }]) => valueCases(quoted(path), flags))
  const words = paths.flatMap((path) => {
    const flags = byPath.get(path)?.flags ?? {}
    const positionals = Object.values(flags).filter((flag) => flag.positional)
    const bare = [...children(path), ...positionals.flatMap(({ choices }) => choices ?? [])]
    const dashed = `${print(flagOffers(flags))}; _chio_globals`
    if (bare.length === 0 && positionals.length === 0) return [`${quoted(`${path}:`)}*) ${dashed} ;;`]
    return [`${quoted(`${path}:-`)}*) ${dashed} ;;`, `${quoted(`${path}:`)}*) ${print(bare)} ;;`]
  })

  return `_chio_globals() { ${print([...flagOffers(globalFlags), '--help:show help'])}; }

# Given the word being typed and then those before it, prints lines of word:description. None means a file.
_chio_offers() {
  local current="$1" node=chio previous= word
  shift
  for word in "$@"; do
    case "$node $word" in ${paths.map(quoted).join('|')}) node="$node $word" ;; esac
    [ "$word" = '=' ] || previous=$word
  done
  case "$node $previous" in
    ${[...valueCases('*', globalFlags), ...values].join('\n    ')}
  esac
  case "$node:$current" in
    ${words.join('\n    ')}
  esac
}`
}

const prefixesOf = (path: string): string[] =>
  path.split(' ').map((_, index, words) => words.slice(0, index + 1).join(' '))

const options = (flags: Flags): [string, Flag][] =>
  Object.entries(flags).flatMap(([name, flag]) => (flag.positional ? [] : [[`--${kebab(name)}`, flag]]))

const flagOffers = (flags: Flags): string[] => options(flags).map(([name, { help }]) => `${name}:${help}`)

/** After a flag that takes a value come only its choices. */
const valueCases = (pattern: string, flags: Flags): string[] =>
  options(flags)
    .filter(([, flag]) => flag.placeholder)
    .map(([name, { choices = [] }]) => `${pattern}' ${name}') ${print(choices)}; return ;;`)

const print = (lines: readonly string[]): string =>
  lines.length > 0 ? `printf '%s\\n' ${lines.map(quoted).join(' ')}` : ':'

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`
