import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { startDemoSite } from '../../../src/tools/demo/site.ts'
import { launchBrowser, noBrowser, phonePage, sidewaysScroll } from '../../support/browser.ts'
import { article, block, useReading } from './reading.ts'

describe.skipIf(noBrowser)('in Chromium, 320 px wide', () => {
  const reading = useReading()
  let browser: Browser
  let demo: Awaited<ReturnType<typeof startDemoSite>>

  beforeAll(async () => {
    demo = await startDemoSite()
    browser = await launchBrowser()
  })
  afterAll(async () => {
    await browser.close()
    await demo.stop()
  })

  const portal = (path: string) => reading.network.nodes[0].url + path

  async function open(path: string, options = {}): Promise<Page> {
    const page = await phonePage(browser, options)
    onTestFinished(() => page.context().close())
    await page.goto(portal(path))
    return page
  }

  test.each([
    ['news', '/'],
    ['news', '/news/'],
    ['news', '/news/1001.html'],
    ['journal', '/tides'],
    ['journal', '/tides?page=2'],
    ['journal', '/tides?page=3'],
    ['chineseShop', '/list?cat=7&page=1'],
    ['europeanShop', '/c/mobile-phones'],
  ])("nothing scrolls sideways on the demo's %s %s", async (site, path) => {
    const first = `/read?url=${encodeURIComponent(new URL(path, demo.urls[site]).href)}`
    const page = await open(first)
    expect(await sidewaysScroll(page)).toBe(0)
    await page.goto(portal(`${first}&view=all`))
    expect((await page.locator('main').innerText()).length).toBeGreaterThan(200)
    expect(await sidewaysScroll(page)).toBe(0)
  })

  test.each(['ltr', 'rtl'])(
    'only tables, code and maths scroll, in their own box (%s)',
    async (direction) => {
      const word = 'w'.repeat(200)
      const nested = (open: string, close: string) => `${open.repeat(25)}deep${close.repeat(25)}`
      const body = `<p>${word}</p><pre>${word}</pre><table><tr>${`<td>${'w'.repeat(12)}</td>`.repeat(20)}</tr></table>
      <p><math>${'<mi>x</mi><mo>+</mo>'.repeat(60)}</math><code>${word}</code></p>
      ${nested('<ul><li>', '</li></ul>')}${nested('<blockquote>', '</blockquote>')}${nested('<dl><dd>', '</dd></dl>')}
      <form action="http://a.test/"><fieldset><legend>${word}</legend><select><option>${word}</option></select>
      <input type="submit" value="${word}"><button>${word}</button></fieldset></form>
      <p><img src="${reading.origin.url('/none.png')}" alt="${word}"></p>`
      const menu = block('navigation', word, `<ul><li><a href="http://a.test/">${word}</a></li></ul>`)
      await reading.publish(`/wide-${direction}`, [block('main', '', body), menu], {
        title: word,
        author: word,
        direction,
      })
      for (const more of ['', '&view=all']) {
        const page = await open(reading.pathOf(`/wide-${direction}`) + more)
        expect(await sidewaysScroll(page)).toBe(0)
        const outside = `[...document.querySelectorAll('main :not(table *, table, math *)')]
        .filter((element) => element.getBoundingClientRect().left < 0).map((element) => element.tagName)`
        expect(await page.evaluate(outside)).toEqual([])
        expect(await page.locator('pre').evaluate((box) => box.scrollWidth > box.clientWidth)).toBe(true)
      }
    },
  )

  test('a reader types an address, sees its picture, and searches in the charset of the page', async () => {
    const page = await open('/')
    await page.getByLabel('Address').fill(`${new URL(demo.urls.news).host}/news/1001.html`)
    await page.getByLabel('Images').selectOption('small')
    await page.getByRole('button', { name: 'Read' }).click()
    const picture = page.locator('main img').first()
    await picture.scrollIntoViewIfNeeded()
    await expect.poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(180)

    await page.getByRole('link', { name: 'Whole page' }).click()
    await page.locator('input[name=q]').fill('石桥')
    await page.locator('input[name=q]').press('Enter')
    await page.waitForURL(/\/form\/.*\/small\?in=%C8%AB%D5%BE&q=%CA%AF%C7%C5/)
    expect(await page.locator('main').innerText()).toContain('石桥')
  })

  test('a form whose action has a query, with a field named url, reaches the origin with its fields', async () => {
    const form =
      '<form action="/find?old=1"><input type="hidden" name="view" value="é&"><input name="url"></form>'
    reading.origin.routes['/form'] = {
      headers: { 'content-type': 'text/html; charset=windows-1252' },
      body: Buffer.from(article('Search', 4, form), 'latin1'),
    }
    reading.origin.routes['/find'] = article('Results')
    const page = await open(`${reading.pathOf('/form')}&view=all`)
    await page.locator('input[name=url]').fill('café au lait')
    await page.locator('input[name=url]').press('Enter')
    await page.getByRole('heading', { name: 'Results' }).waitFor()
    expect(reading.origin.requests.at(-1)!.url).toBe('/find?view=%E9%26&url=caf%E9+au+lait')
  })

  test('a link to a note in another block scrolls to that note', async () => {
    const link = `<p><a href="${reading.origin.url('/noted')}#n">see</a></p>`
    const notes = `${'<p>other notes</p>'.repeat(80)}<p id="n">the note</p>`
    await reading.publish('/noted', [block('main', '', link), block('footer', '', notes)])
    const page = await open(reading.pathOf('/noted'))
    await page.getByRole('link', { name: 'see' }).click()
    await expect.poll(async () => (await page.getByText('the note').boundingBox())!.y).toBeLessThan(568)
  })

  test('the colours follow the phone, and the first screen is a single request', async () => {
    await reading.publish('/dark', [block('main', '', '<p>text</p>')])
    const page = await open('/', { colorScheme: 'dark' })
    const requests: string[] = []
    page.on('request', (request) => requests.push(request.url()))
    await page.goto(portal(reading.pathOf('/dark')))
    expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(20, 20, 20)')
    expect(requests).toHaveLength(1)
  })
})
