import { request } from 'node:http'
import { join } from 'node:path'
import { Writable } from 'node:stream'
import { pino } from 'pino'
import { stringify } from 'yaml'
import { loadSite } from '../../../src/apps/sites/site-file/site-file.ts'
import { tempFolder } from '../../support/folder.ts'

export const DOMAIN = 'm.example.test'

/** A folder with `site.yaml` and these other files. */
export function siteFolder(site: object, files = {}) {
  const text = stringify({ origin: 'http://www.example.test', domains: [DOMAIN], ...site })
  return tempFolder({ 'site.yaml': text, ...files })
}

export function siteOf(site: object = {}, files = {}) {
  return loadSite(join(siteFolder(site, files), 'site.yaml'))
}

/** A log that keeps its messages. */
export function keptLog() {
  const messages: string[] = []
  const stream = new Writable({
    write(line, _, done) {
      messages.push(JSON.parse(line).msg)
      done()
    },
  })
  return { log: pino(stream), messages }
}

/** Asks a node for a path of a site. Unlike `fetch`, it sets `Host`, and changes no byte. */
export function visit(
  node: { url?: string },
  path: string,
  { method = 'GET', headers = {}, body = undefined } = {},
) {
  const { hostname, port } = new URL(node.url as string)
  return new Promise<{ status: number; headers; bytes: Buffer; text: string }>((resolve, reject) => {
    const options = { hostname, port, path, method, headers: { host: DOMAIN, ...headers }, agent: false }
    request(options, async (response) => {
      const chunks = await response.toArray().catch(reject)
      if (!chunks) return
      const bytes = Buffer.concat(chunks)
      resolve({
        status: response.statusCode as number,
        headers: response.headers,
        bytes,
        text: bytes.toString(),
      })
    })
      .on('error', reject)
      .end(body)
  })
}

/** A page whose main content the engine is sure of. */
export function article(title: string, more = '') {
  const text = 'The ferry leaves the north bank at half past five, and crosses in seven minutes. '.repeat(4)
  return `<!doctype html><title>${title}</title><article><h1>${title}</h1><p>${text}</p>${more}<p>${text}</p></article>`
}

export function nextLink(html: string) {
  return /<a rel="next" href="([^"]*)"/.exec(html)?.[1].replaceAll('&amp;', '&')
}
