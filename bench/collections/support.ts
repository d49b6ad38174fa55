import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { extname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { COMMAND, runCommand } from '../../test/support/command.ts'
import { startOrigin } from '../../test/support/origin.ts'

const TYPES = {
  '.html': 'text/html',
  '.txt': 'text/plain; charset=utf-8',
  '.png': 'image/png',
  '.gif': 'image/gif',
  '.svg': 'image/svg+xml',
}
const REPORT_USAGE = 'process.on("exit",()=>console.log("USAGE",JSON.stringify(process.resourceUsage())))'

/** Serves what `bodyAt` gives as a web server does, with gzip and ETags, and counts its bytes on the wire. */
export async function serve(bodyAt: (path: string) => Buffer | string | undefined) {
  const sockets = new Set<{ bytesWritten: number }>()
  const origin = await startOrigin({
    '*': (request, response) => {
      sockets.add(request.socket)
      const path = decodeURIComponent(new URL(request.url, 'http://a').pathname).replace(/\/$/, '/index.html')
      const body = bodyAt(path)
      if (body === undefined) return response.writeHead(404).end('Not found')
      const etag = `"${createHash('sha1').update(body).digest('hex').slice(0, 16)}"`
      const headers = { etag, date: new Date().toUTCString(), 'cache-control': 'max-age=3600' }
      if (request.headers['if-none-match'] === etag) return response.writeHead(304, headers).end()
      const type = TYPES[extname(path)] ?? 'application/octet-stream'
      const zips =
        type.startsWith('text/') && body.length > 1000 && /gzip/.test(request.headers['accept-encoding'])
      response.writeHead(200, {
        ...headers,
        'content-type': type,
        ...(zips && { 'content-encoding': 'gzip' }),
      })
      response.end(zips ? gzipSync(body) : body)
    },
  })
  return { ...origin, sentBytes: () => [...sockets].reduce((sum, { bytesWritten }) => sum + bytesWritten, 0) }
}

export function fileIn(folder: string, path: string): Buffer | undefined {
  try {
    return readFileSync(join(folder, path))
  } catch {
    return undefined
  }
}

/** Runs the real command. Its CPU time and memory include the node's, if none runs on the folder. */
export async function collection(data: string, ...args: string[]) {
  const startedAt = performance.now()
  const preload = `data:text/javascript,import{isMainThread}from"worker_threads";if(isMainThread)${REPORT_USAGE}`
  const { code, stdout, stderr } = await runCommand(['collection', ...args, '--data', data], {
    launcher: [process.execPath, '--import', preload, COMMAND],
    env: { W2M_ALLOW_PRIVATE: 'true', W2M_ALLOW_HOST: '127.0.0.1', W2M_MAX_STORE_BYTES: '100GB' },
  })
  if (code !== 0) throw new Error(stderr)
  const [output = '', usage = ''] = stdout.split('USAGE')
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(usage)
  const seconds = (performance.now() - startedAt) / 1000
  return { output, seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakBytes: maxRSS * 1024 }
}

/** With its log. */
export function storeBytesOf(data: string): number {
  const files = readdirSync(data).filter((name) => name.startsWith('store.db'))
  return files.reduce((sum, name) => sum + statSync(join(data, name)).size, 0)
}

/** The median time and size of the answers, asked for one at a time. */
export async function timeReads(urls: string[]): Promise<{ ms: number; bytes: number }> {
  const [times, sizes]: [number[], number[]] = [[], []]
  for (const url of urls) {
    const startedAt = performance.now()
    const response = await fetch(url)
    const body = Buffer.from(await response.arrayBuffer())
    if (!response.ok) throw new Error(`${url} answered ${response.status}`)
    times.push(performance.now() - startedAt)
    sizes.push(gzipSync(body).length)
  }
  const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1]
  return { ms: median(times), bytes: median(sizes) }
}
