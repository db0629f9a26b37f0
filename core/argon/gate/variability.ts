// Whether what a check reads varies with valid time, so that the all-times view has no honest answer for it.
import { isDated } from '../../../spec/argon/values.js'
import type { Check } from '../program.js'
import type { Model } from '../reason/model.js'
import type { Rule } from '../rules.js'

export const readsClock = ({ body }: Rule): boolean =>
  body.some((literal) => literal.kind === 'compute' && literal.op === 'today')

/** The refusal's message, if a gated check is judged with no point and needs one. */
export function pointNeeded({ name, gated, cone }: Check, model: Model): string | undefined {
  if (!gated || model.view.point !== undefined) return undefined
  for (const predicate of cone) {
    const rules = model.rulesOf(predicate)
    const source =
      predicate.kind === 'stored'
        ? model.world.relation(predicate).hasDatedEvidence(model.view) && 'has dated evidence'
        : (rules.some(({ window }) => isDated(window)) && 'has a clause with a validity window') ||
          (rules.some(readsClock) && 'reads the clock')
    if (source)
      return `check \`${name}\` has no single verdict on the all-times view: \`${predicate.name}\` ${source}, so membership varies by valid-time point`
  }
  return undefined
}
