// A plain reader-mode proxy: fetch, Readability on linkedom, gzip. One process a core, and nothing is kept.
import cluster from 'node:cluster'
import { once } from 'node:events'
import { createServer, get } from 'node:http'
import { availableParallelism } from 'node:os'
import { buffer } from 'node:stream/consumers'
import { gunzipSync, gzipSync } from 'node:zlib'
import { Readability } from '@mozilla/readability'
import { parseHTML } from 'linkedom'

async function read(request, response) {
  const url = new URL(request.url, 'http://proxy').searchParams.get('url')
  const [fetched] = await once(get(url), 'response')
  const { document } = parseHTML(gunzipSync(await buffer(fetched)).toString())
  const article = new Readability(document).parse()
  response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', 'Content-Encoding': 'gzip' })
  response.end(gzipSync(`<!doctype html><h1>${article?.title}</h1>${article?.content}`))
}

if (cluster.isPrimary) {
  const workers = Array.from({ length: availableParallelism() }, () => cluster.fork())
  const [[{ port }]] = await Promise.all(workers.map((worker) => once(worker, 'listening')))
  console.log(`http://127.0.0.1:${port}`)
} else {
  createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    read(request, response).catch(() => response.writeHead(500).end())
  }).listen(0, '127.0.0.1')
}
