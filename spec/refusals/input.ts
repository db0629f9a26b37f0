import { stage } from './entry.js'

export const inputRefusals = stage('input', {
  usage: [400, 'The command line is well formed.', 'Run the command with --help.'],
  file_unusable: [400, 'A named file can be read or written.', 'Check the path and its permissions.'],
  file_exposed: [400, "A file of secrets is its owner's alone.", 'Run `chmod 600` on the file.'],
  wrong_file: [
    400,
    'A command is given the file of the role that it acts in.',
    "Give a seller's or a buyer's file as --credential, as the command needs, and the operator's as --profile.",
  ],
  too_large: [413, 'Input is within its stated limit.', 'Send less; the manual lists every limit.'],
  not_utf8: [400, 'Text is UTF-8.', 'Save the file as UTF-8.'],
  not_json: [400, 'The input is I-JSON.', 'Correct the JSON, which allows no comment and no trailing comma.'],
  not_canonical: [
    400,
    'Signed input is exactly its own canonical form (RFC 8785).',
    'Rewrite it with `chio artifact canonicalize FILE`.',
  ],
  malformed: [400, 'Every member is known, present and well typed.', 'Correct the named member.'],
  wrong_media_type: [415, 'A JSON body is sent as application/json.', 'Set the Content-Type header.'],
  id_mismatch: [400, 'An id is the digest of what it names.', 'Derive the id again from the content.'],
  bad_signature: [400, 'A signature verifies strictly.', 'Get the artifact again from its signer.'],
  wrong_signer: [400, 'The signer is the pinned or named key.', 'Check the key and the pins that you use.'],
  not_found: [404, 'The named thing exists.', 'Check the id.'],
  ambiguous_id: [400, 'An id prefix names one thing.', 'Give more of the id.'],
})
