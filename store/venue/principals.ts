// A principal's row, and its lifecycle.
import { principal } from '../../machines/principal.js'
import { abort } from '../../spec/result.js'
import type { Transaction } from '../engine/transaction.js'
import { type Database, principals } from './tables/index.js'

export const Principals = { lifecycle: principal, table: principals }

export const principalNamed = async (
  tx: Transaction,
  principal_id: string,
): Promise<Database['principals']> =>
  (await tx.find(principals, { principal_id })) ?? abort('not_found', `no principal is named ${principal_id}`)
