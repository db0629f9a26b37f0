// The process of one forked replay. It is given no secret and no store, and it ends when its venue lets go or dies.
import { inProcess, type Report, type Task } from './replayers.js'

const report = (message: Report<unknown>): void => void process.send?.(message)
const progress = (message: string): void => report({ progress: message })

process.once('disconnect', () => process.exit())
process.once('message', (task: Task) => {
  const replay =
    'request' in task
      ? inProcess.verify(task.request, task.setting, progress)
      : inProcess.reproduce(task.retained, task.setting, progress)
  replay.then(
    (result) => report({ result }),
    (bug: unknown) => report({ bug }),
  )
})
