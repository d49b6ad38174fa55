import type { RunOptions } from '../workers/workers.ts'

/** A page that runs out of time is missing from its collection. No reader waits, and a small box is slow. */
const CONVERT_TIMEOUT_MS = 120_000

/** How a collection's pages and pictures are converted: after readers' work, and with more time. */
export function inBackground(signal: AbortSignal): RunOptions {
  return { background: true, signal, timeoutMs: CONVERT_TIMEOUT_MS }
}
