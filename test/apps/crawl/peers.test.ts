import { afterAll, expect, onTestFinished, test } from 'vitest'
import { CRAWL_VERSION, crawlCollect, crawlLease, crawlOpen } from '../../../src/apps/crawl/peers/messages.ts'
import { peerFor } from '../../../src/apps/crawl/peers/rendezvous.ts'
import { parsePageUrl } from '../../../src/model/page-url.ts'
import { Workers } from '../../../src/workers/workers.ts'
import { startTestNetwork } from '../../support/network.ts'
import { crawlWith, LOOPBACK_NAMES, linking, site } from './crawling.ts'
import { startWeb } from './web.ts'

const workers = new Workers(1)
afterAll(() => workers.stop())

async function start(size, webOptions = {}) {
  const network = await startTestNetwork({
    size,
    settings: { http: false, acceptCrawls: true },
    overrides: { ...LOOPBACK_NAMES, workers },
  })
  const web = await startWeb({ hosts: 24, pagesPerHost: 5, latencyMs: 2, named: true, ...webOptions })
  onTestFinished(() => Promise.all([network.stop(), web.stop()]))
  return { network, nodes: [...network.nodes], web, job: { sources: web.starts } }
}

const hostOf = ({ url }) => new URL(url).hostname
const ownerOf = (page, nodes) =>
  peerFor(
    hostOf(page),
    nodes.map(({ peerId }) => ({ id: peerId })),
  ).id

async function expectWhole(web, rows) {
  expect((await rows('pages')).map(({ url }) => url).sort()).toEqual(web.pages().sort())
  expect((await rows('links')).map(({ from, to }) => `${from} ${to}`).sort()).toEqual(web.links().sort())
  expect(web.seen.overlaps).toBe(0)
}

test('hosts spread evenly, and only those of a peer that leaves move', () => {
  const peers = ['a', 'b', 'c', 'd'].map((id) => ({ id }))
  const hosts = Array.from({ length: 4000 }, (_, index) => `host${index}.test`)
  for (const peer of peers) {
    const others = peers.filter((other) => other !== peer)
    const moved = hosts.filter((host) => peerFor(host, peers) !== peerFor(host, others))
    expect(moved).toEqual(hosts.filter((host) => peerFor(host, peers) === peer))
    expect(Math.abs(moved.length - 1000)).toBeLessThan(100)
  }
})

test('each host is fetched by its own peer, and with the origins off its pages are read through any', async () => {
  const { nodes, web, job } = await start(4, { pagesPerHost: 3 })
  const { rows } = await crawlWith(nodes[0], { ...job, adapt: true })
  await expectWhole(web, rows)
  expect(web.repeats().every((count) => count === 0)).toBe(true)
  for (const page of await rows('pages')) expect(page.peer).toBe(ownerOf(page, nodes))

  await web.stop()
  for (const [index, url] of web.pages().entries()) {
    const { retrieval, snapshots } = nodes[index % 4]
    const page = await retrieval.page(parsePageUrl(url))
    const [block] = await snapshots.blocks(page, [page.contents.leaves[0].id])
    expect(Buffer.from(block).toString()).toContain(`This is page ${index} `)
  }
})

test('a node never has more requests under way than its concurrency', async () => {
  const { nodes, web, job } = await start(1, { hosts: 40, pagesPerHost: 2, latencyMs: 50 })
  await crawlWith(nodes[0], job)
  expect(web.seen.mostAtOnce).toBeGreaterThan(1)
  expect(web.seen.mostAtOnce).toBeLessThanOrEqual(8)
})

test('a peer that joins midway takes its hosts, one that stops gives its own up, and the delay holds throughout', async () => {
  const { network, nodes, web, job } = await start(2, { pagesPerHost: 20 })
  const crawling = crawlWith(nodes[0], { ...job, delay: 400 })
  await expect.poll(() => web.seen.pages).toBeGreaterThan(24)
  const [joined] = await Promise.all([network.add(), nodes[1].stop()])
  const { rows } = await crawling
  await expectWhole(web, rows)
  expect(web.seen.leastGapMs).toBeGreaterThanOrEqual(399)
  expect(Math.max(...web.repeats())).toBeLessThanOrEqual(2)
  const pages = await rows('pages')
  expect(pages.some(({ peer }) => peer === joined.peerId)).toBe(true)
  for (const page of pages.filter(({ peer }) => peer === joined.peerId))
    expect(ownerOf(page, [nodes[0], joined])).toBe(joined.peerId)
})

test('work goes only between peers that trust each other, and only to those that accept it', async () => {
  const { network, nodes, web, job } = await start(1)
  const unwilling = await network.add({ acceptCrawls: false })
  const wary = await network.add({ trust: [unwilling.peerId] })
  const starter = await network.add({ trust: [wary.peerId, unwilling.peerId] })
  await network.settled()
  const notices = []
  const { rows } = await crawlWith(starter, job, { notify: (notice) => notices.push(notice) })
  await expectWhole(web, rows)
  expect(new Set((await rows('pages')).map(({ peer }) => peer))).toEqual(new Set([starter.peerId]))
  expect(notices.join('\n')).toMatch(`--trust ${starter.peerId}`)
  expect(notices.join('\n')).toMatch(`${nodes[0].peerId} accepts crawls, but`)
  await expect(starter.network.rpc.request(unwilling.peerId, crawlOpen, {})).rejects.toMatchObject({
    code: 'declined',
  })
})

