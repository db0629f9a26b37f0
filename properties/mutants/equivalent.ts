// The mutants that change nothing, each with its reason. Any other survivor fails the run, and so does one of
// these that is caught or no longer exists.

export const EQUIVALENT: Record<string, string> = {}
