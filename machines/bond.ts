import { setup } from 'xstate'
import { type Check, guard, lifecycle } from './lifecycle.js'

interface Closing {
  challengeClosed: boolean
}

export type BondFacts = {
  CREATE: Closing & { ownedByChallenger: boolean; fundingConfirmed: boolean }
  RETURN: Closing & { returnConfirmed: boolean }
  FORFEIT: Closing & { challengeState: string; returnFenced: boolean }
}

const challengeClosed: Check<Closing> = {
  says: 'its challenge has closed',
  code: 'bond_not_disposable',
  refusal: 'a dispute bond is disposed only once its challenge closes',
  holds: (facts) => facts.challengeClosed,
}

const machine = setup({
  guards: {
    funded: guard<BondFacts['CREATE']>(
      {
        says: "it is reserved by the challenge's own buyer",
        code: 'bond_unfunded',
        holds: (facts) => facts.ownedByChallenger,
      },
      { says: 'its challenge is live', code: 'bond_unfunded', holds: (facts) => !facts.challengeClosed },
      { says: 'its funding is confirmed', code: 'bond_unfunded', holds: (facts) => facts.fundingConfirmed },
    ),
    returnConfirmed: guard<BondFacts['RETURN']>(challengeClosed, {
      says: 'its return is confirmed',
      code: 'bond_not_disposable',
      holds: (facts) => facts.returnConfirmed,
    }),
    challengeRejected: guard<BondFacts['FORFEIT']>(
      challengeClosed,
      {
        says: 'its challenge was rejected',
        code: 'bond_not_disposable',
        holds: ({ challengeState }) => challengeState === 'rejected',
      },
      { says: 'no return is under way', code: 'bond_not_disposable', holds: (facts) => !facts.returnFenced },
    ),
  },
}).createMachine({
  id: 'bond',
  description: 'What a buyer stakes on its challenge.',
  initial: 'locked',
  states: {
    locked: {
      description: 'Funded, and held until its challenge closes.',
      on: {
        RETURN: { target: 'returned', guard: 'returnConfirmed' },
        FORFEIT: { target: 'forfeited', guard: 'challengeRejected' },
      },
    },
    returned: { description: 'Back with the challenger.', type: 'final' },
    forfeited: { description: 'Paid to the challenge pool.', type: 'final' },
  },
})

export const bond = lifecycle<BondFacts>({
  machine,
  entry: 'funded',
  storage: { table: 'bonds', noun: 'dispute bond' },
})
