// `chio artifact`, through the built command, on a signed finding as people save and damage it.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findingFormat } from '../../spec/artifacts/index.js'
import { canonical, digestOf } from '../../spec/canonical.js'
import { chio, scratch } from '../support/index.js'
import { samples } from '../support/samples.js'

const [finding, other] = samples(findingFormat, 2)
const saved = `\uFEFF${JSON.stringify(finding, null, 2).replaceAll('\n', '\r\n')}\r\n`
const verify = (input, ...flags) => chio(['artifact', 'verify', '-', ...flags], { input })

test('any layout verifies to the same digest, and says whether the signer was pinned', async () => {
  const path = join(scratch(), 'trouvé.json')
  writeFileSync(path, saved)
  const pinned = await chio(['artifact', 'verify', path, '--signer', finding.issuer, '--json'])
  const found = { schema: 'chio.finding.v1', digest: digestOf(finding), signer: finding.issuer }
  expect(JSON.parse(pinned.stdout)).toEqual({ ...found, pinned: true })
  expect(await verify(saved)).toMatchObject({ code: 0, stderr: expect.stringContaining('anyone can sign') })
})

test('canonicalize prints exactly the signed bytes', async () => {
  expect(await chio(['artifact', 'canonicalize', '-'], { input: saved })).toEqual({
    code: 0,
    stdout: canonical(finding),
    stderr: '',
  })
})

test.concurrent.each([
  ['id_mismatch', 1, canonical({ ...finding, bond_ref: 'other' }), []],
  ['bad_signature', 1, canonical({ ...finding, signature: other.signature }), []],
  ['wrong_signer', 1, saved, ['--signer', '03' + '00'.repeat(31)]],
  ['usage', 2, saved, ['--signer', 'alice']],
  ['malformed', 1, '{"schema":"chio.unknown.v9"}', []],
  ['not_json', 1, saved.slice(0, 200), []],
])('it refuses with %s', async (refusal, code, input, flags) => {
  expect(await verify(input, ...flags)).toMatchObject({
    code,
    stdout: '',
    stderr: expect.stringContaining(`[${refusal}]`),
  })
})
