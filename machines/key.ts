import { setup } from 'xstate'
import { guard, lifecycle, type NoFacts } from './lifecycle.js'

export type KeyFacts = { CREATE: NoFacts; RETIRE: NoFacts; REVOKE: { now: number; revokedFrom: number } }

const machine = setup({
  guards: {
    notInTheFuture: guard<KeyFacts['REVOKE']>({
      says: 'it is revoked from now or earlier',
      code: 'bad_setting',
      holds: ({ now, revokedFrom }) => revokedFrom <= now,
    }),
  },
}).createMachine({
  id: 'key',
  description: "One epoch of one role's signing key.",
  initial: 'active',
  states: {
    active: {
      description: 'The key that its role signs with.',
      on: { RETIRE: 'retired', REVOKE: { target: 'revoked', guard: 'notInTheFuture' } },
    },
    retired: {
      description: 'Replaced; it still serves the listings that pinned it.',
      on: { REVOKE: { target: 'revoked', guard: 'notInTheFuture' } },
    },
    revoked: { description: 'Nothing that it signed from the stated time on is trusted.', type: 'final' },
  },
})

export const key = lifecycle<KeyFacts>({
  machine,
  storage: {
    table: 'keys',
    noun: 'signing key',
    writeOnce: ['revoked_from'],
    exclusive: { columns: ['role'], states: ['active'] },
  },
})
