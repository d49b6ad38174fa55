import { setTimeout as sleep } from 'node:timers/promises'
import { connectToNode } from '../apps/control/client.ts'
import type { CommandRunner } from '../model/command.ts'
import { hasCode } from '../model/errors.ts'
import type { RunningNode } from './compose.ts'
import type { Settings } from './settings.ts'

/** A node that is starting or stopping holds its folder for a while, and takes no commands. */
const IN_USE_WAIT_MS = 20_000
const RETRY_MS = 250

/**
 * Gives `use` the node that runs on the data folder. If none does, it starts one there with these settings,
 * and stops it afterwards.
 */
export async function withNode<Result>(
  settings: Settings,
  signal: AbortSignal,
  use: (node: CommandRunner) => Promise<Result>,
): Promise<Result> {
  const givesUpAt = performance.now() + IN_USE_WAIT_MS
  for (;;) {
    const running = await connectToNode(settings.data)
    if (running) return use(running).finally(() => running.close())

    // libp2p takes a second or two to load, which a command for a running node should not wait for.
    const { startNode } = await import('./compose.ts')
    const own = await startNode(settings, { isTemporary: true }).catch((error) => {
      if (!hasCode(error, 'in-use') || performance.now() > givesUpAt) throw error
    })
    if (own) return useAndStop(own, signal, use)
    await sleep(RETRY_MS, undefined, { signal })
  }
}

/** Commands that came to the node meanwhile may finish before it stops, unless `signal` aborts. */
export function useAndStop<Result>(
  { commands, stop }: RunningNode,
  signal: AbortSignal,
  use: (node: CommandRunner) => Promise<Result>,
): Promise<Result> {
  return use(commands).finally(() => commands.untilIdle(signal).then(stop))
}
