import { setMaxListeners } from 'node:events'
import { availableParallelism } from 'node:os'
import { hasCode } from '../../model/errors.ts'
import { Workers } from '../../workers/workers.ts'
import type { Results, RunResult } from './results/results.ts'
import { type Progress, Runner } from './runner.ts'
import type { Scenario } from './scenario/scenario.ts'
import { MAX_PAGES } from './scenario/setup.ts'
import { readFolderPages } from './web/folder-pages.ts'
import { generatePages, type SourcePage } from './web/generated-pages.ts'

const GENERATED_PAGES = 50
const MAX_WORKERS = 4
const PROGRESS_EVERY_MS = 200

export interface SimulateOptions {
  signal?: AbortSignal | undefined
  onProgress?: ((progress: Progress & { run: string }) => void) | undefined
}

/** Plays a scenario on each of its runs in turn. Every run gets a new origin and new nodes. */
export async function simulate(scenario: Scenario, options: SimulateOptions = {}): Promise<Results> {
  const { signal = new AbortController().signal, onProgress } = options
  const sources = pagesOf(scenario)
  const workers = new Workers(Math.min(MAX_WORKERS, availableParallelism()))
  const runs: RunResult[] = []
  setMaxListeners(0, signal)
  try {
    for (const run of scenario.runs) {
      const runner = new Runner(scenario, run, workers, signal)
      const timer = setInterval(
        () => onProgress?.({ run: run.name, ...runner.progress() }),
        PROGRESS_EVERY_MS,
      )
      runs.push(await runner.play(sources).finally(() => clearInterval(timer)))
    }
  } finally {
    await workers.stop()
  }
  const verdicts = runs.flatMap(({ phases }) => phases.flatMap(({ expectations }) => expectations))
  const { title, seed } = scenario
  return { version: 1, title, seed, passed: verdicts.every(({ passed }) => passed), runs }
}

function pagesOf({ origin: { folder, pages }, seed, error }: Scenario): SourcePage[] {
  if (folder === undefined) return generatePages(pages ?? GENERATED_PAGES, seed)
  try {
    return readFolderPages(folder, pages ?? MAX_PAGES)
  } catch (cause) {
    throw hasCode(cause, 'bad-file') ? error(['origin', 'folder'], cause.message) : cause
  }
}
