// The venue's writes and queries agree with a model that derives every fact from its own memory. fast-check tells
// both the same stories, which must show every edge and every refusal that is not listed as unreachable.
import { expect, test } from 'vitest'
import { scratch } from '../support/index.js'
import { seed } from '../support/seed.js'
import { DIALECTS, locations } from './formats.js'
import { abridged, checkStories, showingStories } from './venue/index.js'
import { UNREACHABLE } from './venue/unreachable.js'

const stories = abridged(showingStories(seed, 300))

test.for(DIALECTS)('a whole venue agrees with its model, on %s', async (dialect, t) => {
  const unreached = await checkStories(stories, locations(dialect, scratch(), t))
  expect(unreached.sort()).toEqual(Object.keys(UNREACHABLE).sort())
})
