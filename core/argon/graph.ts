// Graph walks with their own stacks, so that no input can overflow the real one.

/** The roots, and all that they lead to. */
export function reachable<Node>(roots: Iterable<Node>, next: (node: Node) => Iterable<Node>): Set<Node> {
  const seen = new Set(roots)
  for (const node of seen) for (const successor of next(node)) seen.add(successor)
  return seen
}

/** Strongly connected components, each after all that it leads to (Tarjan, 1972). */
export function components<Node>(nodes: Iterable<Node>, next: (node: Node) => readonly Node[]): Node[][] {
  const found: Node[][] = []
  const open: Node[] = []
  /** A node's place in `open`, or Infinity once its component is found. */
  const places = new Map<Node, number>()
  const path: { place: number; lowest: number; successors: readonly Node[]; taken: number }[] = []
  const enter = (node: Node): void => {
    places.set(node, open.length)
    path.push({ place: open.length, lowest: open.length, successors: next(node), taken: 0 })
    open.push(node)
  }
  for (const root of nodes) {
    if (!places.has(root)) enter(root)
    for (let top; (top = path.at(-1));) {
      const successor = top.successors[top.taken++]
      if (successor !== undefined) {
        const place = places.get(successor)
        if (place === undefined) enter(successor)
        else top.lowest = Math.min(top.lowest, place)
        continue
      }
      path.pop()
      const parent = path.at(-1)
      if (parent) parent.lowest = Math.min(parent.lowest, top.lowest)
      if (top.lowest < top.place) continue
      const members = open.splice(top.place)
      for (const member of members) places.set(member, Infinity)
      found.push(members)
    }
  }
  return found
}

/** The components that lead back to themselves. */
export const cycles = <Node>(nodes: Iterable<Node>, next: (node: Node) => readonly Node[]): Node[][] =>
  components(nodes, next).filter(
    (members) => members.length > 1 || members.some((node) => next(node).includes(node)),
  )

/** The entry under a key, made on first use. */
export function entry<Key, Entry>(
  map: { get(key: Key): Entry | undefined; set(key: Key, entry: Entry): unknown },
  key: Key,
  make: () => NoInfer<Entry>,
): Entry {
  const known = map.get(key)
  if (known !== undefined) return known
  const made = make()
  map.set(key, made)
  return made
}
