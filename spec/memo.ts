/** Remembers answers, and forgets them all when it is full. An LRU library would slow every command's start. */
export function memo<A>(capacity: number, compute: (key: string) => A): (key: string) => A {
  const known = new Map<string, A>()
  return (key) => {
    const answer = known.get(key) ?? compute(key)
    if (known.size >= capacity) known.clear()
    known.set(key, answer)
    return answer
  }
}
