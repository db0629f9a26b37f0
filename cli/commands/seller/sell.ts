import { signerOf } from '../../../core/signing/ed25519.js'
import { resolveId } from '../../client/client.js'
import { readSeed, readSellerCredential } from '../../client/files.js'
import { type Fix, Seller } from '../../client/seller.js'
import { labelled, money } from '../../output.js'
import { clientOptions } from '../connect.js'
import type { Context, HandlerOf, Values } from '../declare.js'
import type { fix } from '../flags.js'
import type * as declared from './index.js'

export const openSeller = async (path: string, context: Context): Promise<Seller> =>
  new Seller(await readSellerCredential(path), clientOptions(path, context))

export const fixIn = ({ test, testPath, fixPath, include, ...rest }: Values<typeof fix>): Fix => ({
  ...rest,
  tests: test,
  testPaths: testPath,
  fixPaths: fixPath,
  includes: include,
})

export const sell: HandlerOf<typeof declared.sell> = async (flags, context) => {
  const seller = await openSeller(flags.credential, context)
  context.progress('Submitting the fix')
  const json = await seller.sell(fixIn(flags))
  if ('dryRun' in json) {
    const cost = { collateral: money(json.collateralUnits), fees: money(json.feeUnits) }
    return {
      json,
      text: labelled({
        dry_run: 'the fix would be admitted',
        base: json.baseRevision,
        candidate: json.candidateRevision,
        ...cost,
      }),
    }
  }
  const { findingId, activation, proofBundle, sellerPrincipal } = json
  const listed = {
    finding_id: findingId,
    activation: activation.outcome,
    admission_id: activation.admissionId,
  }
  return { json, text: labelled({ ...listed, seller: sellerPrincipal, proof_bundle: proofBundle }) }
}

export const retract: HandlerOf<typeof declared.retract> = async ({ credential, finding, key }, context) => {
  const seller = await openSeller(credential, context)
  const finding_id = await resolveId(seller.connection, finding)
  if (key === undefined) {
    const json = await seller.retract(finding_id)
    return {
      json,
      text: labelled({ finding_id, status: json.status, intent_id: json.intentId, map_epoch: json.mapEpoch }),
    }
  }
  const json = await seller.retractAs(signerOf(await readSeed(key)), finding_id)
  return { json, text: labelled({ finding_id, status: json.status, intent_id: json.intent_id }) }
}

export const appeal: HandlerOf<typeof declared.appeal> = async ({ credential, finding, reason }, context) => {
  const seller = await openSeller(credential, context)
  const json = await seller.appeal(await resolveId(seller.connection, finding), reason)
  return {
    json,
    text: labelled({
      finding_id: json.findingId,
      appeal_id: json.appealId,
      state: json.state,
      write: json.write,
    }),
  }
}
