import { setTimeout } from 'node:timers/promises'
import type { Browser, Page } from 'playwright-core'
import { launchBrowser, phonePage } from '../../test/support/browser.ts'
import { readCorpus } from '../corpus.ts'
import { read } from './clients.ts'
import { median, type Part, quantile, round } from './part.ts'
import { startCorpusOrigin, startW2m } from './servers.ts'

const BYTES_A_SECOND = 50_000 / 8
const LATENCY_MS = 500
const GIVE_UP_MS = 90_000

/** Each tab has a slow link of its own, and mostly waits. */
const TABS = 4
const OPENING_LETTERS = 40

interface Visit {
  /** Infinity if the text never showed. */
  seconds: number
  /** Of the HTML, as it came over the wire. */
  bytes: number
}

export const slowLink: Part = async ({ corpus, slowPages }, own) => {
  const all = readCorpus(corpus, 'aeb')
  const pages = all
    .filter((_, index) => index % Math.max(1, Math.floor(all.length / slowPages)) === 0)
    .slice(0, slowPages)
  const origin = await own(startCorpusOrigin(pages))
  const node = await own(startW2m())
  const browser = await launchBrowser()
  await own(Promise.resolve({ stop: () => browser.close() }))

  const rows = []
  // The node has seen none of the pages, so its time includes fetching and adapting.
  const ways = { 'original HTML': origin.pageUrl, w2m: (page: number) => node.url + origin.readPath(page) }
  for (const [name, urlOf] of Object.entries(ways)) {
    const visits: Visit[] = []
    const queue = pages.entries()
    const tab = async (): Promise<void> => {
      for (const [page, { text = '' }] of queue)
        visits.push(await visit(browser, urlOf(page), openingOf(text)))
    }
    await Promise.all(Array.from({ length: TABS }, tab))
    const [seconds, bytes] = [visits.map((one) => one.seconds), visits.map((one) => one.bytes)]
    const times = [0.5, 0.9, 1].map((share) => round(quantile(seconds, share), 1))
    const never = seconds.filter((time) => time === Number.POSITIVE_INFINITY).length
    rows.push([name, ...times, never, median(bytes), Math.max(...bytes)])
  }
  return {
    title: `${pages.length} pages in Chromium at 50 kbit/s and ${LATENCY_MS} ms: until the article's opening shows`,
    columns: ['Page', 'Median s', 'p90 s', 'Longest s', 'Never', 'Median bytes', 'Most bytes'],
    rows,
  }
}

/** The first letters of the first real paragraph of the labelled text. */
function openingOf(text: string): string {
  const paragraphs = text.split('\n').map((line) => line.replace(/\P{L}/gu, '').toLowerCase())
  const first = paragraphs.find((letters) => letters.length >= 2 * OPENING_LETTERS) ?? paragraphs.join('')
  return first.slice(0, OPENING_LETTERS)
}

async function visit(browser: Browser, url: string, opening: string): Promise<Visit> {
  const page = await phonePage(browser, { javaScriptEnabled: true })
  try {
    // The corpus has no styles, scripts or pictures. They fail at once, which flatters the original.
    await page.route('**/*', (route) => (route.request().url() === url ? route.continue() : route.abort()))
    const link = await page.context().newCDPSession(page)
    await link.send('Network.enable')
    await link.send('Network.emulateNetworkConditions', {
      offline: false,
      latency: LATENCY_MS,
      downloadThroughput: BYTES_A_SECOND,
      uploadThroughput: BYTES_A_SECOND,
    })
    await page.addInitScript(`setInterval(() => {
      if (window !== top || performance.getEntriesByName('first-contentful-paint').length === 0) return
      const letters = document.body.innerText.replace(/\\P{L}/gu, '').toLowerCase()
      if (letters.includes(${JSON.stringify(opening)})) window.textShownAt ??= performance.now()
    }, 50)`)
    await page.goto(url, { waitUntil: 'commit' })
    return { seconds: (await whenShown(page)) / 1000, bytes: (await read(url)).body.length }
  } finally {
    await page.context().close()
  }
}

async function whenShown(page: Page): Promise<number> {
  for (const start = performance.now(); performance.now() - start < GIVE_UP_MS; await setTimeout(250)) {
    const shownAt = await page.evaluate('window.textShownAt').catch(() => undefined)
    if (typeof shownAt === 'number') return shownAt
  }
  return Number.POSITIVE_INFINITY
}
