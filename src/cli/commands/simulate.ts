import { SingleBar } from 'cli-progress'
import type { Command } from 'commander'
import { scenarioReport } from '../../tools/simulation/results/scenario-report.ts'
import { readScenario } from '../../tools/simulation/scenario/scenario.ts'
import { simulate } from '../../tools/simulation/simulate.ts'
import { wholeNumber } from '../arguments.ts'
import { addReportOptions, checkOutputs, type ReportOptions, writeResults } from '../results.ts'
import { stopSignal } from '../stop-signal.ts'

const EXIT_FAILURE = 1

export function define(command: Command): void {
  addReportOptions(command)
    .argument('<SCENARIO.yaml>', 'The scenario. The package has some in its "scenarios" folder.')
    .option('--seed <N>', "Takes the place of the file's seed.", wholeNumber(0, 2 ** 32 - 1))
    .action(run)
}

async function run(file: string, options: ReportOptions & { seed?: number }): Promise<void> {
  const written = readScenario(file)
  const scenario = { ...written, seed: options.seed ?? written.seed }
  checkOutputs([options.report], [file])
  const signal = stopSignal()
  const progress = progressLine()
  const results = await simulate(scenario, {
    signal,
    onProgress: ({ run, step, share }) =>
      progress.show(scenario.runs.length > 1 ? `${run}: ${step}` : step, share),
  })
    .catch((error) => {
      if (!signal.aborted) throw error
    })
    .finally(progress.stop)

  if (results === undefined) process.stderr.write('w2m-node: the scenario was stopped, and has no results\n')
  else await writeResults(options, results, scenarioReport(scenario, results))
  if (options.json && results?.passed === false) process.stderr.write('w2m-node: an expectation failed\n')
  if (!results?.passed) process.exitCode = EXIT_FAILURE
}

/** A bar on a terminal, and otherwise one line for each step. */
function progressLine(): { show(step: string, share: number): void; stop(): void } {
  const format = '{bar} {percentage}% {duration_formatted}  {step}'
  const bar = process.stderr.isTTY ? new SingleBar({ format, barsize: 20, clearOnComplete: true }) : undefined
  let shown: string | undefined
  bar?.start(1, 0, { step: '' })
  return {
    show(step, share) {
      if (bar) bar.update(share, { step })
      else if (step !== shown) process.stderr.write(`${step}\n`)
      shown = step
    },
    stop: () => bar?.stop(),
  }
}
