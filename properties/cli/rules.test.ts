// The table of rules cannot go stale in silence: it is generated from rows that are wrong, and must name each.
import { expect, test } from 'vitest'
import { rulesGenerated } from '../../cli/build/rules.js'

const TITLE = 'a rule whose words, page or test has gone stops generation'

test('a rule whose words, page or test has gone stops generation', () => {
  const from = (page, words, file, title) => () =>
    rulesGenerated({ [page]: { [words]: `${file}: ${title}` } })['rules.md']
  expect(from('maintainers', 'For maintainers', 'cli/rules', TITLE)()).toContain(
    `rules.test.ts\`: ${TITLE} |`,
  )
  expect(from('maintainers', 'For nobody', 'cli/rules', TITLE)).toThrow(
    'docs/maintainers.md does not say "For nobody"',
  )
  expect(from('absent', 'For maintainers', 'cli/rules', TITLE)).toThrow('docs/absent.md does not say')
  expect(from('maintainers', 'For maintainers', 'cli/absent', TITLE)).toThrow(
    'cli/absent.test.ts has no test',
  )
  expect(from('maintainers', 'For maintainers', 'cli/rules', 'a rule whose')).toThrow(
    'has no test "a rule whose"',
  )
})
