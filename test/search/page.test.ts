import { createHash } from 'node:crypto'
import { gzipSync } from 'node:zlib'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { LANGUAGES } from '../../src/i18n/languages.ts'
import { launchBrowser, noBrowser, phonePage, sidewaysScroll } from '../support/browser.ts'
import { startTestNetwork } from '../support/network.ts'
import { publishPages } from './support.ts'

/** Text that gzip cannot shorten. */
const noise = (seed, length, first = 0x4e00) => {
  const bytes = createHash('shake256', { outputLength: 2 * length })
    .update(seed)
    .digest()
  return String.fromCharCode(
    ...Array.from({ length }, (_, at) => first + (bytes.readUInt16BE(2 * at) % 4000)),
  )
}

const net = await startTestNetwork({ size: 1 })
const [node] = net.nodes
afterAll(() => net.stop())
const filler = Array.from({ length: 30 }, (_, index) => `<p>Filler ${index}.</p>`)
await publishPages(node, 'manual', {
  '/': {
    title: 'Arctic <animals>',
    blocks: [...filler, '<h2 id="w">Walruses</h2><p>They have &lt;tusks&gt;.</p>'],
  },
  ...Object.fromEntries(
    Array.from({ length: 25 }, (_, index) => [
      `/${noise(`u${index}`, 14 + index)}`,
      {
        title: noise(`t${index}`, 300),
        blocks: [`<p>seal ${noise(`b${index}`, 500)} ${'x'.repeat(300)}</p>`],
      },
    ]),
  ),
})
await node.indexer.catchUp()

const get = (path, language = 'en') => fetch(node.url + path, { headers: { 'accept-language': language } })

test('/api/search gives the fields of a result, and names what is wrong with a request', async () => {
  const { results } = await (await get('/api/search?q=walrus+tusk&collection=&limit=')).json()
  expect(results).toMatchObject([
    {
      url: 'http://a.example/',
      title: 'Arctic <animals>',
      snippet: 'Walruses They have <tusks>.',
      collection: 'manual',
    },
  ])
  expect(await (await get(`/api/blocks/${results[0].blockId}`)).text()).toContain('Walruses')
  expect((await (await get('/api/search?q=seal&limit=3')).json()).results).toHaveLength(3)
  expect(await (await get('/api/search?q=%3F')).json()).toEqual({ results: [], leftOut: [] })
  const wrong = ['', '?q=a&limit=x', `?q=${'a'.repeat(1001)}`, '?q=a&collection=none']
  for (const route of ['/api/search', '/search']) {
    const statuses = await Promise.all(wrong.map(async (query) => (await get(route + query)).status))
    expect(statuses).toEqual(route === '/search' ? [200, 200, 400, 404] : [400, 400, 400, 404])
  }
})

test.each(LANGUAGES)(
  'the page speaks %s, and fits the first flight with the longest of everything',
  async (language) => {
    const response = await get(`/search?q=seal+${encodeURIComponent(noise('q', 990, 0x3400))}`, language)
    const page = await response.text()
    expect(page).toContain(`<html lang="${language}"`)
    expect(page.match(/<mark>seal/g)).toHaveLength(10)
    expect(gzipSync(page).length).toBeLessThan(13_000)
    expect(response.headers.get('cache-control')).toContain('no-store')
  },
)

test.skipIf(noBrowser)(
  'a reader without scripts searches from the home page, pages on, and opens the block',
  async () => {
    const browser = await launchBrowser()
    onTestFinished(() => browser.close())
    const page = await phonePage(browser, { javaScriptEnabled: false })
    await page.goto(node.url)
    await page.fill('[name=url]', 'seals')
    await page.click('[type=submit]')
    const seen = []
    for (const count of [10, 10, 5]) {
      await expect.poll(() => page.locator('li > a').count()).toBe(count)
      expect(await sidewaysScroll(page)).toBe(0)
      seen.push(...(await page.locator('li > a').allTextContents()))
      if (count === 10) await page.click('[rel=next]')
    }
    expect(new Set(seen).size).toBe(25)
    await page.fill('[name=q]', '"><walrus')
    await page.click('[type=submit]')
    expect(await page.inputValue('[name=q]')).toBe('"><walrus')
    expect(await page.locator('mark').allTextContents()).toEqual(['Walruses'])
    await page.click('li > a')
    expect(await page.textContent('main')).toContain('They have <tusks>.')
    expect(page.url()).toMatch(/collection=manual#w$/)
  },
)
