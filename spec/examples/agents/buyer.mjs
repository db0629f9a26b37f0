// Buys the first fix on sale for a commit, and writes its patch.
// Usage: node buyer.mjs CREDENTIAL BASE_COMMIT PATCH_FILE
import { writeFileSync } from 'node:fs'
import { Buyer, fixContext, floorFile, readBuyerCredential, usableContent } from 'chio/client'

const [credential, base, patch] = process.argv.slice(2)
const floors = floorFile(`${credential}.status-floor.json`)
const buyer = new Buyer(await readBuyerCredential(credential), { floors })

const { results } = await buyer.search({ contextSha256: fixContext(base) })
const { findingId } = results.find(({ admission }) => admission) ?? {}
if (!findingId) throw new Error(`no fix for ${base} is on sale`)

const { result } = await buyer.buy({ findingId, maxPrice: 300 })
if (result.verdict === 'allow') writeFileSync(patch, usableContent(result.output).bytes)
console.log(JSON.stringify({ findingId, verdict: result.verdict, settlement: result.settlement }))
