// The log of a process that keeps running: one JSON object a line, on stderr.
import { destination, type Logger, pino, stdTimeFunctions } from 'pino'

export const createLog = (level: string): Logger =>
  pino(
    {
      level,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // A driver's error carries the row or the connection that it is about, and so perhaps a secret.
      serializers: { err: (error: unknown) => (error instanceof Error ? error.stack : String(error)) },
    },
    destination({ fd: 2, sync: true }),
  )
