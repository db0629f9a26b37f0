// The manual's rules that no law, guard or trigger declares.

/** `FILE: TITLE`: a file under properties/, without `.test.ts`, and the exact title of a test in it. */
export type Test = `${string}: ${string}`

/** By page of docs/: words that the page has, and the test that holds them. */
export const MANUAL: Readonly<Record<string, Readonly<Record<string, Test>>>> = {
  verified: {
    'a fix may add a regression test':
      'core/replay/repositories: a fix that adds its own regression test is judged by that test on both sides',
    'A crash is a failing test': 'core/replay/repositories: a crash is a failing test',
    'A run that is stopped at a limit is neither a pass nor a failure':
      'core/replay/sandbox: a replay reports a stopped run as stopped, and never as a failing test',
    'A dirty work tree is left as it is':
      'core/replay/repositories: a relative path, branch names and short ids do, and a dirty work tree is left untouched',
    'no hook, filter or setting of the repository runs':
      "core/replay/source: a repository's hooks, filters and configuration run nothing",
    "its symbolic links must stay inside the seller's root":
      "core/replay/source: %s is outside the seller's root",
    'The patch carries renames, deletions, modes, links and binary files':
      'core/replay/repositories: renames, deletions, modes, links, binary, CRLF, Latin-1 and odd names travel in the patch',
    'A level that does not work refuses':
      'core/replay/sandbox: a missing or blocked sandbox refuses with its remedy, and nothing falls back',
    'It never sees the network':
      'core/replay/sandbox: a test that wants the network fails, and reaches nothing',
    'A test ends when its venue dies':
      "core/replay/sandbox: a killed venue's test ends with it, and the next replay sweeps what it left",
    "A failure under another fingerprint than the recipe's is not held against the seller":
      'core/dispute/endings: %s is indeterminate twice, and sanctions nobody',
  },
  selling: {
    'A refusal names its stage and cause':
      'cli/venue: a refused sale or purchase names its stage and cause, and moves no money',
    'Running the same `sell` again gives the same listing':
      'cli/venue: packages and admits with no server, and follows a branch that has moved',
    'While it is unpaid, sales pause':
      'core/sale/listing: takes a fee each epoch, pauses sales while one is unpaid, and takes the arrears later',
    "every buyer's filing window has closed":
      'core/sale/listing: the collateral of a sold-out listing comes back only after the last filing window',
    'lose only the sale': 'core/sale/provider: a provider that answers with %s',
    'so that the buyer can get it again':
      'core/sale/provider: lets a buyer try anew after a denial, and delivers again without the provider',
    'It never shields you from a challenge':
      'core/sale/listing: a retraction shields nobody: the refund waits, and refund plus payout is the spend',
    'An issuer retracts with':
      'core/sale/listing: an issuer that keeps its own key can retract, and no other key can',
  },
  buying: {
    'You pay for a finding once':
      'core/sale/purchase: one request id with two bodies is a conflict, and another request is already purchased',
    'It resumes the first purchase':
      'core/sale/purchase: a balance cannot be spent between check and capture, and a cut-off purchase resumes',
    'It refuses with one of':
      'core/verify/verify: the guard allows a live purchase, and says which cause refuses any other',
    'three times a purchase':
      'core/sale/purchase: recovers a paid purchase three times for nothing, and nobody else',
    'only you can sign a purchase': 'core/sale/purchase: never signs for a buyer that keeps its own key',
    'racing purchases cannot overspend it':
      'core/sale/purchase: racing purchases never overspend a pool, and what is left goes back to its funder',
    'under the same request id':
      'core/sale/purchase: a reply that is lost after capture is asked for again under the same request id',
  },
  disputes: {
    '`serve` takes a dispute all the way by itself':
      'cli/fraud: a provider that delivers another payload loses the stake',
    'An inadmissible filing is refused before any money moves':
      'core/dispute/filing: refuses an inadmissible filing before any money moves',
    'A buyer files up to the end of the filing window':
      "core/dispute/filing: the filing window, from the buyer's own purchase, includes its last second",
    'gets three replays a purchase':
      'core/dispute/filing: keeps a lock id for one challenge, and three replays for one purchase',
    'after one retry inside the signed window':
      'core/dispute/filing: a retry begins only inside its signed window',
    'no later replay can sanction it':
      'core/dispute/liability: lifts a block only with its last holder, and never sanctions a test known to be flaky',
    'is never evidence against a seller':
      "core/sale/purchase: treats a damaged payload as the venue's fault: no charge, and no terminal against the seller",
    'the fee goes back and the filing closes':
      'core/dispute/filing: a filing that stalls at %o closes when its lock runs out',
    'every accepted purchase has ended':
      'core/dispute/liability: waits for a slot that was issued before the block, and repays nobody who was not charged',
    'A second upheld challenge joins the head':
      'core/dispute/liability: lets a second challenge join the head, repeating its penalty, and slashes once',
    'a later upheld challenge opens a new one':
      'core/dispute/endings: a granted appeal lifts the block, and a later challenge opens the next generation',
    'or reported as a miss':
      'core/verify/verify: a scheduled audit reports its misses, and no signed report can hide a target',
    'Each failure doubles the wait':
      'core/dispute/filing: tries a failed effect again after waits that double',
    'It succeeds only when the rail shows exactly the same again':
      'core/dispute/endings: a head whose impairment vanishes is quarantined, until the rail shows exactly the same again',
    'An outcome that was signed under an earlier evaluator key still settles':
      'core/dispute/liability: an outcome whose key is %s',
    'all or none': 'core/dispute/filing: restores lost filings by digest, all or nothing',
  },
  operating: {
    'A second `serve` on the same file is refused':
      'cli/venue: a second serve is refused while the first lives, and starts at once after a crash',
    'for each principal and for each address without a token':
      'cli/routes: limits the rate of each caller apart, with Retry-After, and the client waits it out',
    'It is read-only': "cli/console: is closed to everyone but the operator, and can't be written to",
    'follow the new key by its certificate':
      'core/sale/listing: keeps old listings and old credentials working when every key is rotated, and stops on a revoked one',
    'A backup is one consistent snapshot':
      'stored/formats: a backup taken during sales on %s is one lawful snapshot',
  },
  trust: {
    'A draft must carry the payload':
      'core/sale/listing: takes collateral and both fees in the admission, once, or takes nothing',
    'one running replay a principal':
      'cli/routes: bounds the writes that wait, and the replays of one seller, who cannot starve another',
    'computes each from the proof':
      'core/verify/verify: computes every facet: each is verified by some evidence, and fails or lapses on other',
  },
  storage: {
    'is refused untouched': 'stored/formats: a store from a newer version is refused untouched',
    'Every later version must open each one whole':
      'stored/formats: a store of version %i opens whole, and carries on',
  },
  architecture: {
    'A commit whose outcome is unknown poisons the process':
      'core/dispute/liability: poisons the owner when the outcome of a commit is unknown, until it looks again',
  },
  differences: {
    'everything that its Python and TypeScript clients rely on':
      'cli/contract: takes an existing seller and buyer from submission to retraction, on %s',
  },
  hosting: {
    "and no other tenant's":
      "cli/hosted/tenants: no query of a tenant's roles reaches another's tables, and not even the owner can truncate",
    'The `Host` header chooses the tenant':
      'cli/hosted/tenants: only the Host header chooses the tenant, and a disabled tenant is not served',
    'A worker holds no signing secret':
      'cli/hosted/tenants: a worker can sign nothing, and write nothing but its jobs',
    'every exactly-once rule holds across replicas':
      'cli/hosted/replicas: across two replicas, a request is charged once, a buyer pays once, and nothing is oversold',
    'A stale lease cannot complete':
      'cli/hosted/replicas: a job has one holder at a time, and a stale lease can neither renew nor complete',
    '`serve` refuses any other address unless it has TLS or a trusted proxy':
      'cli/hosted/edge: with neither TLS nor a trusted proxy, nothing listens beyond loopback',
  },
  escrow: {
    'After a refused witness, a right one can still be presented':
      'core/escrow/refusals: refuses each wrong witness, takes the right one afterwards, and refunds the rest',
    'From then on the service releases nothing, and refunds unasked':
      'core/escrow/refusals: refuses an expired escrow, which is refunded at its deadline and not a second before',
    'nothing is paid twice': 'core/escrow/endings: a buyer that comes back after the %s died pays once',
    'After step 5 the venue never guesses':
      'core/escrow/endings: on %s, a release in doubt waits for the service, however long',
  },
  policy: {
    'A policy that fails as it runs, by a division by zero for example, refuses the write':
      'core/argon/policy: a policy that cannot be evaluated refuses the write',
    'Each gated write loads every row of the kinds that its checks read, and no others':
      'core/argon/policy: a write loads only what its checks and their messages read',
  },
  maintainers: {
    'No acknowledged purchase is lost':
      'simulator/serve: killed again and again under load, it loses no acknowledged purchase',
    'refuses to sell, still answers reads, and goes on once there is room':
      'simulator/serve: with a full disk it refuses to sell, still answers, and goes on once there is room',
    'One seed decides': 'simulator/simulator: a seed decides everything that happens',
    'crashes before and after every commit and every rail call':
      'simulator/simulator: a dispute settles through a crash before and after every commit and every rail call',
    '`spec check` explores it alone':
      'machines/model: a machine that is declared later is explored with no new code',
  },
}
