import type { NodeCommand } from '../model/command.ts'
import type { Settings } from '../node/settings.ts'
import { withNode } from '../node/with-node.ts'
import { stopSignal } from './stop-signal.ts'

/**
 * Runs a command on the node of the data folder, or on one that is started there for the duration, with no portal.
 * Ctrl-C cancels it: that throws an `AbortError`, for which the program exits with 130.
 */
export function runOnNode<Input, Output, Progress>(
  settings: Settings,
  command: NodeCommand<Input, Output, Progress>,
  input: Input,
  onProgress?: (progress: Progress) => void,
): Promise<Output> {
  const signal = stopSignal()
  return withNode({ ...settings, http: false }, signal, (node) =>
    node.run(command, input, { signal, onProgress }),
  )
}
