import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { progressLine } from '../../src/cli/crawl-progress.ts'
import { linking, rowsOf, site } from '../apps/crawl/crawling.ts'
import { noLoopbackRange, startWeb } from '../apps/crawl/web.ts'
import { runCommand, spawnCommand, spawnNode } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'

function commandFor(starts, flags) {
  const data = tempFolder()
  const db = join(tempFolder(), 'crawl.db')
  return { db, data, args: ['crawl', ...starts, '--db', db, '--data', data, '--workers', '1', ...flags] }
}

async function node(args, options?) {
  const started = await spawnNode(['--workers', '1', ...args], options)
  onTestFinished(() => started.stop('SIGKILL'))
  return started
}

describe.skipIf(noLoopbackRange)('a crawl that is broken off', () => {
  async function start({ peers, flags = ['--no-adapt'] }) {
    const web = await startWeb({ hosts: 16, pagesPerHost: 20, latencyMs: 20 })
    onTestFinished(() => web.stop())
    const peer = peers ? await node(['--accept-crawls', ...web.flags]) : undefined
    const { db, args } = commandFor(web.starts, [
      '--delay',
      '100',
      ...flags,
      ...web.flags,
      ...(peer ? ['--bootstrap', peer.address] : []),
    ])
    const crawl = spawnCommand(args)
    onTestFinished(() => crawl.stop('SIGKILL'))
    await expect.poll(() => web.seen.pages, { interval: 5 }).toBeGreaterThan(60)

    async function expectWhole(mostRepeats) {
      expect((await rowsOf(db, 'pages')).map(({ url }) => url).sort()).toEqual(web.pages().sort())
      expect((await rowsOf(db, 'links')).map(({ from, to }) => `${from} ${to}`).sort()).toEqual(
        web.links().sort(),
      )
      expect(Math.max(...web.repeats())).toBeLessThanOrEqual(mostRepeats)
      expect(web.seen.overlaps).toBe(0)
      expect(web.seen.leastGapMs).toBeGreaterThanOrEqual(99)
    }
    return { web, peer, args, crawl, expectWhole }
  }

  test('by Ctrl-C resumes with nothing fetched twice, and no second crawl gets its file meanwhile', async () => {
    const { web, args, crawl, expectWhole } = await start({ peers: false })
    crawl.child.kill('SIGSTOP')
    expect(await runCommand(args)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/in use by another w2m process/),
    })
    crawl.child.kill('SIGCONT')
    await expect.poll(() => web.seen.pages, { interval: 5 }).toBeGreaterThan(120)
    expect(await crawl.stop('SIGINT')).toMatchObject({
      code: 130,
      stderr: expect.stringMatching(/same command resumes/),
    })
    expect(web.seen.pages).toBeLessThan(320)
    expect(await runCommand(args)).toMatchObject({ code: 0, stdout: expect.stringMatching(/Pages +320\n/) })
    await expectWhole(0)
  })

  test('by kill -9 resumes without crossing the peer that still held its leases', async () => {
    const { args, crawl, expectWhole } = await start({ peers: true })
    await crawl.stop('SIGKILL')
    expect((await runCommand(args)).code).toBe(0)
    await expectWhole(2)
  })

  test('by the death of a peer goes on by itself', async () => {
    const { peer, crawl, expectWhole } = await start({ peers: true })
    await peer.stop('SIGKILL')
    expect(await crawl.exited).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`Peer ${peer.peerId} left the crawl`),
    })
    await expectWhole(2)
  })

  test('by a frozen peer goes on, and the peer asks nothing when it thaws with its batches unfinished', async () => {
    const { web, peer, crawl, expectWhole } = await start({ peers: true, flags: [] })
    peer.child.kill('SIGSTOP')
    await crawl.waitFor(/left the crawl/)
    // The starter's own hosts are done by now, so further pages show that it has taken the peer's over.
    await expect.poll(() => web.seen.pages, { interval: 5 }).toBeGreaterThan(300)
    peer.child.kill('SIGCONT')
    expect((await crawl.exited).code).toBe(0)
    await expectWhole(2)
  })
})

describe('crawled pages can be read with their origin off', () => {
  const story = () =>
    site({ '/': linking('/story'), '/story': '<title>Tides</title><p>The tide turns twice a day.</p>' })
  const read = async (reader, url) =>
    (await fetch(`${reader.url}/read?url=${encodeURIComponent(url)}`)).text()

  test('through a node that is started later on the same data folder', async () => {
    const origin = await story()
    const { args, data } = commandFor([origin.url()], ['--delay', '0', '--allow-private'])
    expect(await runCommand(args)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Saved for readers +2/),
      stderr: expect.stringMatching(/2\/2 pages/),
    })
    await origin.stop()
    expect(await read(await node([], { data }), origin.url('/story'))).toContain(
      'The tide turns twice a day.',
    )
  })

  test("through the user's own node, which held the data folder during the crawl", async () => {
    const origin = await story()
    const { args, data } = commandFor([origin.url()], ['--delay', '0', '--allow-private'])
    const own = await node([], { data })
    expect(await runCommand(args)).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/joins that node/),
    })
    await origin.stop()
    expect(await read(own, origin.url('/story'))).toContain('The tide turns twice a day.')
  })
})

