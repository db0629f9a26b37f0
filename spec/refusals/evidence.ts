import { stage } from './entry.js'

export const evidenceRefusals = stage('evidence', {})
