import { fork } from 'node:child_process'
import { extname } from 'node:path'
import type { Problem } from '../../../model/snapshot/outline.ts'
import type { Document } from './document.ts'

/** Below the worker's own limit, so that the reader is told of the PDF and gets its original. */
const TIMEOUT_MS = 18_000
/** The share of the time in which pages are read. The rest is for laying out those that were. */
const READING_SHARE = 0.8
const MAX_MEMORY_BYTES = 400_000_000

export interface PdfJob {
  bytes: Uint8Array
  url: string
  /** No page is begun after this time. */
  deadline: number
  /** The memory that reading may take, beyond that of the code. */
  maxBytes: number
}

export interface PdfOutcome {
  document?: Document
  problem?: Problem | undefined
  isOutOfTime?: boolean
}

/**
 * A thread's limits do not count buffers, and a few kilobytes of PDF can inflate to gigabytes of them. pdf.js
 * also replaces built-in functions, which would slow every page after it. So each PDF gets a process.
 */
export function readInChildProcess(
  { bytes, url }: Pick<PdfJob, 'bytes' | 'url'>,
  { timeoutMs = TIMEOUT_MS, maxBytes = MAX_MEMORY_BYTES } = {},
): Promise<PdfOutcome> {
  const extension = extname(import.meta.url)
  const loader = extension === '.ts' ? ['--import', import.meta.resolve('tsx')] : []
  const child = fork(new URL(`./process${extension}`, import.meta.url), {
    // Without add-ons, pdf.js cannot load its optional canvas, which only drawing needs.
    execArgv: [...loader, '--no-addons', '--disallow-code-generation-from-strings'],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
  })
  const job: PdfJob = { bytes, url, deadline: Date.now() + READING_SHARE * timeoutMs, maxBytes }
  return new Promise((resolve, reject) => {
    child.once('message', (outcome: PdfOutcome) => {
      resolve(outcome)
      child.kill('SIGKILL')
    })
    child.once('error', reject)
    child.once('exit', (status) => {
      if (status === null) resolve({ problem: 'too-costly', isOutOfTime: child.killed })
      else reject(new Error(`the process that reads PDFs ended with status ${status}`))
    })
    // If the job cannot be sent, the process has ended, and that tells why.
    child.send(job, () => {})
  })
}
