import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { get, type IncomingMessage } from 'node:http'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { tempFolder } from '../../test/support/folder.ts'

const ACCEPT_ENCODING = 'gzip, br'
const WRK_SCRIPT = join(tempFolder(), 'paths.lua')

/** One GET. The body stays as it came over the wire. */
export async function read(url: string) {
  const request = get(url, { headers: { 'Accept-Encoding': ACCEPT_ENCODING } })
  const [response] = (await once(request, 'response')) as [IncomingMessage]
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) }
}

/** Keeps `readers` reads going until `nextUrl` gives none. */
export async function readAll(readers: number, nextUrl: () => string | undefined) {
  const start = performance.now()
  const tally = { shown: 0, failed: 0 }
  const reader = async (): Promise<void> => {
    for (let url = nextUrl(); url !== undefined; url = nextUrl()) {
      tally[(await read(url)).status === 200 ? 'shown' : 'failed']++
    }
  }
  await Promise.all(Array.from({ length: readers }, reader))
  return { ...tally, perSecond: (tally.shown * 1000) / (performance.now() - start) }
}

export interface WrkResult {
  perSecond: number
  /** Of connecting, reading and writing, time-outs, and statuses of 400 or more. */
  errors: number
  p99Ms: number
}

/** Asks for the paths in turn, from one thread, so that the server has the other core. */
export async function wrk(
  url: string,
  paths: string[],
  { connections, seconds }: { connections: number; seconds: number },
): Promise<WrkResult> {
  const script = `
    local paths, requests, turn = { ${paths.map((path) => JSON.stringify(path)).join(', ')} }, {}, 0
    wrk.headers["Accept-Encoding"] = "${ACCEPT_ENCODING}"
    function init() for n, path in ipairs(paths) do requests[n] = wrk.format("GET", path) end end
    function request() turn = turn % #requests + 1; return requests[turn] end
    function done(all, latency)
      local e = all.errors
      print(string.format('{"perSecond":%f,"errors":%d,"p99Ms":%f}', all.requests / all.duration * 1e6,
        e.connect + e.read + e.write + e.status + e.timeout, latency:percentile(99) / 1000))
    end`
  writeFileSync(WRK_SCRIPT, script)
  const args = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout', '4s', '-s', WRK_SCRIPT, url]
  const { stdout } = await promisify(execFile)('wrk', args)
  return JSON.parse(stdout.slice(stdout.lastIndexOf('{')))
}
