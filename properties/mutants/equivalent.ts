// The mutants that change nothing, each with its reason. Any other survivor fails the run, and so does one of
// these that is caught or no longer exists.

const LAST_BRANCH = 'it is the last branch, after its complement'
const ONE_STEP = 'an admission takes one step, so none can rewrite what an earlier one set'

export const EQUIVALENT: Record<string, string> = {
  'bond: funded: its challenge is live': 'a challenge closes with no lock only once its funding is void',
  'bond: returnConfirmed: its challenge has closed': 'a return is fenced only after the close',
  'bond: challengeRejected: its challenge has closed': 'the next check requires `rejected`, which is closed',
  'liability: effectsConfirmed: exactly one impairment, root and retraction are fenced':
    '`appealFinal` required the same',
  'liability: effectsConfirmed: its root has an anchor binding': 'a root is not dispatched without one',
  'reservation: backedAndFunded: the listing is not sold out':
    'its exposure is then at the maximum, so only the words of the refusal change',
  'reservation: stillForSale: the listing is not sold out': 'an open purchase keeps one sale for itself',
  'verdict: cannotFire: the body fails however the Can atoms are resolved': LAST_BRANCH,
  'verdict: reports: the check only reports': LAST_BRANCH,
  'sqlite: venue: trigger admissions_write_once': ONE_STEP,
  'postgres: venue: trigger admissions_write_once': ONE_STEP,
}
