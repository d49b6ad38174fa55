import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { gzipSync } from 'node:zlib'
import { spawnCommand, spawnNode } from '../../test/support/command.ts'
import { startOrigin } from '../../test/support/origin.ts'
import type { CorpusPage } from '../corpus.ts'

/** Serves page N, gzipped, at `/N`. Past the last page it starts again, so that new URLs never run out. */
export async function startCorpusOrigin(pages: CorpusPage[]) {
  const bodies = pages.map((page) => gzipSync(page.bytes()))
  const origin = await startOrigin({
    '*': ({ url = '' }, response) => {
      if (!/^\/\d+$/.test(url)) return response.writeHead(404).end()
      const index = Number(url.slice(1)) % pages.length
      const body = bodies[index] as Buffer
      response.writeHead(200, {
        'Content-Type': pages[index]?.contentType,
        'Content-Encoding': 'gzip',
        'Content-Length': body.length,
        'Cache-Control': 'max-age=86400',
      })
      return response.end(body)
    },
  })
  return {
    stop: origin.stop,
    pageUrl: (page: number): string => origin.url(`/${page}`),
    /** Where a portal, or the plain proxy, shows that page. */
    readPath: (page: number): string => `/read?url=${encodeURIComponent(origin.url(`/${page}`))}`,
  }
}

/**
 * The built command. The client rate is far above the load rather than off, so its cost is measured.
 * Prefetch is off, since the origin holds none of the pages that these link to.
 */
export function startW2m(launcher?: string[]) {
  return spawnNode(['--client-rate', '1000000', '--no-prefetch'], { launcher })
}

/** Runs a script of this folder as a process of its own. */
export function spawnScript(name: string, args: string[]) {
  const script = fileURLToPath(new URL(name, import.meta.url))
  return spawnCommand(args, { launcher: [process.execPath, script] })
}

/** For a script that prints its URL. */
export async function startScript(name: string, args: string[] = []) {
  const server = spawnScript(name, args)
  const [, url = ''] = await server.waitFor(/^(http:\S+)\n/)
  return { ...server, url }
}

/** Resident memory of a process, threads included. */
export function memoryOf(pid: number | undefined): { nowMb: number; peakMb: number } {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  const field = (name: string): number =>
    (Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)?.[1]) * 1024) / 1e6
  return { nowMb: field('VmRSS'), peakMb: field('VmHWM') }
}