test('hosts that a peer refuses go to another, and a starter that does not fetch leaves all to its peers', async () => {
  const { network, nodes, web, job } = await start(2)
  await network.add({ allowPrivate: false })
  await network.settled()
  const { rows } = await crawlWith(nodes[0], job, { fetch: false })
  await expectWhole(web, rows)
  expect(new Set((await rows('pages')).map(({ peer }) => peer))).toEqual(new Set([nodes[1].peerId]))
})

test('a peer that has lost its own way to the web costs no page', async () => {
  const { network, nodes, web, job } = await start(1)
  await network.add(
    {},
    { lookup: () => Promise.reject(Object.assign(new Error('offline'), { code: 'EAI_AGAIN' })) },
  )
  await network.settled()
  const { rows } = await crawlWith(nodes[0], job)
  await expectWhole(web, rows)
})

test.each([
  ['malformed news', () => ({ results: 'many' })],
  [
    'a result that it was not leased',
    (news) => ({ ...news, results: [{ id: 1e6, outcome: { type: 'forbidden' } }] }),
  ],
  [
    'the end of a batch that it does not hold',
    (news) => ({ ...news, ended: [{ host: 'other.test', restMs: 9e6 }] }),
  ],
])('a peer that sends %s is left out, and the crawl is whole', async (_, alter) => {
  const { nodes, web, job } = await start(2)
  const honest = nodes[1].network.rpc.handle(crawlCollect, async (...call) => alter(await honest(...call)))
  const notices = []
  const { rows } = await crawlWith(nodes[0], job, { notify: (notice) => notices.push(notice) })
  expect((await rows('pages')).map(({ url }) => url).sort()).toEqual(web.pages().sort())
  expect(notices.at(-1)).toMatch(/left the crawl: .*(malformed|not leased)/)
})

test("a peer's links are judged again, so it cannot lead the crawl out of its hosts", async () => {
  const { nodes } = await start(2)
  const outside = await site({ '*': 'page' })
  const origin = await site({ '/': linking() })
  const honest = nodes[1].network.rpc.handle(crawlCollect, async (...call) => {
    const news = await honest(...call)
    for (const { outcome } of news.results)
      outcome.links = [outside.url(), 'file:///notes.txt', 'not an address']
    return news
  })
  const { rows } = await crawlWith(nodes[0], { sources: [origin.url()] }, { fetch: false })
  expect(await rows('links')).toEqual([{ from: origin.url(), to: outside.url() }])
  expect(outside.count()).toBe(0)
})

test("a peer refuses a lease that comes late, another starter's session, a mixed batch and a newer version", async () => {
  const { nodes, web } = await start(3)
  const ask = (from, op, payload) => nodes[from].network.rpc.request(nodes[2].peerId, op, payload)
  const plan = { sources: [web.starts[0]], adapt: false, delay: 0 }
  const open = () => ask(0, crawlOpen, { version: CRAWL_VERSION, plan })
  const batches = [{ host: 'h0.test', visits: [{ id: 1, url: web.starts[0], kind: 'page', source: 0 }] }]

  const late = await open()
  await ask(0, crawlLease, { session: late.session, until: late.now, batches })
  await expect(ask(0, crawlCollect, { session: late.session, until: 1e9, drain: false })).rejects.toThrow(
    'lease has ended',
  )
  const { session } = await open()
  await expect(ask(1, crawlLease, { session, until: 1e9, batches })).rejects.toThrow('lease has ended')
  await expect(ask(0, crawlOpen, { version: CRAWL_VERSION + 1, plan })).rejects.toThrow('version 1, not 2')
  await expect(
    ask(0, crawlLease, { session, until: 1e9, batches: [{ ...batches[0], host: 'h1.test' }] }),
  ).rejects.toThrow('mixes hosts')
  expect(web.seen.firstAt).toBe(0)
})

test('a start that looks like a secret is told to no peer', async () => {
  const network = await startTestNetwork({ size: 2, settings: { http: false, acceptCrawls: true } })
  onTestFinished(() => network.stop())
  const origin = await site({ '*': 'Shared with you' })
  const noticesFor = async (path) => {
    const notices: string[] = []
    await crawlWith(
      network.nodes[0],
      { sources: [origin.url(path)] },
      { notify: (text) => notices.push(text) },
    )
    return notices.join()
  }
  expect(await noticesFor('/plain')).toContain(network.nodes[1].peerId)
  expect(await noticesFor('/list?token=9fK2xQ7LmZ04aBcD')).toBe(
    'A start looks like a secret address, so no peer takes part in this crawl.',
  )
})
