// Sells the last commit of a repository as a fix.
// Usage: node seller.mjs CREDENTIAL REPOSITORY TEST_COMMAND
import { readSellerCredential, Seller } from 'chio/client'

const [credential, repository, test] = process.argv.slice(2)
const seller = new Seller(await readSellerCredential(credential))

const fix = { repository, base: 'HEAD~1', candidate: 'HEAD', tests: [test], topic: 'coding/verified-fix' }
console.log(JSON.stringify(await seller.sell({ ...fix, price: 300 })))
