/**
 * `{ ...first, ...second }`, for the paths that every purchase takes. On Node 20 a literal that starts with a spread and
 * then adds a member takes ten times as long, and slows whatever reads it.
 */
export const merged = <A extends object, const B extends object>(first: A, second: B): Omit<A, keyof B> & B =>
  Object.assign({}, first, second)
