// RFC 6962 trees. Every hash here is `0x` and hex, as a checkpoint writes it.
import { canonical, sha256 } from '../../spec/canonical.js'

/** The leaf for a JSON value, such as a whole signed receipt. */
export const leafOf = (value: unknown): string => leafOfBytes(canonical(value))

export const leafOfBytes = (json: string): string => `0x${sha256(`\0${json}`)}`

const join = (left: string, right: string): string =>
  `0x${sha256(Buffer.from(`01${left.slice(2)}${right.slice(2)}`, 'hex'))}`

export interface Tree {
  readonly root: string
  /** From the leaf to the root. */
  auditPath(index: number): string[]
}

/** Hashes the tree once, for its root and any number of paths. An odd last node moves up unchanged. */
export function treeOf(leaves: readonly string[]): Tree {
  const levels: (readonly string[])[] = []
  let level = leaves
  while (level.length > 1) {
    const below = level
    levels.push(below)
    level = below.flatMap((left, index) => {
      if (index % 2 === 1) return []
      const right = below[index + 1]
      return right ? join(left, right) : left
    })
  }
  if (!level[0]) throw new Error('a Merkle tree has at least one leaf')
  return {
    root: level[0],
    auditPath: (index) => levels.flatMap((nodes, height) => nodes[(index >> height) ^ 1] ?? []),
  }
}

/** Whether the path, used up exactly, leads from this leaf at this place to the root. */
export function includes(
  root: string,
  size: number,
  index: number,
  leaf: string,
  path: readonly string[],
): boolean {
  let node = leaf
  let used = 0
  for (let at = index, last = size - 1; last > 0; at = Math.floor(at / 2), last = Math.floor(last / 2)) {
    const isRight = at % 2 === 1
    if (!isRight && at === last) continue
    const sibling = path[used++]
    if (!sibling) return false
    node = isRight ? join(sibling, node) : join(node, sibling)
  }
  return index >= 0 && index < size && used === path.length && node === root
}

/** A growing tree, kept as the roots of its complete subtrees, largest first. It is plain JSON. */
export interface Frontier {
  readonly size: number
  readonly peaks: readonly string[]
}

export const EMPTY_FRONTIER: Frontier = { size: 0, peaks: [] }

const bag = (peaks: readonly string[]): string => peaks.reduceRight((right, left) => join(left, right))

/** As in binary addition, the new leaf merges with one peak for each trailing one bit of the size. */
export function append({ size, peaks }: Frontier, leaf: string): Frontier {
  let kept = peaks.length
  for (let bits = size; bits % 2 === 1; bits = (bits - 1) / 2) kept--
  return { size: size + 1, peaks: [...peaks.slice(0, kept), bag([...peaks.slice(kept), leaf])] }
}

export const frontierRoot = ({ peaks }: Frontier): string => bag(peaks)
