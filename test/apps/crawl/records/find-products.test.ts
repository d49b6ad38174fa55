import { describe, expect, test } from 'vitest'
import { findProducts } from '../../../../src/apps/crawl/records/find-products.ts'
import { readPrice } from '../../../../src/apps/crawl/records/price.ts'
import { parsePage } from '../../../../src/engine/parse/parse.ts'

const found = (html) =>
  findProducts(parsePage(`<title>Kettle | Hearth</title>${html}`, { url: 'http://shop.test/kettle' }), 'page')
const amountOf = (fields) => fields && readPrice(fields.price ?? '', { currency: fields.currency })?.amount
const ownPrice = (html) => amountOf(found(html).own)
const product = (fields) =>
  `<script type="application/ld+json">${JSON.stringify({ '@type': 'Product', name: 'Kettle', ...fields })}</script>`
const inline = (inner, name = 'Kettle') =>
  `<div itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">${name}</h1><p itemprop="offers" itemscope itemtype="https://schema.org/Offer">${inner}</p></div>`
const BUY = '<button>Add to basket</button>'
const cards = (count, extra = '') =>
  `<ul>${Array.from({ length: count }, (_, n) => `<li><a href="/p/${n}"><img src="/${n}.jpg">Pot ${n}</a> <b class="price">$${n + 1}.50</b>${extra}</li>`).join('')}</ul>`

describe('a declared price', () => {
  const listed = { priceType: 'https://schema.org/ListPrice', price: 64 }

  test.each([
    ['after a list price', product({ offers: { priceSpecification: [listed, { price: 48 }] } }), 48],
    [
      'in an offer beside one at the list price',
      product({ offers: [{ priceSpecification: listed }, { price: 48 }] }),
      48,
    ],
    [
      'marked as the sale price',
      product({ offers: { price: 64, priceSpecification: { priceType: 'SalePrice', price: 48 } } }),
      48,
    ],
    ['after a struck-out one', inline('<del itemprop="price">$64</del> <b itemprop="price">$48</b>'), 48],
    ['with three decimals', product({ offers: { price: '12.500', priceCurrency: 'OMR' } }), 12.5],
    ['with three decimals, in dollars', product({ offers: { price: '3.459', priceCurrency: 'USD' } }), 3.459],
    [
      'with three decimals, in an attribute',
      inline('<meta itemprop="price" content="1.250"><meta itemprop="priceCurrency" content="BHD">'),
      1.25,
    ],
    [
      'in a currency that has no decimals',
      product({ offers: { price: '15.000', priceCurrency: 'IDR' } }),
      15_000,
    ],
  ])('is read %s', (_, html, amount) => {
    expect(ownPrice(html)).toBe(amount)
  })

  test.each([
    ['twice in JSON-LD', product({ sku: 'K1' }) + product({ offers: { price: 48 } })],
    [
      'under a longer name in microdata',
      product({ offers: { price: 48 } }) + inline('<b itemprop="price">48.00</b>', 'Hearth Kettle'),
    ],
  ])('makes one record of a product that is declared %s', (_, html) => {
    const { own, others } = found(html)
    expect([own?.title, amountOf(own), others]).toEqual(['Kettle', 48, []])
  })

  test("is the headline's, where related products are declared too", () => {
    const html =
      product({ name: 'Lid', offers: { price: 5 } }) + inline('<b itemprop="price">48</b>', 'Blue pot')
    expect(ownPrice(html)).toBe(48)
  })
})

describe('a page that declares no price', () => {
  test.each([
    [
      'a former price',
      `<h1>Kettle</h1><p><span class="price-old">$64</span> <span class="price-new">$48</span></p>${BUY}`,
    ],
    ['a list price in words', `<h1>Kettle</h1><p>List price: <b>$64</b></p><p>Price: <b>$48</b></p>${BUY}`],
    [
      'a basket and related goods',
      `<header><b class="price">$9</b></header><h1>Kettle</h1><p>$48</p>${BUY}${cards(4)}`,
    ],
    ['a coupon', `<h1>Kettle</h1><p class="coupon-price">$5</p><p class="price">$48</p>${BUY}`],
    ['no button', '<div><h1>Kettle</h1><p class="price">$48</p></div>'],
    ['an old price and no new one', `<h1>Kettle</h1><p><b class="price-old">$48</b></p>${BUY}`],
  ])('gives the price by its headline, despite %s', (_, html) => {
    expect(found(html).own?.title).toBe('Kettle')
    expect(ownPrice(html)).toBe(48)
  })

  test.each([
    [
      'a story',
      '<h1>Kettle</h1><p>It cost $48 when it was new, which was a lot of money then.</p><p>$48</p>',
    ],
    ['a list', `<h1>Kettles</h1><p class="filter-price">$10 - $20</p>${cards(12, BUY)}${BUY}`],
    ['a list whose goods have no links', `<h1>Kettles</h1>${cards(12, BUY).replace(/<\/?a\b[^>]*>/g, '')}`],
  ])('is no product if it is %s', (_, html) => {
    expect(found(html).own).toBeUndefined()
  })
})

describe('cards', () => {
  const list = (...prices) =>
    prices.map((price, n) => `<li><a href="#!/fruit/${n}">Fruit ${n}</a> <span>${price}</span></li>`).join('')

  test('may be priced in cents or pence', () => {
    const { others } = found(`<ul>${list('79¢', '5<sup>¢</sup>', '85p', '99 cents', '$1.49')}</ul>`)
    expect(others.map(amountOf)).toEqual([0.79, 0.05, 0.85, 0.99, 1.49])
  })

  test('keep the #!/ route that tells their links apart', () => {
    const { others } = found(`<ul>${list('$1', '$2')}</ul>`)
    expect(others.map(({ link }) => link)).toEqual([0, 1].map((n) => `http://shop.test/kettle#!/fruit/${n}`))
  })
})
