// The facets that rest on who claims, on the recipe, and on the collateral.
import { isLive } from '../../spec/artifacts/common.js'
import { BondSnapshot } from '../../spec/artifacts/enforcement.js'
import { BondBacking, SellerAuthorization } from '../../spec/artifacts/listing.js'
import { ReplayRecipe } from '../../spec/artifacts/recipe.js'
import { digestOf, sha256 } from '../../spec/canonical.js'
import { readStrict } from '../../spec/ingress.js'
import { BOND_REF } from '../../spec/market.js'
import { must } from '../../spec/result.js'
import { verify } from '../signing/envelope.js'
import { asserted, demand, type Judge, unavailable, verified } from './judgement.js'

export const issuerLineage: Judge = ({ finding, evidence, trust }) => {
  const grant = must(verify(SellerAuthorization, evidence.bundle.sellerAuthorization, finding.issuer))
  demand(grant.finding_artifact_sha256 === digestOf(finding), 'the authorization is for another finding')
  demand(trust.find('issuer', grant.seller), 'the authorized seller is not a principal of the venue')
  const issuer = trust.find('issuer', finding.issuer)
  return issuer
    ? verified(`governance certifies the issuer as ${issuer.authority_id}`, [finding.issuer])
    : asserted('the issuer authorized a known seller, and is not itself known to the venue')
}

export const recipeBinding: Judge = ({ finding, evidence }) => {
  if (!finding.replay_recipe_sha256) return unavailable('the finding names no recipe')
  if (!evidence.replayRecipeB64) return unavailable('the recipe was not supplied')
  const { verifierProfile } = evidence.bundle
  const { resource_caps: caps, allowed_runner_manifests, allowed_predicates } = verifierProfile.body
  const bytes = Buffer.from(evidence.replayRecipeB64, 'base64')
  const recipe = must(readStrict(ReplayRecipe, bytes, caps.max_recipe_bytes, 'the recipe'))
  const bounds = Object.keys(caps) as (keyof typeof caps)[]
  demand(sha256(bytes) === finding.replay_recipe_sha256, 'the recipe is not the one that the finding names')
  demand(recipe.context_sha256 === finding.descriptor.context_sha256, 'the recipe is for another context')
  demand(recipe.payload_sha256 === finding.payload_sha256, 'the recipe is for another payload')
  demand(
    recipe.verifier_profile_envelope_sha256 === digestOf(verifierProfile),
    'the recipe is for another profile',
  )
  demand(
    bounds.every((bound) => recipe.resource_bounds[bound] <= caps[bound]),
    "the recipe exceeds the profile's caps",
  )
  demand(
    allowed_runner_manifests.includes(recipe.runner_manifest_sha256),
    'the profile does not allow the runner',
  )
  demand(allowed_predicates.includes(recipe.predicate), 'the profile does not allow the predicate')
  const { replayParameters: parameters } = evidence
  demand(
    !parameters || digestOf(parameters) === recipe.parameters_sha256,
    "the parameters are not the recipe's",
  )
  return verified('the recipe binds this context, payload and profile', [finding.replay_recipe_sha256])
}

export const bondBacking: Judge = ({ finding, evidence, trust, now }) => {
  const { bondBacking, marketTerms, feeSchedule, verifierProfile } = evidence.bundle
  const backing = must(verify(BondBacking, bondBacking))
  const snapshot = must(verify(BondSnapshot, evidence.bondStoreSnapshot))
  trust.require('collateral', bondBacking.signerKey, backing.issued_at)
  trust.require('settlement-observer', evidence.bondStoreSnapshot.signerKey, snapshot.observed_at)
  if (!isLive(backing, now) || !isLive(marketTerms.body, now)) return unavailable('the backing is not live')

  const { base_finding_stake: stake, maximum_sale_exposure: exposure } = marketTerms.body.backing_requirement
  const requirement = feeSchedule.body.bondRequirements.find(({ bondClass }) => bondClass === 'listing')
  const needed = stake.units + exposure.units
  const horizons = backing.claim_horizon_secs + backing.audit_horizon_secs + backing.appeal_horizon_secs
  demand(
    backing.finding_id === finding.finding_id && finding.bond_ref === BOND_REF,
    'the backing is for another finding',
  )
  demand(backing.terms_envelope_sha256 === digestOf(marketTerms), 'the backing is under other terms')
  demand(
    backing.profile_envelope_sha256 === digestOf(verifierProfile),
    'the backing is under another profile',
  )
  demand(
    requirement?.slashable && digestOf(requirement) === backing.fee_requirement_sha256,
    'the bond is not slashable',
  )
  demand(
    needed <= Math.min(backing.locked_amount.units, requirement.requiredAmount.units),
    'the backing is too small',
  )
  demand(
    now + horizons + backing.settlement_buffer_secs <= backing.expires_at,
    'the backing expires too soon',
  )
  demand(snapshot.allocation_id === backing.allocation_id, 'the snapshot is of another allocation')
  const live = snapshot.locked_amount - snapshot.held_amount - snapshot.slashed_amount
  demand(needed <= live && snapshot.observed_at <= now, 'the ledger does not show the collateral')
  return verified(`${live} units back the stake and every sale`, [backing.allocation_id])
}
