import { describe, expect, test } from 'vitest'
import { PARAGRAPHS } from '../markup.ts'
import { read, sitePage } from '../reading.ts'

const NAME = 'Enamel stove kettle'
const TEXT = PARAGRAPHS.map((text) => `<p>${text}</p>`).join('')
const COLOURS = Array.from({ length: 40 }, (_, index) => `<div>Glaze number ${index}</div>`).join('')
const PICTURE = '<meta property="og:image" content="https://example.com/img/kettle-front.jpg">'
const BUY = '<form action="/basket"><button>Add to basket</button></form>'
const linkedData = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`
const offered = (offers, name = NAME) => linkedData({ '@type': 'Product', name, offers })
const shop = (body, head = '') => read(sitePage(`<h1>${NAME}</h1>${body}`, { title: NAME, head }))
const opening = ({ text }) => text.trim().split('\n')[0]

describe("a product's first screen", () => {
  const declared = offered({ price: 1048, priceCurrency: 'USD' })

  test('opens with the price and the picture, however far down they stand', () => {
    const page = shop(
      `${TEXT}${COLOURS}<p>Delivery $5</p><p><del>$1,200</del> $1,048.00</p>`,
      declared + PICTURE,
    )
    expect(page.head.title).toBe(NAME)
    expect(page.main).toMatch(
      /^<p><(del|s)>\$1,200<\/\1> \$1,048\.00<\/p><p><img src="[^"]*kettle-front\.jpg"/,
    )
  })

  test('shows a declared price that only a script would show', () => {
    expect(opening(shop(TEXT, offered({ price: '17.5', priceCurrency: 'EUR' })))).toBe('17.50 EUR')
    const priceSpecification = [
      { priceType: 'https://schema.org/ListPrice', price: 64, priceCurrency: 'USD' },
      { price: 48, priceCurrency: 'USD' },
    ]
    expect(opening(shop(TEXT, offered({ priceSpecification })))).toBe('48 USD')
  })

  test('repeats nothing that the text opens with', () => {
    const image = '<p><img src="/img/kettle-front.jpg?w=600" width="600" height="600" alt=""></p>'
    const { main } = shop(`${image}<p>$1,048.00</p>${TEXT}`, declared + PICTURE)
    expect([main.match(/<img/g)?.length, main.match(/1,048/g)?.length]).toEqual([1, 1])
  })

  test('needs no metadata where there is a button to buy with, and passes over the list price', () => {
    const { text } = shop(`<p>RRP £60.00</p><div>£48.00</div>${BUY}${TEXT}`)
    expect(text.slice(0, 60)).toContain('£48.00')
  })

  test('takes a price further down that the markup names as one', () => {
    const steps = Array.from({ length: 20 }, (_, index) => `<div>Glaze number ${index}</div>`).join('')
    expect(opening(shop(`${TEXT}${steps}<div class="price">£48.00</div>${BUY}`))).toBe('£48.00')
  })

  test('is not given to a review of a product, or to a list of goods', () => {
    const review = linkedData({ '@type': 'NewsArticle' }) + declared + PICTURE
    expect(shop(TEXT, review).main).not.toMatch(/1048|<img/)
    const filters = `<div class="price-filter">$10 - $20</div>${BUY}${TEXT}`
    expect(shop(filters, PICTURE).main).not.toContain('<img')
  })

  test('keeps hostile metadata as text', () => {
    const head = `${offered({ price: '5<b onclick=x>', priceCurrency: 'USD' })}<meta property="og:image" content="javascript:x">`
    expect(shop(TEXT, head).main).toMatch(/^<p>5&lt;b onclick=x&gt; USD<\/p><p>[^<]/)
  })
})

describe('a message that a class hides', () => {
  const MESSAGE = 'Sorry, there was a problem with your list, so please try again in a little while.'
  const withMessage = (classes) => shop(`<div class="${classes}"><p>${MESSAGE}</p></div>${TEXT}`)

  test.each(['form-error hidden', 'alert d-none', 'ui-popover is-hidden'])(
    '%s leaves the text, but not the page',
    (classes) => {
      const { main, regions } = withMessage(classes)
      expect(main).not.toContain(MESSAGE)
      expect(regions.map(({ html }) => html).join()).toContain(MESSAGE)
    },
  )

  test.each(['alert', 'alert overflow-hidden', 'alert hidden md:block'])(
    '%s is seen, and stays',
    (classes) => {
      expect(withMessage(classes).main).toContain(MESSAGE)
    },
  )
})
