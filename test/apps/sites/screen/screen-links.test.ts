import fc from 'fast-check'
import sharp from 'sharp'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { takeBlockId } from '../../../../src/apps/sites/addresses.ts'
import { anchorIn, withAnchor } from '../../../../src/apps/sites/screen/screen-links.ts'
import { startTestNetwork, type TestNetwork } from '../../../support/network.ts'
import { startOrigin, type TestOrigin } from '../../../support/origin.ts'
import { article, siteFolder, visit } from '../support.ts'

let origin: TestOrigin, network: TestNetwork

const section = (id) =>
  `<h2 id="${id}">About ${id}</h2><p>${`The ferry leaves ${id} at five. `.repeat(120)}</p>`
const hrefOf = (html, inside) =>
  new RegExp(`<a href="([^"]*)">${inside}`).exec(html)?.[1].replaceAll('&amp;', '&')
const get = (link) => visit(network.nodes[0], link.replace(/#.*/, ''))

beforeAll(async () => {
  const create = { width: 900, height: 600, channels: 3, background: 'teal' } as const
  origin = await startOrigin({
    '/long?v=1': article('Piers', ['a', 'b', 'c', '码头', 'e'].map(section).join('')),
    '/links': article(
      'Links',
      '<p>See <a href="/long?v=1#码头">there</a>, <a href="/long?v=1#gone">gone</a> and <a href="http://other.test/#a">away</a>.</p>',
    ),
    '/pictures': article(
      'Pictures',
      `<p><img src="/a.jpg" alt="alone"> <a href="/a.jpg">file</a> <a href="/long"><img src="/a.jpg" alt="linked"></a> <img src="/b.jpg" width="100" height="100"></p>`,
    ),
    '/a.jpg': { headers: { 'content-type': 'image/jpeg' }, body: await sharp({ create }).jpeg().toBuffer() },
  })
  const sites = siteFolder({ origin: origin.url(''), cacheSeconds: 300 })
  network = await startTestNetwork({ size: 1, settings: { sites, http: '127.0.0.1:0' } })
})

afterAll(() => Promise.all([network?.stop(), origin?.stop()]))

test('a link to an anchor of another page gets the screen that holds it', async () => {
  const { text } = await get('/links')
  expect((await get('/long?v=1')).text).not.toContain('About 码头')
  expect((await get(hrefOf(text, 'there'))).text).toContain(' id="码头"')
  expect((await get(hrefOf(text, 'gone'))).text).toContain('<h1>Piers</h1>')
  expect(hrefOf(text, 'away')).toBe('http://other.test/#a')
})

test('a scaled picture, and a link to one, lead to its own size', async () => {
  const { text } = await get('/pictures')
  const widthAt = async (link) => (await sharp((await get(link)).bytes).metadata()).width
  expect(await widthAt('/a.jpg')).toBe(180)
  expect(await widthAt(hrefOf(text, '<img [^>]*alt="alone"'))).toBe(900)
  expect(await widthAt(hrefOf(text, 'file'))).toBe(900)
  expect(hrefOf(text, '<img [^>]*alt="linked"')).toBe('/long')
  expect(hrefOf(text, '<img src="/b.jpg"')).toBeUndefined()
})

test('any fragment reaches the node, and leaves the origin’s address as it was', () => {
  const fragments = fc.string({ unit: 'grapheme', minLength: 1 })
  fc.assert(
    fc.property(fc.constantFrom('/a', '/a?', '/a?b=1&c'), fragments, (path, fragment) => {
      const { target, blockId } = takeBlockId(withAnchor(`${path}#${fragment}`).replace(/#.*/s, ''))
      expect([target, anchorIn(blockId)]).toEqual([path, fragment])
    }),
    { seed: 1 },
  )
})
