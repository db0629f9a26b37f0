// The sparse Merkle map of retracted findings. It is 256 levels deep, but a subtree with one leaf is stored as
// that leaf, and a branch holds both its children's hashes, so a walk reads about log2(n) nodes.
import { STATUS_MAP } from '../../spec/artifacts/status.js'
import { framed, sha256, u64 } from '../../spec/canonical.js'
import { ensure } from '../../spec/result.js'

/** Where nodes are kept. A path is the bits that lead to a node, as text; the root's is empty. */
export interface Nodes {
  get(path: string): Promise<string | undefined>
  put(path: string, node: string): Promise<void>
}

interface Leaf {
  readonly key: string
  readonly intent: string
}
type Branch = readonly [left: string, right: string]

const DEPTH = STATUS_MAP.tree_depth
const hex = (digits: string): Buffer => Buffer.from(digits, 'hex')
const tagged = (domain: string, ...parts: Buffer[]): string =>
  sha256(Buffer.concat([Buffer.from(`${domain}\0`), ...parts]))

const keyOf = (findingId: string): string =>
  tagged(STATUS_MAP.key_hash_domain, u64(STATUS_MAP.key_domain_nonce), framed(findingId))
const leafHash = ({ key, intent }: Leaf): string =>
  tagged(STATUS_MAP.occupied_leaf_domain, hex(key), Buffer.from('retracted'), hex(intent))
const branchHash = ([left, right]: Branch): string => tagged(STATUS_MAP.branch_domain, hex(left + right))

/** Bit 0 is the top bit of the key's first byte. */
const bitOf = (key: string, depth: number): 0 | 1 =>
  parseInt(key.charAt(depth >> 2), 16) & (8 >> (depth % 4)) ? 1 : 0

/** The children of the branch at this depth: `own` on the key's side, and `other` opposite. */
const beside = (key: string, depth: number, own: string, other: string): Branch =>
  bitOf(key, depth) ? [other, own] : [own, other]

const emptyByHeight: string[] = [STATUS_MAP.empty_leaf_hash]

function empty(height: number): string {
  return (emptyByHeight[height] ??= branchHash([empty(height - 1), empty(height - 1)]))
}

const emptySiblings = (count: number): string[] => Array.from({ length: count }, (_, height) => empty(height))

const fold = (key: string, start: string, siblings: readonly string[]): string =>
  siblings.reduce(
    // Most of a non-inclusion path is empty on both sides, and needs no hashing.
    (node, sibling, height) =>
      node === sibling && node === empty(height)
        ? empty(height + 1)
        : branchHash(beside(key, DEPTH - 1 - height, node, sibling)),
    start,
  )

/** The hash of the subtree that a node stands for. */
function hashAt(node: Leaf | Branch | undefined, depth: number): string {
  if (!node) return empty(DEPTH - depth)
  return 'key' in node ? fold(node.key, leafHash(node), emptySiblings(DEPTH - depth)) : branchHash(node)
}

async function read(nodes: Nodes, path: string): Promise<Leaf | Branch | undefined> {
  const [kind, first = '', second = ''] = (await nodes.get(path))?.split(' ') ?? []
  if (!kind) return undefined
  return kind === 'leaf' ? { key: first, intent: second } : [first, second]
}

async function write(nodes: Nodes, path: string, node: Leaf | Branch): Promise<string> {
  await nodes.put(path, 'key' in node ? `leaf ${node.key} ${node.intent}` : `branch ${node.join(' ')}`)
  return hashAt(node, path.length)
}

export const rootOf = async (nodes: Nodes): Promise<string> => hashAt(await read(nodes, ''), 0)

/** Records a retraction, and gives the new root. A leaf never changes: another intent for it aborts. */
export function insert(nodes: Nodes, findingId: string, intentSha256: string): Promise<string> {
  const leaf = { key: keyOf(findingId), intent: intentSha256 }
  const insertAt = async (path: string): Promise<string> => {
    const depth = path.length
    let node = await read(nodes, path)
    if (!node) return write(nodes, path, leaf)
    if ('key' in node) {
      if (node.key === leaf.key) {
        ensure(
          node.intent === leaf.intent,
          'conflict',
          `finding ${findingId} is retracted under another intent`,
        )
        return hashAt(node, depth)
      }
      const moved = await write(nodes, path + bitOf(node.key, depth), node)
      node = beside(node.key, depth, moved, empty(DEPTH - depth - 1))
    }
    const bit = bitOf(leaf.key, depth)
    return write(nodes, path, beside(leaf.key, depth, await insertAt(path + bit), node[bit ? 0 : 1]))
  }
  return insertAt('')
}

/** All 256 siblings of a finding's place, from the leaf to the root, whether or not it is retracted. */
export async function siblingsOf(nodes: Nodes, findingId: string): Promise<string[]> {
  const key = keyOf(findingId)
  const siblings = emptySiblings(DEPTH)
  let path = ''
  let node = await read(nodes, path)
  while (node && !('key' in node)) {
    const bit = bitOf(key, path.length)
    path += bit
    siblings[DEPTH - path.length] = node[bit ? 0 : 1]
    node = await read(nodes, path)
  }
  if (node && node.key !== key) {
    let fork = path.length
    while (bitOf(key, fork) === bitOf(node.key, fork)) fork++
    siblings[DEPTH - 1 - fork] = hashAt(node, fork + 1)
  }
  return siblings
}

/** The root that a path implies: from the finding's leaf when an intent is given, and else from an empty one. */
export function rootFromSiblings(
  findingId: string,
  intent: string | undefined,
  siblings: readonly string[],
): string {
  const key = keyOf(findingId)
  return fold(key, intent ? leafHash({ key, intent }) : empty(0), siblings)
}
