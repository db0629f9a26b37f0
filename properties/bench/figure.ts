/** One measure, beside the floor or peer that the same run measured. */
export interface Figure {
  measure: string
  value: number
  /** What it is compared with. */
  against: string
  baseline: number
  unit: string
  /** The target: the most that value ÷ baseline may be. A figure without one is only reported. */
  atMost?: number
}

export function describe({ measure, value, against, baseline, unit, atMost }: Figure): string {
  const ratio = value / baseline
  const verdict = atMost === undefined ? '' : `, target ${atMost}×: ${ratio <= atMost ? 'met' : 'MISSED'}`
  const shown = (amount: number) => `${Number(amount.toPrecision(3))} ${unit}`
  return `${measure}: ${shown(value)}; ${against}: ${shown(baseline)}; ${ratio.toFixed(2)}×${verdict}`
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]
