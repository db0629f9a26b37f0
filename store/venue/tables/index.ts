// The tables of format version 1. They are frozen once released.
import type { RowOf } from '../../engine/table.js'
import * as base from './base.js'
import * as dispute from './dispute.js'
import * as escrow from './escrow.js'
import * as sale from './sale.js'

export * from './base.js'
export * from './dispute.js'
export * from './escrow.js'
export * from './sale.js'

export const tables = { ...base, ...sale, ...dispute, ...escrow }

export type Database = { [Name in keyof typeof tables]: RowOf<(typeof tables)[Name]> }
