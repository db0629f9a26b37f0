// Does the retained recipe contradict the claim, every time that it runs? The first row that matches decides.
import {
  readObservation,
  readRecipePreimage,
  type ReplayContradiction,
  type Reproduction,
} from '../../../spec/artifacts/challenge.js'
import type { Phase, ReplayObservation, ReplayRecipe } from '../../../spec/artifacts/recipe.js'
import { canonical, digestOf, sha256 } from '../../../spec/canonical.js'
import { REPLAY_ROUNDS } from '../../../spec/limits/venue.js'
import { ensure, must } from '../../../spec/result.js'
import type { Inputs, Reason } from './reasons.js'
import { isAuthentic, isLogged, isSignedAs, resolve } from './references.js'

export function judgeReplay(given: Inputs, evidence: ReplayContradiction): Reason {
  const recipe = boundRecipe(given, evidence.recipe_preimage)
  if (!given.bundle.verifierProfile.body.allowed_predicates.includes(recipe.predicate))
    return 'replay_predicate_not_admitted'
  const unproved = evidence.reproduction.map((run, index) => doubt(given, recipe, run, index)).find(Boolean)
  if (unproved) return unproved
  const reason = readRuns(recipe, evidence.reproduction.map(observationIn))
  // A test that has both passed and failed can fail three times by chance.
  return reason === 'replay_contradiction_confirmed' && given.isKnownFlaky ? 'replay_runs_mixed' : reason
}

export const observationIn = (run: Reproduction): ReplayObservation =>
  must(readObservation(run.observation_bytes))

/** What the runs show, taken at their word: a baseline and then a candidate, for each round. */
export function readRuns(recipe: ReplayRecipe, runs: readonly ReplayObservation[]): Reason {
  if (runs.some(({ terminal_result }) => terminal_result !== 'completed')) return 'replay_run_incomplete'
  const inOrder = runs.every(({ phase_id }, index) => phase_id === (index % 2 ? 'candidate' : 'baseline'))
  if (!inOrder || runs.length !== 2 * REPLAY_ROUNDS) return 'replay_phases_ambiguous'
  const claimed = recipe.claimed_verdict === 'predicate_holds'
  const contradictions = Array.from({ length: REPLAY_ROUNDS }, (_, round) => runs.slice(2 * round)).filter(
    ([baseline, candidate]) => (baseline?.exit_code !== 0 && candidate?.exit_code === 0) !== claimed,
  )
  if (contradictions.length === 0) return 'replay_reproduction_consistent'
  if (contradictions.length < REPLAY_ROUNDS) return 'replay_runs_mixed'
  const isSameToolchain = runs.every((run) => run.environment_digest === digestOf(recipe.environment))
  return isSameToolchain ? 'replay_contradiction_confirmed' : 'replay_toolchain_differs'
}

/** The parameters of a replay receipt. Its place in the run is among them, so no run can be left out or repeated. */
export const replayParameters = (
  recipe: ReplayRecipe,
  replay_run_id: string,
  phase: Phase,
  round: number,
): Record<string, unknown> => ({
  input_bundle_sha256: recipe.phases.find((each) => each.phase === phase)?.input_bundle_sha256,
  parameters_sha256: recipe.parameters_sha256,
  pre_run_template_sha256: recipe.pre_run_template_sha256,
  recipe_sha256: digestOf(recipe),
  runner_manifest_sha256: recipe.runner_manifest_sha256,
  verifier_profile_envelope_sha256: recipe.verifier_profile_envelope_sha256,
  replay_run_id,
  phase,
  round,
})

/** Admission verified the rest of the recipe against the finding, which binds it by digest. */
function boundRecipe({ bundle }: Inputs, preimage: string): ReplayRecipe {
  ensure(
    sha256(preimage) === bundle.finding.replay_recipe_sha256,
    'inadmissible',
    "the recipe is not the finding's",
  )
  const recipe = must(readRecipePreimage(preimage))
  const isAgreed = bundle.marketTerms.body.decision_rule_refs.includes(recipe.decision_rule_ref)
  ensure(isAgreed, 'inadmissible', "the recipe's decision rule is not in the terms")
  return recipe
}

function doubt(given: Inputs, recipe: ReplayRecipe, run: Reproduction, index: number): Reason | undefined {
  const logged = resolve(given, run.receipt_ref)
  if (!logged || !isAuthentic(logged) || logged.receipt.decision.verdict !== 'allow')
    return 'replay_observation_not_established'
  if (!isSignedAs(given, 'replay', logged)) return 'replay_authority_not_established'
  const { receipt } = logged
  const { replay_run_id, phase_id } = observationIn(run)
  const parametersAt = (round: unknown) =>
    canonical(replayParameters(recipe, replay_run_id, phase_id, Number(round)))
  const isOfRecipe =
    isLogged(given, logged, run.checkpoint_ref) &&
    receipt.content_hash === sha256(run.observation_bytes) &&
    receipt.tool_server === recipe.runner_server &&
    receipt.tool_name === recipe.runner_tool &&
    canonical(receipt.action.parameters) === parametersAt(receipt.action.parameters.round)
  if (!isOfRecipe) return 'replay_observation_not_established'
  return receipt.action.parameters.round === Math.floor(index / 2) ? undefined : 'replay_phases_ambiguous'
}
