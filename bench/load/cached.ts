import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { tempFolder } from '../../test/support/folder.ts'
import { readCorpus } from '../corpus.ts'
import { read, type WrkResult, wrk } from './clients.ts'
import { startNginx } from './nginx.ts'
import { median, type Own, type Part, round } from './part.ts'
import { memoryOf, startCorpusOrigin, startScript, startW2m } from './servers.ts'

const CROWD = 5000

/** Node adds these itself. */
const SERVER_HEADERS = ['date', 'connection', 'keep-alive']

/** A node that has the first screens of `aeb` in its cache, and its answers as they are sent. */
export async function startWarmNode(corpus: string, own: Own) {
  const pages = readCorpus(corpus, 'aeb')
  const origin = await own(startCorpusOrigin(pages))
  const node = await own(startW2m())
  const answers = []
  for (const path of pages.map((_, page) => origin.readPath(page))) {
    await read(node.url + path)
    const { status, headers, body } = await read(node.url + path)
    if (status !== 200) throw new Error(`${path} got status ${status}`)
    const fields = Object.entries(headers).filter(([name]) => !SERVER_HEADERS.includes(name))
    answers.push({ path, fields: fields.flat(), body: body.toString('base64') })
  }
  return { origin, node, answers, paths: answers.map(({ path }) => path) }
}

function startBareServer(answers: unknown) {
  const folder = tempFolder({ 'answers.json': JSON.stringify(answers) })
  return startScript('bare-server.js', [join(folder, 'answers.json')])
}

export const cachedScreens: Part = async ({ corpus, seconds, rounds }, own) => {
  const { node, answers, paths } = await startWarmNode(corpus, own)
  const bare = await own(startBareServer(answers))
  const nginx = await own(startNginx(bare.url, paths[0] as string))
  const contenders = Object.entries({ w2m: node, 'bare node:http': bare, 'nginx proxy cache': nginx }).map(
    ([name, { url }]) => ({ name, url, runs: [] as WrkResult[] }),
  )
  for (const { url } of contenders) await wrk(url, paths, { connections: 64, seconds: 1 })
  for (let turn = 0; turn < rounds; turn++) {
    for (const { url, runs } of contenders) runs.push(await wrk(url, paths, { connections: 64, seconds }))
  }
  const [ours = 0, theirs = 0] = contenders.map(({ runs }) => median(runs.map((run) => run.perSecond)))
  return {
    title: `Cached first screens: ${paths.length} pages, 64 connections`,
    target: '0.6 of bare node:http, or more',
    holds: ours >= 0.6 * theirs && contenders.every(({ runs }) => runs.every((run) => run.errors === 0)),
    columns: ['Server', 'A second', 'Slowest run', 'Fastest run', 'Of bare', 'Errors'],
    rows: contenders.map(({ name, runs }) => {
      const rates = runs.map((run) => round(run.perSecond))
      const errors = runs.reduce((sum, run) => sum + run.errors, 0)
      return [
        name,
        median(rates),
        Math.min(...rates),
        Math.max(...rates),
        round(median(rates) / theirs, 2),
        errors,
      ]
    }),
  }
}

export const manyConnections: Part = async ({ corpus, seconds }, own) => {
  const { node, answers, paths } = await startWarmNode(corpus, own)
  const bare = await own(startBareServer(answers))
  const rows = []
  for (const [name, { url, child }] of Object.entries({ w2m: node, 'bare node:http': bare })) {
    // wrk does not notice a connection that waits in the backlog for the whole run, so the server's are counted.
    const openFiles = (): number => readdirSync(`/proc/${child.pid}/fd`).length
    const [run, held] = await Promise.all([
      wrk(url, paths, { connections: CROWD, seconds: 2 * seconds }),
      setTimeout(1500 * seconds).then(openFiles),
    ])
    rows.push([
      name,
      run.errors,
      held,
      round(run.perSecond),
      round(run.p99Ms),
      round(memoryOf(child.pid).peakMb),
    ])
  }
  return {
    title: '5,000 connections at once, each reading without a pause',
    target: 'no errors',
    holds: rows[0]?.[1] === 0 && Number(rows[0][2]) >= CROWD,
    columns: ['Server', 'Errors', 'Open files', 'A second', 'p99 ms', 'Peak MB'],
    rows,
  }
}
