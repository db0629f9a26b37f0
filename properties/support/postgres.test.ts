// Goal: the throwaway clusters that other suites rely on are separate, survive a crash, and go away.
// Method: real PostgreSQL, through the driver.
import pg from 'pg'
import { expect, test } from 'vitest'
import { freshDatabase, needsPostgres, startCluster } from './postgres.js'

async function query(url: string, sql: string) {
  const client = new pg.Client(url)
  await client.connect()
  return (await client.query(sql).finally(() => client.end())).rows
}

test('each fresh database is empty', async (context) => {
  await query(await freshDatabase(context), 'create table kept (n int)')
  await expect(query(await freshDatabase(context), 'table kept')).rejects.toThrow('does not exist')
})

test('a cluster keeps its data through a crash, and is gone once stopped', async (context) => {
  needsPostgres(context)
  const cluster = await startCluster()
  context.onTestFinished(cluster.stop)
  await query(cluster.url, 'create table kept as select 7 as n')
  await cluster.restart('immediate')
  expect(await query(cluster.url, 'table kept')).toEqual([{ n: 7 }])
  await cluster.stop()
  await expect(query(cluster.url, 'table kept')).rejects.toThrow('ECONNREFUSED')
})
