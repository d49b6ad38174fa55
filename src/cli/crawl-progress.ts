import { SingleBar } from 'cli-progress'
import type { Progress } from '../apps/crawl/crawl.ts'
import { harmless } from '../usage/harmless.ts'
import { formatDuration } from '../usage/units.ts'

const TICK_MS = 250
/** The rate is that of the last half minute. */
const RATE_TICKS = 120
/** Where standard error is a file or a pipe, it gets a line this often. */
const LINE_MS = 5000
/** A longer rest is told, so that the crawl does not seem to hang. */
const NOTABLE_REST_MS = 3000
const BAR_CELLS = 20

/** Shows a crawl's progress on standard error until `stop` is called. */
export function showProgress(read: () => Progress): { notify(notice: string): void; stop(): void } {
  const samples: Array<{ at: number; pages: number }> = []
  const format = (): string => {
    const progress = read()
    const [first] = samples
    const seconds = first === undefined ? 0 : (performance.now() - first.at) / 1000
    return progressLine(progress, first && seconds > 0 ? (progress.pages - first.pages) / seconds : 0)
  }
  const sample = (): void => {
    if (samples.push({ at: performance.now(), pages: read().pages }) > RATE_TICKS) samples.shift()
  }
  sample()
  const timer = setInterval(sample, TICK_MS)
  const bar = new SingleBar({
    format,
    stream: process.stderr,
    fps: 1000 / TICK_MS,
    linewrap: true,
    forceRedraw: true,
    noTTYOutput: true,
    notTTYSchedule: LINE_MS,
  })
  bar.start(1, 0)
  return {
    notify(notice) {
      const line = `${harmless(notice)}\n`
      // The notice takes the bar's line. The bar returns to its saved place when it stops, so that is saved anew.
      process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${line}\x1b7` : line)
    },
    stop() {
      clearInterval(timer)
      bar.stop()
    },
  }
}

/** The total is of the addresses known so far, so it grows as links are found. */
export function progressLine(
  { pages, waiting, members, needsPeer, restingMs = 0 }: Progress,
  rate: number,
): string {
  const total = pages + waiting
  const filled = total === 0 ? 0 : Math.floor((BAR_CELLS * pages) / total)
  const facts = [
    `${pages.toLocaleString('en')}/${total.toLocaleString('en')} pages`,
    `${rate.toFixed(rate < 10 ? 1 : 0)}/s`,
    rate > 0 && `${formatDuration(waiting / rate)} left`,
    members > 1 && `${members} nodes`,
    needsPeer && 'waiting for a peer',
    restingMs > NOTABLE_REST_MS && `resting ${formatDuration(restingMs / 1000)}`,
  ]
  return `[${'#'.repeat(filled).padEnd(BAR_CELLS, '-')}] ${facts.filter(Boolean).join(', ')}`
}
