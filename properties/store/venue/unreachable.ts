// The refusals that the venue's own writes can never meet, each with its reason.
// The suite of each lifecycle alone does reach them.

const ONE_EVENT = 'its one event is a replay once it has been taken'

export const UNREACHABLE: Record<string, string> = {
  'admission: backed: it consumed its allocation': '`activate` has just consumed it',
  'allocation: funded: its account holds the locked amount': '`activate` has just paid it in',
  'hold: slotReserved: its purchase has a slot': '`accept` has just given it one',
  'reservation: paid: its payment is captured': '`capture` has just captured it',
  'reservation: stillForSale: the listing is not sold out': 'an open purchase keeps one sale for itself',
  'liability: cutoffFrozen: a challenge of its own listing is upheld': 'only an upheld verdict opens a head',
  "liability: cutoffFrozen: the cutoff is the listing's highest slot": '`openHead` reads both from one query',
  'liability: appealGranted: an appeal of its sanction is granted': '`grantAppeal` has just granted it',
  'liability: effectsConfirmed: exactly one impairment, root and retraction are fenced':
    '`appealFinal` required the same, and an intent is never removed or doubled',
  'block: exonerated: its holder is a reversed head': '`grantAppeal` has just reversed it',
  'admission: no such edge': ONE_EVENT,
  'block: no such edge': ONE_EVENT,
  'principal: no such edge': ONE_EVENT,
  'quarantine: no such edge': ONE_EVENT,
  'allocation: no such edge': 'it is consumed as it is made, and a second release is a replay',
  'key: no such edge': 'only the active key is retired, and a second revocation is a replay',
}
