import { type Content, Html, html } from '../../../render/html.ts'
import { pageOf, type Reply, type SampleSite, textReply } from '../exchange.ts'
import { productPicture, type Shape } from '../pictures.ts'
import { crawlerFile } from './crawler-files.ts'

const PRODUCTS_A_PAGE = 4

const RANGES: Array<{ name: string; shape: Shape; note: string; products: Record<string, number> }> = [
  {
    name: 'Mobile phones',
    shape: 'phone',
    note: 'Opens with one screwdriver, and we stock every part for seven years – battery and screen included.',
    products: {
      'Étoile One': 349,
      'Étoile One Plus': 479.9,
      'Étoile Fold': 1299,
      'Fjord Compact': 259,
      'Fjord Outdoor': 399.5,
      'Möwe Classic': 59.95,
      'Möwe Senior': 79,
      'Señal Pro': 1049,
      'Señal Lite': 189,
    },
  },
  {
    name: 'Headphones',
    shape: 'headphones',
    note: 'Wool-felt cushions, a cable that unplugs at both ends, and a headband that can be re-covered.',
    products: {
      'Écoute Studio': 229,
      'Écoute Travel': 149.9,
      'Écoute Junior': 39.95,
      'Fjord Quiet': 299,
      'Möwe Radio': 64.5,
    },
  },
  {
    name: 'Lamps',
    shape: 'lamp',
    note: 'A linen shade on a steel stem. It takes any ordinary bulb, and comes with a warm one.',
    products: { 'Lumière Desk': 89, 'Lumière Bedside': 54.9, 'Lumière Grande': 1150, 'Café Table Lamp': 119 },
  },
]

function slugOf(name: string): string {
  return name.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().replaceAll(' ', '-')
}

const PRODUCTS = RANGES.flatMap((range) =>
  Object.entries(range.products).map(([name, euros]) => {
    const slug = slugOf(name)
    return { name, euros, range, path: `/products/${slug}`, picture: `/media/${slug}.jpg` }
  }),
)

type Product = (typeof PRODUCTS)[number]

const STYLE =
  new Html(`body{width:1000px;margin:0 auto;font:16px/1.6 Helvetica,Arial,sans-serif;color:#26302b}
a{color:inherit}header{display:flex;justify-content:space-between;align-items:baseline;padding:24px 0}
header>a{font:italic 30px Georgia,serif;text-decoration:none}nav a{margin-left:24px}h1{font:36px Georgia,serif}
.grid{display:grid;grid-template-columns:repeat(4,1fr);gap:24px}img{width:100%;height:auto;border-radius:10px}
.card h2{font-size:17px;margin:6px 0 0}.card a{text-decoration:none}.amount{color:#1b6b52;font-weight:bold}
.product{display:grid;grid-template-columns:440px 1fr;gap:48px}footer,.paging{padding:28px 0;color:#68726c}`)

/** Maison Lumière: windows-1252, prices as `1.299,00 €`, JSON-LD on product pages, and JSON at `/api/products`. */
export const europeanShop: SampleSite = ({ url }) => {
  const { pathname, searchParams, origin } = url
  const product = PRODUCTS.find(({ path, picture }) => path === pathname || picture === pathname)
  if (product?.path === pathname) return productPage(product, origin)
  if (product !== undefined) return productPicture(product.range.shape, PRODUCTS.indexOf(product) + 3)
  if (pathname === '/cart')
    return page('Basket', html`<h1>Basket</h1><p>The sample shop takes no orders.</p>`)

  const range = RANGES.find(({ name }) => pathname === `/c/${slugOf(name)}`)
  const listed = PRODUCTS.filter((candidate) => range === undefined || candidate.range === range)
  const {
    items,
    page: number,
    pages,
  } = pageOf(listed, searchParams.get('page'), PRODUCTS_A_PAGE * (range ? 1 : 2))
  if (pathname === '/api/products') {
    const products = items.map(({ name, euros, range: { name: category }, path, picture }) => {
      return { name, category, url: path, image: picture, price: { amount: euros, currency: 'EUR' } }
    })
    return textReply(JSON.stringify({ page: number, pages, products }), 'application/json', 'utf-8')
  }
  if (range === undefined && pathname !== '/')
    return crawlerFile(
      url,
      PRODUCTS.map(({ path }) => path),
    )
  if (items.length === 0) return undefined
  const title = range?.name ?? 'Things made to be mended'
  const main = html`<h1>${title}</h1><div class="grid">${items.map(card)}</div>
    <p class="paging">Page ${number} of ${pages} ${number < pages && html`<a rel="next" href="${pathname}?page=${number + 1}">Next page »</a>`}</p>`
  return page(title, main)
}

function priceOf(euros: number): string {
  return `${euros
    .toFixed(2)
    .replace('.', ',')
    .replace(/\B(?=\d{3},)/, '.')}\u00a0€`
}

function card({ name, euros, path, picture }: Product): Html {
  return html`<article class="card"><a href="${path}">
    <img src="${picture}" width="600" height="600" alt=""><h2>${name}</h2></a>
    <span class="amount">${priceOf(euros)}</span></article>`
}

function productPage({ name, euros, range, path, picture }: Product, origin: string): Reply {
  const data = JSON.stringify({
    '@context': 'https://schema.org',
    '@type': 'Product',
    name,
    description: range.note,
    category: range.name,
    image: origin + picture,
    offers: { '@type': 'Offer', url: origin + path, price: euros.toFixed(2), priceCurrency: 'EUR' },
  })
  const main = html`<script type="application/ld+json">${new Html(data.replaceAll('<', '\\u003c'))}</script>
    <div class="product"><img src="${picture}" width="600" height="600" alt="${name}"><div>
      <h1>${name}</h1><p><span class="amount">${priceOf(euros)}</span> including VAT</p>
      <p class="description">${range.note}</p>
      <ul><li>Leaves our workshop within two days</li><li>Thirty days to change your mind</li></ul>
      <p><a href="/cart?add=${slugOf(name)}">Add to basket</a></p></div></div>`
  return page(name, main)
}

function page(title: string, main: Content): Reply {
  const links = RANGES.map(({ name }) => html`<a href="/c/${slugOf(name)}">${name}</a> `)
  const document = html`<!doctype html><html lang="en"><head><meta charset="windows-1252">
    <title>${title} – Maison Lumière</title><style>${STYLE}</style></head><body>
    <header><a href="/">Maison Lumière</a><nav>${links}<a href="/cart">Basket</a></nav></header>
    <main>${main}</main>
    <footer>A sample site of w2m. The shop, its products and its prices are made up.</footer></body></html>`
  return textReply(document, 'text/html', 'windows-1252')
}
