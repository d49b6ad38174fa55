import { SingleBar } from 'cli-progress'
import type { Progress } from '../../collections/progress.ts'
import type { NodeCommand } from '../../model/command.ts'
import type { Settings } from '../../node/settings.ts'
import { harmless } from '../../usage/harmless.ts'
import { formatBytes, formatDuration } from '../../usage/units.ts'
import { runOnNode } from '../run-on-node.ts'

/** Where standard error is a file or a pipe, it gets a line this often. */
const LINE_MS = 5000
/** A shorter run says too little about the time left. */
const SETTLE_MS = 3000
const BYTE_STEPS = ['checking', 'storing', 'copying']

/** Runs a command on the folder's node, and shows on standard error its step, how far that is, and the time left. */
export async function runWithSteps<Input, Output>(
  settings: Settings,
  command: NodeCommand<Input, Output, Progress>,
  input: Input,
): Promise<Output> {
  let [line, step, startedAt] = ['', '', 0]
  const bar = new SingleBar({
    format: () => line,
    stream: process.stderr,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: LINE_MS,
  })
  try {
    return await runOnNode(settings, command, input, (progress) => {
      const isFirst = step === ''
      if (progress.step !== step) [step, startedAt] = [progress.step, performance.now()]
      line = lineOf(progress, performance.now() - startedAt)
      if (isFirst) bar.start(1, 0)
    })
  } finally {
    bar.stop()
  }
}

function lineOf({ step, done, total, waiting }: Progress, spentMs: number): string {
  const amount = BYTE_STEPS.includes(step) ? formatBytes : (count: number) => count.toLocaleString('en')
  const isKnown = spentMs > SETTLE_MS && done > 0 && done < total
  const left = isKnown ? `, ${formatDuration((spentMs * (total - done)) / done / 1000)} left` : ''
  const count = total > 0 ? `: ${amount(done)} of ${amount(total)}` : done > 0 ? `: ${amount(done)}` : ''
  return `${step}${count}${waiting ? `, waiting: ${harmless(waiting)}` : left}`
}
