import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { writeGraphDatabase } from '../apps/crawl/graph-database.ts'
import { launchBrowser, noBrowser, phonePage, sidewaysScroll } from '../support/browser.ts'
import { runCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'

const [a, b, c, outside] = ['http://a.test/', 'http://a.test/b', 'http://c.test/', 'http://outside.test/']

test("a crawl's graph is that of the pages it fetched, and a second crawl gives a size", async () => {
  const cwd = tempFolder({ 'second.csv': `from,to\n${a},http://a.test/d\n` })
  writeGraphDatabase(
    join(cwd, 'crawl.db'),
    [a, b, c],
    [
      [a, b],
      [b, a],
      [b, b],
      [b, c],
      [c, outside],
    ],
  )
  const { stdout } = await runCommand(['graph', 'crawl.db', '--json', '--compare', 'second.csv'], { cwd })
  expect(JSON.parse(stdout)).toMatchObject({
    pages: 3,
    links: 3,
    hosts: 2,
    bowTie: { core: 2, in: 0, out: 1, tendrils: 0, disconnected: 0 },
    diameter: 2,
    meanDistance: 1.25,
    sampled: false,
    size: { overlap: 1, total: { estimate: 5 } },
  })
})

test('the table has a row for each page, and a name is never a formula', async () => {
  const cwd = tempFolder({ 'links.txt': '=1+1 b\n' })
  await runCommand(['graph', 'links.txt', '--table', 'pages.csv'], { cwd })
  expect(readFileSync(join(cwd, 'pages.csv'), 'utf8')).toBe(
    "\ufeffname,inDegree,outDegree,bowTie,community\r\n'=1+1,0,1,core,1\r\nb,1,0,out,1\r\n",
  )
})

test.each([
  [['missing.txt'], 1, 'missing.txt: no such file'],
  [['empty.txt'], 1, 'empty.txt: it holds no link'],
  [['links.txt', '--by', 'hosts'], 1, 'named by their addresses'],
  [['links.txt', '--report', 'none/report.html'], 1, 'none/report.html: no such file or folder'],
  [['links.txt', '--table', './links.txt'], 2, 'is being read'],
])('graph %j fails with its cause', async (args, code, message) => {
  const cwd = tempFolder({ 'links.txt': '1 2\n', 'empty.txt': '# nothing\n' })
  const result = await runCommand(['graph', ...args], { cwd })
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) })
})

test.skipIf(noBrowser)('the report fits a phone, and loads nothing', async () => {
  const urlOf = (page) => `http://host${page % 12}.test/${'long'.repeat(30)}/${page}`
  const links = Array.from(
    { length: 900 },
    (_, link) => `${urlOf(link % 300)} ${urlOf(Math.floor(900 / (link + 3)))}`,
  )
  const cwd = tempFolder({ 'links.txt': links.join('\n') })
  await runCommand(['graph', 'links.txt', '--report', 'report.html'], { cwd })
  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const page = await phonePage(browser)
  const requests = []
  page.on('request', (request) => requests.push(request.url()))
  await page.goto(pathToFileURL(join(cwd, 'report.html')).href)
  expect(await page.locator('svg').count()).toBe(5)
  expect(await sidewaysScroll(page)).toBe(0)
  expect(requests).toHaveLength(1)
})
