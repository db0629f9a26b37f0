import { formatStatements } from '../../../store/engine/format.js'
import { venueFormat } from '../../../store/venue/format.js'
import type { HandlerOf } from '../declare.js'
import type { specDdl } from './index.js'

export const ddl: HandlerOf<typeof specDdl> = async ({ dialect }) => {
  const statements = formatStatements(dialect, venueFormat)
  return { json: { dialect, statements }, text: statements.map((statement) => `${statement};`).join('\n\n') }
}
