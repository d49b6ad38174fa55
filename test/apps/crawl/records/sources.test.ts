import { readFileSync } from 'node:fs'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { readCrawl } from '../../../../src/apps/crawl/database/database.ts'
import { jobSchema } from '../../../../src/apps/crawl/job.ts'
import { summaryOf } from '../../../../src/apps/crawl/report.ts'
import { YamlFile } from '../../../../src/files/yaml-file.ts'
import { reportText } from '../../../../src/render/report.ts'
import { startDemoSite } from '../../../../src/tools/demo/site.ts'
import { startTestNetwork, type TestNetwork } from '../../../support/network.ts'
import { crawlWith, linking, pathOf, redirect, site } from '../crawling.ts'

let network: TestNetwork
let demo: Awaited<ReturnType<typeof startDemoSite>>
beforeAll(async () => {
  network = await startTestNetwork({ size: 2, settings: { http: false, acceptCrawls: true } })
  demo = await startDemoSite()
})
afterAll(() => Promise.all([network.stop(), demo.stop()]))

// The starter does not fetch, so rules, records and pictures all cross the wire.
const crawl = (job) => crawlWith(network.nodes[0], job, { fetch: false })
const summary = (path) => reportText(readCrawl(path, summaryOf))
const titles = (records) => records.map(({ title }) => title)
const goods = (...items) =>
  `<ul>${items.map(([name, price = '$5']) => `<li><a href="/item/${name}">${name}</a> <b>${price}</b></li>`).join('')}</ul>`
const records = { item: 'li', fields: { title: 'a', link: 'a', price: 'b' } }

test("the example job puts two shops' products into one scheme, with their pictures", async () => {
  const text = readFileSync(new URL('../../../../examples/crawl/shops.yaml', import.meta.url), 'utf8')
    .replaceAll('http://127.0.0.1:8092', new URL(demo.urls.chineseShop).origin)
    .replaceAll('http://127.0.0.1:8093', new URL(demo.urls.europeanShop).origin)
  const { rows, path } = await crawl({
    ...new YamlFile('shops.yaml', text).parse(jobSchema),
    delay: 0,
    adapt: false,
  })
  const found = await rows('records')
  const named = (name) => found.find(({ title }) => title === name)
  expect(found).toHaveLength(39)
  expect(named('白鹭 折叠屏手机 典藏版')).toMatchObject({
    price: 12_000,
    currency: 'CNY',
    category: ['Electronics', 'Phones'],
    fields: { sku: 'QX-705' },
  })
  expect(named('松果 按键手机 超长待机')).toMatchObject({ price: 159, priceMax: 189 })
  expect(named('手作柴烧茶壶')).toMatchObject({
    price: 1350,
    category: ['Home', 'Tea sets'],
    shop: '青溪百货',
  })
  expect(named('Étoile Fold')).toMatchObject({
    price: 1299,
    currency: 'EUR',
    category: ['Electronics', 'Phones'],
  })
  expect(await rows('dropped')).toMatchObject([{ title: '云雀 6 手机（即将上市）', reason: 'no price' }])
  expect(await rows('errors')).toEqual([])
  const pictures = readCrawl(path, (db) => db.all('SELECT url, body FROM pictures JOIN urls USING (id)'))
  expect(pictures.map(({ url }) => url).sort()).toEqual(found.map(({ image }) => image).sort())
  expect(pictures[0].body.equals(Buffer.from(await (await fetch(pictures[0].url)).arrayBuffer()))).toBe(true)
})

test('a plain crawl of the shops finds each product once, with no rules', async () => {
  const { rows } = await crawl({ sources: [demo.urls.chineseShop, demo.urls.europeanShop] })
  const found = await rows('records')
  expect(found.filter(({ url }) => url.includes('/item/'))).toHaveLength(21)
  expect(found.filter(({ currency }) => currency === 'EUR')).toHaveLength(18)
  expect(found).toHaveLength(39)
})

test('a JSON source is picked by path, and each record gets its own category', async () => {
  const fields = {
    title: 'name',
    link: 'url',
    price: 'price.amount',
    currency: 'price.currency',
    category: 'category',
  }
  const { rows, path } = await crawl({
    categories: { Electronics: { Phones: 'mobile  PHONES', Headphones: null } },
    sources: [
      {
        start: `${new URL(demo.urls.europeanShop).origin}/api/products?page={page}`,
        json: { items: 'products', fields },
      },
    ],
  })
  const found = await rows('records')
  expect(found).toHaveLength(18)
  expect(found[1]).toMatchObject({
    title: 'Étoile One Plus',
    price: 479.9,
    currency: 'EUR',
    category: ['Electronics', 'Phones'],
    fields: {},
  })
  expect(found.at(-1)).toMatchObject({ category: [], fields: { category: 'Lamps' } })
  expect(summary(path)).toMatch(/Category that the job lacks.*\n +Lamps +4/)
})

