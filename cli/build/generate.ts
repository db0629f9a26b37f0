// Writes spec/generated/. With --check it writes nothing, and fails if anything there is stale or stray.
import { parseArgs } from 'node:util'
import { packageFile } from '../host/package.js'
import { commandsGenerated } from './commands.js'
import { machinesGenerated } from './machines.js'
import { schemasGenerated } from './schemas.js'
import { differences, synchronize } from './synchronize.js'

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values
const directory = packageFile('spec/generated')
const files = { ...machinesGenerated(), ...schemasGenerated(), ...commandsGenerated() }

const found = differences(directory, files)
for (const { path, fault } of found) console.error(`spec/generated/${path} ${check ? 'is' : 'was'} ${fault}`)
if (!check) synchronize(directory, files)
else if (found.length > 0) {
  console.error('Run `npm run generate`, and commit the result.')
  process.exitCode = 1
}
