import { readdirSync } from 'node:fs'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { launchBrowser, noBrowser, phonePage, sidewaysScroll } from '../support/browser.ts'
import { runCommand, spawnCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { startOrigin } from '../support/origin.ts'

const temporary = tempFolder()
let demo: ReturnType<typeof spawnCommand>
let links: string[]

beforeAll(async () => {
  demo = spawnCommand(['demo', '--port', '0'], { env: { TMPDIR: temporary } })
  await demo.waitFor(/(\/status\n.*){3}/s)
  links = demo.output.stdout.match(/http:\S+/g) ?? []
})

afterAll(() => demo.stop())

test('every link that the demo prints opens, and its three nodes know each other', async () => {
  expect(links).toHaveLength(13)
  for (const link of links) expect([link, (await fetch(link)).status]).toEqual([link, 200])
  for (const link of links.slice(-3)) {
    await expect.poll(async () => (await (await fetch(new URL('/api/status', link))).json()).peers).toBe(2)
  }
})

test('its collection has the whole article', async () => {
  const { collections } = await (await fetch(new URL('/api/collections', links[0]))).json()
  expect(collections).toMatchObject([{ name: 'tides', pages: 3, pictures: 2 }])
})

test.skipIf(noBrowser)('at 320 px with scripts off, no block of its pages scrolls sideways', async () => {
  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const page = await phonePage(browser)
  const reads = links.filter((link) => link.includes('/read?'))
  for (const link of [...reads, `${reads[0]}%3Fpage=2`, `${reads[1]}news/1001.html`]) {
    for (const view of ['', '&view=all']) {
      expect((await page.goto(link + view))?.status()).toBe(200)
      expect([link + view, await sidewaysScroll(page)]).toEqual([link + view, 0])
    }
  }
})

test('a busy port that was asked for is named', async () => {
  const other = await startOrigin()
  onTestFinished(other.stop)
  const { code, stderr } = await runCommand(['demo', '--port', String(other.port)])
  expect([code, stderr]).toEqual([1, expect.stringContaining(`port ${other.port}`)])
})

test('Ctrl-C ends it cleanly, and leaves nothing on disk', async () => {
  expect(readdirSync(temporary)).toHaveLength(1)
  expect((await demo.stop('SIGINT')).code).toBe(0)
  expect(readdirSync(temporary)).toEqual([])
})