test.each([
  ['repeats its last page', goods(['c'], ['d'])],
  ['is empty', '<p>No more.</p>'],
  ['answers 404', { status: 404 }],
  ['goes back to its start', redirect('/list?p=1')],
])('paging by number ends where the list %s', async (_, past) => {
  const origin = await site({
    '/list?p=1': goods(['a'], ['b']),
    '/list?p=2': goods(['c'], ['d']),
    '/list': past,
  })
  const { rows } = await crawl({ sources: [{ start: origin.url('/list?p={page}'), records }] })
  expect(origin.paths()).toEqual(['/list?p=1', '/list?p=2', '/list?p=3'])
  expect(titles(await rows('records'))).toEqual(['a', 'b', 'c', 'd'])
  expect(await rows('errors')).toEqual([])
})

test("incomplete, ambiguous and duplicate records are dropped and counted, and don't end the paging", async () => {
  const origin = await site({
    '/all?from=0': goods(['a'], ['b', '1.299'], ['a']),
    '/all?from=20': goods(['c', 'sold out'], ['d', '']),
    '/all?from=40': goods(['e']),
    '/sale?p=1': goods(['a']),
    '/sale?p=2': goods(['f']),
    '*': '<p>End</p>',
  })
  const source = { records, require: ['title', 'price'] }
  const { rows, path } = await crawl({
    sources: [
      { start: origin.url('/all?from={page}'), firstPage: 0, pageStep: 20, ...source },
      { start: origin.url('/sale?p={page}'), ...source },
    ],
  })
  expect(titles(await rows('records')).sort()).toEqual(['a', 'e', 'f'])
  expect(summary(path)).toMatch(/ambiguous price +1\n +no price +2\n +duplicate +2\n/)
  expect(summary(path)).toMatch(/1\.299 +its point may mark thousands or decimals/)
})

test('next links are followed by rule, in JSON, or as the page marks them, and no other link is', async () => {
  const json = (body) => ({ headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })
  const origin = await site({
    '/rule': `${goods(['a'])}${linking('/about')}<a class="more" href="/rule-b">…</a>`,
    '/rule-b': `${goods(['b'])}<a class="more" href="/rule">…</a>`,
    '/auto': `${goods(['c'], ['d'])}<a href="/auto-b">下一页</a>`,
    '/auto-b': goods(['e']),
    '/api': json({ items: [{ id: 'f' }], cursor: 'x+y' }),
    '/api?after=x%2By': json({ items: [{ id: 'g' }], cursor: null }),
  })
  const { rows } = await crawl({
    sources: [
      { start: origin.url('/rule'), records, next: 'a.more' },
      { start: origin.url('/auto'), category: 'Things' },
      {
        start: origin.url('/api'),
        json: { items: 'items', fields: { title: 'id', link: '/item/{id}' }, next: '/api?after={cursor}' },
      },
    ],
  })
  expect((await rows('records')).map(pathOf).sort()).toEqual([...'abcdefg'].map((name) => `/item/${name}`))
  expect(origin.paths()).toHaveLength(6)
})

test("an item's own page completes its record, also behind a redirect, and a lost one leaves it as listed", async () => {
  const origin = await site({
    '/list': goods(['a', ''], ['b', '$2'], ['c', '$3'], ['d', '']),
    '/item/a': 'Now <i>$1</i>, colour: red.',
    '/item/b': redirect('/b.html'),
    '/b.html': 'Now <i>$2.50</i>, colour: blue.',
  })
  const itemPage = { fields: { price: 'i', colour: { before: 'colour:', after: '.' } } }
  const { rows } = await crawl({
    sources: [{ start: origin.url('/list'), records, itemPage, require: 'price' }],
  })
  expect((await rows('records')).map(({ title, price, fields }) => [title, price, fields.colour])).toEqual([
    ['a', 1, 'red'],
    ['b', 2.5, 'blue'],
    ['c', 3, undefined],
  ])
})

test('rules that take nothing from a first page say why', async () => {
  const origin = await site({ '/': goods(['a']) })
  const { path } = await crawl({
    sources: [{ start: origin.url(), records: { ...records, select: 'ol.wares' } }],
  })
  expect(summary(path)).toContain('"select" matched nothing: ol.wares')
})

test('products whose links differ only in their #!/ route are records of their own', async () => {
  const shop = await site({ '/': goods(['tea'], ['cups']).replaceAll('/item/', '#!/item/') })
  const { rows } = await crawl({ sources: [shop.url()] })
  expect((await rows('records')).map(pathOf).sort()).toEqual(['/#!/item/cups', '/#!/item/tea'])
})
