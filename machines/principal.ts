import { setup } from 'xstate'
import { lifecycle, type NoFacts } from './lifecycle.js'

export type PrincipalFacts = { CREATE: NoFacts; REVOKE: NoFacts }

const machine = setup({}).createMachine({
  id: 'principal',
  description: 'A buyer or a seller, with its token and its account.',
  initial: 'active',
  states: {
    active: { description: 'Its token is accepted.', on: { REVOKE: 'revoked' } },
    revoked: { description: 'Its token is refused; its money and liabilities stay.', type: 'final' },
  },
})

export const principal = lifecycle<PrincipalFacts>({
  machine,
  storage: { table: 'principals', noun: 'market principal', mutable: ['repository_root', 'provider_url'] },
})
