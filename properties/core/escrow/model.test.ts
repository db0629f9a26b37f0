// The laws can see a wrong escrow: with one check of the machine taken out, the model checker names a broken law.
import { expect, it, onTestFinished } from 'vitest'
import { escrow } from '../../../machines/escrow.js'
import { checkModel } from '../../../machines/model/check.js'

it.for([
  ['covered', 'covers its amount', 'the mediator backs every live escrow'],
  ['exactAndFinal', 'no less', 'the two ledgers agree'],
  ['exactAndFinal', 'no more', 'the two ledgers agree'],
  ['exactAndFinal', 'deadline', 'an escrow ends whole'],
  ['exactAndFinal', 'is final', 'the two ledgers agree'],
  ['delivered', 'deadline', 'an escrow ends whole'],
  ['delivered', 'matching delivery', 'the two ledgers agree'],
  ['paidOut', 'pays the beneficiary', 'the two ledgers agree'],
  ['overdue', 'deadline', 'an escrow ends whole'],
  ['paidBack', 'repaid', 'the two ledgers agree'],
])('%s without "%s" breaks: %s', ([guard, words, law]) => {
  const { checks } = escrow.guards[guard]
  const index = checks.findIndex(({ says }) => says.includes(words))
  const original = checks[index]
  checks[index] = { ...original, holds: () => true }
  onTestFinished(() => void (checks[index] = original))
  expect(checkModel({ machine: 'escrow', failFast: true }).violations[0]?.law).toBe(law)
})