describe('a crawl beside a running node', () => {
  const GUARDS = ['--allow-private', '--allow-host', '127.0.0.1']
  const fetchesOf = async ({ url }) =>
    Number(/crawl_fetches\S* (\d+)$/m.exec(await (await fetch(`${url}/metrics`)).text())?.[1] ?? 0)

  test("is counted by that node's meters, unless its guard or network differs", async () => {
    const origin = await site({ '/': linking('/story'), '/story': 'The tide turns.' })
    const own = await node([])
    const crawl = (flags) =>
      runCommand([...commandFor([origin.url()], ['--delay', '0', ...flags]).args, '--data', own.data])

    expect(await crawl(GUARDS)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Saved for readers +2/),
    })
    expect(await fetchesOf(own)).toBe(2)
    expect(existsSync(join(own.data, 'crawl-1'))).toBe(false)

    expect(await crawl(GUARDS.slice(1))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('differs in --allow-private'),
    })
    expect(await crawl([...GUARDS, '--trust', 'any'])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('differs in --trust'),
    })
    expect(await fetchesOf(own)).toBe(2)
  })

  test("is bound by that node's limits", async () => {
    const paths = ['/a', '/b', '/c', '/d', '/e', '/f']
    const pages = Object.fromEntries(
      paths.map((path) => [path, `${path} ${randomBytes(20_000).toString('hex')}`]),
    )
    const origin = await site({ '/': linking(...paths), ...pages })
    const { args, data } = commandFor([origin.url()], ['--delay', '0', ...GUARDS])
    await node(['--max-origin-bytes-per-day', '50kB'], { data })
    expect((await runCommand(args)).stdout).toContain('--max-origin-bytes-per-day')
    expect(origin.paths()).not.toContain('/f')
  })

  test('ends on the node when the command is killed, fails when the node stops, and resumes after both', async () => {
    const paths = Array.from({ length: 40 }, (_, number) => `/${number}`)
    const origin = await site({
      '/': linking(...paths),
      ...Object.fromEntries(paths.map((path) => [path, path])),
    })
    const { args, data, db } = commandFor([origin.url()], ['--delay', '100', '--no-adapt', ...GUARDS])
    const own = await node([], { data })
    const crawlPast = async (count) => {
      const crawl = spawnCommand(args)
      onTestFinished(() => crawl.stop('SIGKILL'))
      await expect.poll(() => origin.paths().length, { interval: 5 }).toBeGreaterThan(count)
      return crawl
    }
    await (await crawlPast(3)).stop('SIGKILL')
    expect(await (await crawlPast(10)).stop('SIGINT')).toMatchObject({ code: 130 })
    const crawl = await crawlPast(18)
    await own.stop()
    expect(await crawl.exited).toMatchObject({ code: 1, stderr: expect.stringMatching(/stopped before/) })
    expect((await runCommand(args)).code).toBe(0)
    expect(await rowsOf(db, 'pages')).toHaveLength(41)
    // Each of the two breaks may cost the two pages that were not yet stored.
    expect(origin.paths().length).toBeLessThanOrEqual(45)
  })
})

test('a start that the guard refuses is a failure that names the flag, and the flag then mends it', async () => {
  const origin = await site({ '/': linking('/gone') })
  const { args, db } = commandFor([origin.url()], ['--delay', '0'])
  expect(await runCommand(args)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--allow-private'),
  })
  expect(origin.count()).toBe(0)
  expect(await runCommand([...args, '--allow-private', '--report', `${db}.html`])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('404 Not Found'),
  })
  expect(readFileSync(`${db}.html`, 'utf8')).toContain('The crawl kept no records.')
})

test('a crawl during an outage fails, and the same command then fetches the site', async () => {
  const origin = await site({ '/robots.txt': (request) => request.socket.destroy(), '/': 'Open again' })
  const { args, db } = commandFor([origin.url()], ['--delay', '0', '--allow-private'])
  expect(await runCommand(args)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no page could be fetched: .*broke the connection off/),
  })
  delete origin.routes['/robots.txt']
  expect((await runCommand(args)).code).toBe(0)
  expect(await rowsOf(db, 'pages')).toHaveLength(1)
})

test.each([
  [['job.yml'], 1, /job\.yml/],
  [['ftp://127.0.0.1/'], 2, /only http and https/],
  [['http://127.0.0.1/', '--exclude', '('], 2, /--exclude: the regular expression/],
  [['http://127.0.0.1/', '--max-pages', 'ten'], 2, /whole number/],
])('crawl %j is refused before any file is made', async (starts, code, message) => {
  const { args, db } = commandFor(starts, [])
  expect(await runCommand(args)).toMatchObject({ code, stderr: expect.stringMatching(message) })
  expect(existsSync(db)).toBe(false)
})

test('the progress line has a bar, the rate and the time left', () => {
  const progress = { pages: 500, waiting: 1500, members: 4, restingMs: undefined }
  expect(progressLine(progress, 12.5)).toBe(
    '[#####---------------] 500/2,000 pages, 13/s, 2 min left, 4 nodes',
  )
  expect(progressLine({ ...progress, members: 1, restingMs: 30_000 }, 0)).toMatch(/0\.0\/s, resting 30 s$/)
  expect(progressLine({ ...progress, members: 0 }, 0)).not.toContain('peer')
  expect(progressLine({ ...progress, members: 0, needsPeer: true }, 0)).toMatch(/waiting for a peer$/)
})
