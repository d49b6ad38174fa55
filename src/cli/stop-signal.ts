import { once } from 'node:events'
import { constants } from 'node:os'

/** What a shell gives for a command that Ctrl-C ended. */
export const EXIT_INTERRUPTED = 130

/** A terminal signals the whole process group, and npm or npx passes the same signal on once more. */
const ECHO_MS = 1000

/** `npm start` and `npx` run this program through a shell, which dies of SIGTERM without passing it on. */
const NPM_SCRIPT = /^(node bin\/w2m-node\.js|"?w2m-node"?)$/
const PARENT_CHECK_MS = 250
const parentAtStart = process.ppid

/** Aborts on SIGINT or SIGTERM, so that a command can stop cleanly. A second signal ends the process at once. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController()
  let firstAt = 0
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.on(name, () => {
      if (!stopping.signal.aborted) {
        firstAt = performance.now()
        stopping.abort()
      } else if (performance.now() - firstAt > ECHO_MS) {
        process.exit(128 + constants.signals[name])
      }
    })
  }
  if (NPM_SCRIPT.test(process.env.npm_lifecycle_script ?? '')) {
    setInterval(() => process.ppid === parentAtStart || stopping.abort(), PARENT_CHECK_MS).unref()
  }
  return stopping.signal
}

export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort')
}
