// Escrow services, and the venue's record of what happens at them.
import { integer, optional, references, stateColumns, table, text } from '../../engine/table.js'

export const escrow_services = table(
  'escrow_services',
  { service: text, endpoint: text },
  { key: ['service'] },
)

export const escrows = table(
  'escrows',
  {
    reservation_id: references('reservations'),
    service: references('escrow_services'),
    units: integer,
    deadline: integer,
    witness_sha256: optional(text),
    ...stateColumns,
  },
  { key: ['reservation_id'], indexes: [['state', 'deadline']], checks: ['units > 0'] },
)

export const remittances = table(
  'remittances',
  {
    remittance_id: text,
    buyer: references('principals'),
    inbound: integer,
    units: integer,
    /** The challenge that inbound money is for. */
    reference: text,
    ...stateColumns,
  },
  { key: ['remittance_id'], indexes: [['state'], ['buyer', 'updated_at']], checks: ['units > 0'] },
)
