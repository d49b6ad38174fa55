import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readPage } from '../../../../src/apps/crawl/fetch/read-page.ts'
import { newsSchema } from '../../../../src/apps/crawl/peers/messages.ts'
import { readPrice } from '../../../../src/apps/crawl/records/price.ts'

const url = 'http://shop.test/list'

async function read(html, more = {}) {
  const input = {
    bytes: Buffer.from(html),
    url,
    contentType: 'text/html; charset=utf-8',
    robotsTag: '',
    kind: 'page',
    source: { start: url },
    adapt: false,
  }
  return readPage({ ...input, ...more })
}
const recordsOf = async (html) => (await read(html)).findings.records
const briefly = async (html) =>
  (await recordsOf(html)).map(({ title, price, link }) => [
    title,
    readPrice(price ?? '')?.amount,
    link?.replace('http://shop.test', ''),
  ])
const linkedData = (value) =>
  `<script type="application/ld+json">${typeof value === 'string' ? value : JSON.stringify(value)}</script>`

describe('structured data', () => {
  test("a product in JSON-LD gives its fields, its page's address and its breadcrumb", async () => {
    const graph = [
      {
        '@type': 'BreadcrumbList',
        itemListElement: ['Home', 'Kitchen', 'Kettles', 'Tom & Co kettle'].map((name) => ({
          item: { name },
        })),
      },
      {
        '@type': ['Product'],
        name: 'Tom &amp; Co kettle',
        sku: 7,
        brand: { name: 'Tom' },
        image: [{ url: '/k.jpg' }],
        offers: { '@id': '#offer' },
      },
      {
        '@id': '#offer',
        '@type': 'Offer',
        price: 1.299,
        priceCurrency: 'KWD',
        availability: 'https://schema.org/InStock',
      },
      { '@type': 'Review', itemReviewed: { '@type': 'Product', name: 'Kettle' } },
    ]
    expect(await recordsOf(linkedData({ '@graph': graph }))).toEqual([
      {
        title: 'Tom & Co kettle',
        link: url,
        price: '1.2990',
        currency: 'KWD',
        image: 'http://shop.test/k.jpg',
        category: 'Kitchen > Kettles',
        sku: '7',
        brand: 'Tom',
        availability: 'InStock',
      },
    ])
  })

  test.each([
    [
      'an aggregate offer',
      { offers: { '@type': 'AggregateOffer', lowPrice: '9', highPrice: '20' } },
      '9 - 20',
    ],
    ['several offers', { offers: [{ price: 20 }, { price: 9 }, { price: 12 }] }, '9 - 20'],
    [
      'variants',
      { hasVariant: [9, 20].map((price) => ({ '@type': 'Product', name: 'V', offers: { price } })) },
      '9 - 20',
    ],
    ['a price specification', { offers: { priceSpecification: [{ price: '9.50' }] } }, '9.50'],
  ])('the price is found in %s', async (_, more, price) => {
    expect(await recordsOf(linkedData({ '@type': 'Product', name: 'A', ...more }))).toMatchObject([
      { title: 'A', price },
    ])
  })

  test('JSON-LD as templates leave it is mended, and what cannot be is passed over', async () => {
    const loose =
      '//<![CDATA[\n{"@type": "Product", "name": "Two\nlines", "offers": {"price": "5",},};\n//]]>'
    expect(await briefly(linkedData('{"@type": "Product", broken') + linkedData(loose))).toEqual([
      ['Two lines', 5, '/list'],
    ])
  })

  test('microdata and Open Graph are read too', async () => {
    const item = (
      name,
      price,
    ) => `<div itemscope itemtype="http://schema.org/Product"><a itemprop="url" href="/${name}"><b itemprop="name">${name}</b></a>
      <p itemprop="brand" itemscope><i itemprop="name">Brand</i></p>
      <p itemprop="offers" itemscope itemtype="http://schema.org/Offer"><meta itemprop="priceCurrency" content="EUR"><span itemprop="price" content="${price}">cheap</span></p></div>`
    expect(await briefly(item('a', 5) + item('b', 6.5))).toEqual([
      ['a', 5, '/a'],
      ['b', 6.5, '/b'],
    ])
    expect(
      await briefly(
        '<meta property="og:title" content="A"><meta property="product:price:amount" content="7">',
      ),
    ).toEqual([['A', 7, '/list']])
  })

  test('cards fill the gaps of a declared list, and no product comes twice', async () => {
    const list = {
      '@type': 'ItemList',
      itemListElement: [{ item: { '@type': 'Product', name: 'Full name', url: '/a' } }],
    }
    const cards =
      '<ul><li><a href="/a">Short</a> <b>$5</b></li><li><a href="/b">Other</a> <b>$6</b></li></ul>'
    expect(await briefly(linkedData(list) + cards)).toEqual([
      ['Full name', 5, '/a'],
      ['Other', 6, '/b'],
    ])
  })
})

