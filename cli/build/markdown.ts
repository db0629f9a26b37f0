// The little Markdown that generated pages need.

export const page = (blocks: string[]): string => `${blocks.filter(Boolean).join('\n\n')}\n`

/** Outside code spans, these would be read as markup. */
export const prose = (text: string): string =>
  text.replace(/`[^`]*`|[<*]/g, (found) => (found.length === 1 ? `\\${found}` : found))

export const code = (text: string): string => `\`${text}\``

export const fenced = (language: string, text: string): string => ['```' + language, text, '```'].join('\n')

export function table(header: string[], rows: string[][]): string {
  if (rows.length === 0) return ''
  const lines = [header, header.map(() => '---'), ...rows]
  return lines
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n')
}
