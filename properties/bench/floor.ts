// What the machine itself charges for a durable commit and for a signature.
import { generateKeyPairSync, sign, verify } from 'node:crypto'
import { join } from 'node:path'
import Database from 'better-sqlite3'

/** One prepared compare-and-set, committed with the store's own durability. */
export function bareCommit(directory: string): () => void {
  const database = new Database(join(directory, 'floor.db'))
  database.pragma('journal_mode = WAL')
  database.pragma('synchronous = FULL')
  database.exec('CREATE TABLE rows (id INTEGER PRIMARY KEY, state INTEGER); INSERT INTO rows VALUES (1, 0)')
  const update = database.prepare('UPDATE rows SET state = state + 1 WHERE id = 1 AND state = ?')
  let state = 0
  return () => {
    if (update.run(state++).changes !== 1) throw new Error('the compare-and-set matched nothing')
  }
}

/** 8 Ed25519 signatures, 4 verifications and 3 durable commits, in sequence. */
export function purchaseFloor(directory: string): () => void {
  const commit = bareCommit(directory)
  const { privateKey, publicKey } = generateKeyPairSync('ed25519')
  const message = Buffer.alloc(512)
  return () => {
    const signatures = Array.from({ length: 8 }, () => sign(null, message, privateKey))
    for (const signature of signatures.slice(4)) verify(null, message, publicKey, signature)
    for (let commits = 0; commits < 3; commits++) commit()
  }
}
