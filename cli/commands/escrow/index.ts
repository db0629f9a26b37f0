import { type Command, command, fallback, optional, string, whole } from '../declare.js'
import { profile as venueProfile } from '../flags.js'

const SERVICE = '--profile escrow/escrow-profile.json'
const VENUE = '--profile market/operator-profile.json'
const service = () => import('./service.js')
const venue = () => import('./venue.js')

const profile = string('FILE', "the service's escrow-profile.json")

export const init = command({
  path: 'escrow init',
  summary: 'Make an escrow service, with its own key and ledger',
  example: '--directory escrow',
  flags: {
    directory: string('DIR', "where the service's files go"),
    listen: fallback('127.0.0.1:7150', string('ADDRESS', 'a loopback address and a port')),
    url: optional(string('URL', 'where others reach it through a proxy, if not at --listen')),
    finality: fallback(2, whole('SECS', 'how long a deposit takes to become final', 0)),
  },
  load: async () => (await service()).init,
})

export const serve = command({
  path: 'escrow serve',
  summary: 'Take deposits, releases and remittances, and refund what is overdue',
  example: SERVICE,
  flags: { profile },
  load: async () => (await import('./serve.js')).serve,
})

export const addAccount = command({
  path: 'escrow account add',
  summary: 'Open an account for a buyer or a venue',
  example: `${SERVICE} --id acme --public-key KEY`,
  flags: {
    profile,
    id: string('ID', "the account's name"),
    publicKey: string('KEY', "the key that spends from it: a buyer's own, or a profile's beneficiary"),
  },
  load: async () => (await service()).addAccount,
})

const payment = {
  profile,
  account: string('ID', "the account's name"),
  units: whole('UNITS', 'the amount in minor units'),
  reference: optional(string('TEXT', 'names the payment, so that repeating the command does not repeat it')),
}

export const deposit = command({
  path: 'escrow deposit',
  summary: 'Bring money into an account',
  example: `${SERVICE} --account acme --units 5000`,
  flags: payment,
  load: async () => (await service()).paying('deposit'),
})

const withdraw = command({
  path: 'escrow withdraw',
  summary: 'Take money out of an account',
  example: `${SERVICE} --account market --units 300`,
  flags: payment,
  load: async () => (await service()).paying('withdrawal'),
})

export const ledger = command({
  path: 'escrow ledger',
  summary: "Show every account's balance",
  example: SERVICE,
  flags: { profile },
  load: async () => (await service()).ledger,
})

export const list = command({
  path: 'escrow list',
  summary: 'List the newest escrows that the service holds or has ended',
  example: SERVICE,
  flags: { profile, limit: fallback(100, whole('N', 'the most rows')) },
  load: async () => (await service()).list,
})

export const check = command({
  path: 'escrow check',
  summary: "Judge the service's store by the laws",
  example: SERVICE,
  flags: { profile },
  load: async () => (await service()).check,
})

const registration = { profile: venueProfile, id: string('ID', "the service's name at this venue") }
const backing = whole('UNITS', "the mediator's bond, which bounds the sum of its live escrows", 0)

export const register = command({
  path: 'finding operator escrow add',
  summary: 'Register an escrow service, and sign its settlement profile',
  example: `${VENUE} --id clearing --service escrow/escrow-service.json --backing 10000`,
  flags: {
    ...registration,
    service: string('FILE', "the service's escrow-service.json"),
    backing,
    releaseWindow: fallback('1h', string('TIME', 'how long after its ask expires an escrow can be released')),
  },
  load: async () => (await venue()).register,
})

export const amend = command({
  path: 'finding operator escrow set',
  summary: "Show an escrow service, or change its address or its mediator's backing",
  example: `${VENUE} --id clearing --backing 20000`,
  flags: { ...registration, backing: optional(backing), url: optional(string('URL', 'where it answers')) },
  load: async () => (await venue()).amend,
})

export const escrowCommands: Command[] = [
  init,
  serve,
  addAccount,
  deposit,
  withdraw,
  ledger,
  list,
  check,
  register,
  amend,
]
