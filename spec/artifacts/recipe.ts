// How a claim is replayed, and what a replay saw. All are unsigned, and named by their digests.
import { closed, list, literal, type TypeOf, where } from '../codec.js'
import { MAX_RECIPE_BYTES } from '../limits/artifacts.js'
import { Hash, Text, text } from '../scalars.js'
import { Caps, OutcomeClass, Predicate } from './common.js'
import { ExitCode } from './finding.js'

const FreeText = text(MAX_RECIPE_BYTES)

export const Phase = literal('baseline', 'candidate')
export type Phase = TypeOf<typeof Phase>

export const ReplayEnvironment = closed({
  runtime_image_sha256: Hash,
  platform: FreeText,
  network_policy: FreeText,
  clock_policy: FreeText,
  randomness_policy: FreeText,
  locale: FreeText,
  timezone: FreeText,
})
export type ReplayEnvironment = TypeOf<typeof ReplayEnvironment>

const RUN = {
  context_sha256: Hash,
  verifier_profile_envelope_sha256: Hash,
  runner_server: FreeText,
  runner_tool: FreeText,
  runner_manifest_sha256: Hash,
  environment: ReplayEnvironment,
  resource_bounds: Caps,
}

export const ReplayRecipe = closed({
  schema: literal('chio.finding.replay-recipe-input.v1'),
  ...RUN,
  payload_sha256: Hash,
  parameters_sha256: Hash,
  pre_run_template_sha256: Hash,
  decision_rule_ref: FreeText,
  phases: where(
    list(closed({ phase: Phase, input_bundle_sha256: Hash, payload_application: FreeText }), 2, 2),
    {
      'baseline, then candidate': ([first, second]) =>
        first?.phase === 'baseline' && second?.phase === 'candidate',
    },
  ),
  predicate: Predicate,
  claimed_verdict: literal('predicate_holds', 'predicate_fails'),
})
export type ReplayRecipe = TypeOf<typeof ReplayRecipe>

export const PreRunTemplate = closed({
  topic: Text,
  ...RUN,
  input_bundle_sha256s: list(Hash, 1),
  allowed_predicates: list(Predicate, 1),
  allowed_outcome_classes: list(OutcomeClass, 1),
})
export type PreRunTemplate = TypeOf<typeof PreRunTemplate>

/** A test that ran and failed is `completed`, with a nonzero exit code. */
export const ReplayObservation = closed({
  schema: literal('chio.finding.replay-observation.v1'),
  replay_run_id: Text,
  phase_id: Phase,
  recipe_digest: Hash,
  verifier_profile_digest: Hash,
  runner_manifest_digest: Hash,
  resolved_input_bundle_digest: Hash,
  environment_digest: Hash,
  report_digest: Hash,
  terminal_result: literal('completed', 'failed', 'timed_out', 'resource_exhausted', 'runner_error'),
  exit_code: ExitCode,
})
export type ReplayObservation = TypeOf<typeof ReplayObservation>
