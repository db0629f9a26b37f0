import type { Handler } from '../declare.js'
import { commands } from '../index.js'
import type { completionFlags } from './index.js'
import { completionScript } from './script.js'

export const completion: Handler<typeof completionFlags> = async ({ shell }) => {
  const script = completionScript(shell, commands)
  return { json: { shell, script }, text: script, verbatim: true }
}
