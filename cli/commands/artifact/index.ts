import { type Command, command, hex, optional, positional, string } from '../declare.js'

const file = positional(string('FILE', 'A JSON file in any layout, or - for standard input'))

export const verifyArtifact = command({
  path: 'artifact verify',
  summary: "Check any artifact's members, id and signature, without a clock",
  example: 'finding.json',
  flags: { file, signer: optional(hex('KEY', 'The public key that must have signed it, in hex')) },
  load: async () => (await import('./verify.js')).verify,
})

export const canonicalizeArtifact = command({
  path: 'artifact canonicalize',
  summary: 'Print the canonical bytes (RFC 8785) of a JSON file, with no final newline',
  example: 'evidence.json',
  flags: { file },
  load: async () => (await import('./canonicalize.js')).canonicalize,
})

export const findingBidCeiling = command({
  path: 'finding bid-ceiling',
  summary: 'Compute the most to bid, from an estimate of what deriving the fix would cost',
  example: '--input estimate.json',
  flags: {
    input: string('FILE', 'The estimate, the policy and the expected digests, or - for standard input'),
  },
  load: async () => (await import('./bid-ceiling.js')).ceiling,
})

export const artifactCommands: Command[] = [verifyArtifact, canonicalizeArtifact, findingBidCeiling]
