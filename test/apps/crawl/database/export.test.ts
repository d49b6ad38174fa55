import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseHTML } from 'linkedom'
import { expect, onTestFinished, test } from 'vitest'
import { openCrawlDatabase, readCrawl, readFact } from '../../../../src/apps/crawl/database/database.ts'
import { TABLES } from '../../../../src/apps/crawl/database/export.ts'
import { readLinkGraph } from '../../../../src/apps/crawl/database/link-graph.ts'
import { recordsReportOf } from '../../../../src/apps/crawl/report.ts'
import { reportText } from '../../../../src/render/report.ts'
import { reportPage } from '../../../../src/render/report-page.ts'
import { runCommand } from '../../../support/command.ts'
import { tempFolder } from '../../../support/folder.ts'
import { startTestNetwork } from '../../../support/network.ts'
import { crawlWith, exportedText, LOOPBACK_NAMES, pathOf, rowsOf } from '../crawling.ts'

/** A crawl that format 1 stored. Every later release must open it, so it is never made again. */
function fixture() {
  const path = join(tempFolder(), 'crawl.db')
  copyFileSync(new URL('../../../fixtures/crawl-1.db', import.meta.url), path)
  return path
}

test('a crawl database of format 1 opens whole, and its crawl resumes with nothing changed', async () => {
  const path = fixture()
  const readAll = async () =>
    Object.fromEntries(await Promise.all(TABLES.map(async (table) => [table, await rowsOf(path, table)])))
  const tables = await readAll()
  expect(tables.records[0]).toEqual({
    url: expect.stringMatching(/^http:\/\/shop.test:\d+\/item\/1$/),
    title: '云雀 5 手机',
    price: 1299,
    currency: 'CNY',
    image: expect.stringMatching(/dot\.gif$/),
    category: ['Electronics', 'Phones'],
    fetchedAt: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]{12}Z$/),
    shop: '青溪百货',
    priceMax: null,
    priceText: '￥1,299.00',
    priceAmbiguous: null,
    fields: { note: '双卡, "双待"' },
  })
  expect(tables.pages.map((page) => `${pathOf(page)} ${page.status} ${page.depth}`)).toEqual([
    '/ 200 0',
    '/item/1 200 1',
    '/item/2 301 1',
    '/item/3 200 1',
    '/item/4 404 1',
  ])
  expect(tables.dropped.map(({ reason }) => reason)).toEqual(['ambiguous price', 'no price'])
  expect([tables.errors, tables.skipped].map((rows) => rows.map(pathOf))).toEqual([['/item/4'], ['/cart']])
  let links = 0
  readLinkGraph(path, { page: () => {}, link: () => links++ })
  expect([links, tables.links.length]).toEqual([9, 9])
  expect(readCrawl(path, (db) => db.get('SELECT body FROM pictures').body.toString('latin1', 0, 6))).toBe(
    'GIF89a',
  )

  const network = await startTestNetwork({ size: 1, settings: { http: false }, overrides: LOOPBACK_NAMES })
  onTestFinished(() => network.stop())
  const resumed = await crawlWith(
    network.nodes[0],
    readCrawl(path, (db) => readFact(db, 'job')),
    { path },
  )
  expect(resumed).toMatchObject({ isFinished: true, progress: { pages: 5 } })
  expect(await readAll()).toEqual(tables)
})

test('a database of a newer format is refused untouched', async () => {
  const path = fixture()
  const newer = readFileSync(path)
  newer.writeInt32BE(99, 60)
  writeFileSync(path, newer)
  expect(() => openCrawlDatabase(path)).toThrow(/newer version of w2m/)
  await expect(rowsOf(path, 'pages')).rejects.toThrow(/newer version of w2m/)
  expect(readFileSync(path).equals(newer)).toBe(true)
})

test('CSV has a byte order mark, CRLF, a column for each field, and no live formula', async () => {
  const lines = (await exportedText(fixture(), 'records', 'csv')).split('\r\n')
  expect(lines[0]).toBe(
    '\ufeffurl,title,price,currency,image,category,subcategory,fetchedAt,shop,priceMax,priceText,priceAmbiguous,note',
  )
  expect(lines[1]).toMatch(/,云雀 5 手机,1299,CNY,.*,Electronics,Phones,.*,"￥1,299.00",,"双卡, ""双待"""$/)
  expect(lines[2]).toContain(`,"'=HYPERLINK(""http://shop.test/"")",159,`)
  expect(lines[2]).toMatch(/,"'@SUM\(A1\);'=1\+1"$/)
  expect(lines).toHaveLength(4)
})

test("the report gives counts and prices by category and shop, and a shop's text stays text", () => {
  const path = fixture()
  const db = openCrawlDatabase(path)
  db.run("UPDATE records SET shop = '<script>alert(1)</script>'")
  db.close()
  const report = readCrawl(path, recordsReportOf)
  expect(reportText(report)).toMatch(
    /Electronics › Phones +CNY +2 +159\.00 +444\.00 +729\.00 +1,014\.00 +1,299\.00/,
  )
  expect(reportText(report)).toMatch(/ambiguous price +1\n +no price +1\n +duplicate +1/)
  const { document } = parseHTML(reportPage(report))
  expect(document.querySelectorAll('svg')).toHaveLength(4)
  expect(document.querySelectorAll('script, link, img')).toHaveLength(0)
  expect(document.body.textContent).toContain('<script>alert(1)</script>')
})

test('the export command prints a table, and says what a wrong call lacks', async () => {
  const db = fixture()
  const [errors, bare, absent, onto] = await Promise.all([
    runCommand(['export', '--db', db, 'errors', '--format', 'jsonl']),
    runCommand(['export', '--db', db]),
    runCommand(['export', '--db', `${db}x`, 'pages']),
    runCommand(['export', '--db', db, '--report', db]),
  ])
  expect(JSON.parse(errors.stdout)).toEqual({
    url: expect.stringMatching(/item\/4$/),
    reason: expect.stringMatching(/404/),
  })
  expect(bare).toMatchObject({ code: 2, stderr: expect.stringMatching(/^w2m-node: name a table/) })
  expect(absent).toMatchObject({ code: 1, stderr: expect.stringMatching(/does not exist/) })
  expect(onto.code).not.toBe(0)
  expect(await rowsOf(db, 'pages')).toHaveLength(5)
})