describe('cards', () => {
  test.each([
    ['a struck price', '<del>$30</del> <b>$19.99</b>'],
    ['an old price by its class', '<span class="price-old">$30</span><span class="price">$19.99</span>'],
    ['an old price in words', '<span>Was $30</span> <span>$19.99</span> <span>Save $10</span>'],
    ['a price in parts', '<span><i>$</i> <b>19</b><sup>99</sup></span>'],
    ['a sign that a style sheet adds', '<span class="price">19.99</span>'],
    ['a price for each unit', '<span>19,99 €</span> <small>2,00 € / kg</small>'],
    ['a hidden price', '<span hidden>$1</span><span>$19.99</span>'],
  ])('the price asked now is taken beside %s', async (_, prices) => {
    const card = (
      name,
    ) => `<div class="tile"><a href="/brand">Brand</a><a href="/${name}"><img data-src="/${name}.jpg" src="/blank.gif"></a>
      <a href="/${name}">Thing ${name}</a><div>${prices}</div><a href="/cart?add=${name}">Add to the basket now</a></div>`
    expect(await briefly(card('a') + card('b'))).toEqual([
      ['Thing a', 19.99, '/a'],
      ['Thing b', 19.99, '/b'],
    ])
    expect((await recordsOf(card('a') + card('b')))[0].image).toBe('http://shop.test/a.jpg')
  })

  test("a table's cells are the cards, down to the one in its last row, under their whole names", async () => {
    const cell = (number) =>
      `<td><a href="/${number}" title="青瓷茶壶 第${number}款">青瓷茶…</a><br>￥${number}0</td>`
    expect(await briefly(`<table><tr>${cell(1)}${cell(2)}</tr><tr>${cell(3)}<td></td></tr></table>`)).toEqual(
      [1, 2, 3].map((number) => [`青瓷茶壶 第${number}款`, number * 10, `/${number}`]),
    )
  })

  test('prose, price filters and a basket are no products', async () => {
    const prose = (href) =>
      `<p>The firm was sold for $5 last year, as <a href="${href}">we reported</a> at some length then.</p>`
    const filters = '<ul><li><a href="?p=1">$0 - $50</a></li><li><a href="?p=2">$50 - $100</a></li></ul>'
    const basket = '<div class="cart-items"><a href="/cart">Basket</a> <b>$0.00</b></div>'
    expect(await recordsOf(prose('/a') + prose('/b') + filters + basket)).toEqual([])
  })
})

test('a bot check, and a page that says noarchive, are crawled but not saved for readers', async () => {
  const story = '<title>Story</title><p>A story worth keeping.</p>'
  expect((await read(story, { adapt: true })).snapshot).toBeDefined()
  expect((await read(story, { adapt: true, robotsTag: 'otherbot: noarchive' })).snapshot).toBeDefined()
  expect((await read(story, { adapt: true, robotsTag: 'noarchive' })).snapshot).toBeUndefined()
  expect(
    (
      await read('<title>Just a moment...</title><p>Checking your browser before accessing the site.</p>', {
        adapt: true,
      })
    ).snapshot,
  ).toBeUndefined()
  expect((await read('<meta name="robots" content="max-image-preview:none">')).findings.noFollow).toBe(false)
})

test('whatever a page holds, its findings are a message that the starter takes', async () => {
  const piece = fc.oneof(
    fc.constantFrom(
      '<li>',
      '<div class="price">',
      '<a href="/a">',
      '<a href="http://[">',
      '</a>',
      '</div>',
      '$5',
      'Name',
      '<img src="/i.png">',
      '<title>',
      '\0',
      '😀'.repeat(400),
      '<p itemscope itemtype="Product">',
      '<b itemprop="name">',
      '<b itemprop="__proto__ offers">',
    ),
    fc.jsonValue({ maxDepth: 2 }).map((value) =>
      linkedData({
        '@type': 'Product',
        name: 'A',
        offers: value,
        image: value,
        url: value,
        hasVariant: value,
      }),
    ),
  )
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 25 }), async (pieces) => {
      const outcome = {
        type: 'fetched',
        status: 200,
        mediaType: '',
        bytes: 0,
        ...(await read(pieces.join(''))).findings,
      }
      expect(
        newsSchema.safeParse({ results: [{ id: 1, outcome }], robots: [], ended: [] }).error,
      ).toBeUndefined()
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('a brand and a name in two spans are two words, and a marked syllable is none', async () => {
  const card = (title, href) => `<li><a href="${href}">${title}</a><p class="price">$5</p></li>`
  const branded = card('<span class="maker">Acme</span><span class="model">Kettle</span>', '/1')
  const marked = card('<span class="hit">Tea</span>Pot', '/2')
  expect((await recordsOf(`<ul>${branded}${marked}</ul>`)).map(({ title }) => title)).toEqual([
    'Acme Kettle',
    'TeaPot',
  ])
})
