import { stage } from './entry.js'

export const argonRefusals = stage('argon', {})
