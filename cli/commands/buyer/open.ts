import { Buyer } from '../../client/buyer.js'
import { readBuyerCredential, readSeed } from '../../client/files.js'
import { clientOptions } from '../connect.js'
import type { Context } from '../declare.js'

export async function openBuyer(path: string, context: Context, keyPath?: string): Promise<Buyer> {
  const signingSeed = keyPath === undefined ? undefined : await readSeed(keyPath)
  return new Buyer(await readBuyerCredential(path), { ...clientOptions(path, context), signingSeed })
}
