// A process that reads one PDF. Its parent ends it.

import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { loadPdfJs } from './pdfjs.ts'
import { readPdf } from './read.ts'
import type { PdfJob } from './run.ts'

/** pdf.js may keep the main thread for as long as it likes, so another thread watches. */
const WATCH = `
  const { parent, maxResidentBytes } = require('node:worker_threads').workerData
  setInterval(() => {
    const isOrphan = process.ppid !== parent
    if (isOrphan || process.memoryUsage.rss() > maxResidentBytes) process.kill(process.pid, 'SIGKILL')
  }, 25)`

// pdf.js leaves the failures of what it fetched ahead unhandled. Those that matter reach their caller too.
process.on('unhandledRejection', () => {})

const parent = process.ppid
const [job] = (await once(process, 'message')) as [PdfJob]
const open = await loadPdfJs()
const maxResidentBytes = process.memoryUsage.rss() + job.maxBytes
const watcher = new Worker(WATCH, { eval: true, execArgv: [], workerData: { parent, maxResidentBytes } })
await once(watcher, 'online')
process.send?.(await readPdf(open, job))
