import sharp from 'sharp'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { adaptPage } from '../../src/engine/adapt.ts'
import { isOnDisk } from '../support/disk.ts'
import { startTestNetwork, type TestNetwork } from '../support/network.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'
import { ask, read } from '../support/reading.ts'
import { story } from '../support/stories.ts'

let net: TestNetwork
let origin: TestOrigin
/** Every request between peers, as text. */
const sent: Array<{ to: string; text: string }> = []

function watch({ network }) {
  const request = network.rpc.request.bind(network.rpc)
  network.rpc.request = (to, op, payload, options) => {
    sent.push({ to, text: JSON.stringify([op.name, payload]) })
    return request(to, op, payload, options)
  }
}

beforeAll(async () => {
  net = await startTestNetwork({ size: 3, settings: { splitBytes: '1kB' } })
  net.nodes.forEach(watch)
  origin = await startOrigin()
})
afterAll(() => Promise.all([net.stop(), origin.stop()]))

const toldOf = (word) => new Set(sent.filter(({ text }) => text.includes(word)).map(({ to }) => to))
const disksWith = (word) => net.nodes.filter(({ store }) => isOnDisk(store.db, word)).length
const serve = (path, body, cacheControl = 'max-age=3600', type = 'text/html') => {
  origin.routes[path] = { body, headers: { 'cache-control': cacheControl, 'content-type': type } }
  return origin.url(path)
}
const picture = await sharp({ create: { width: 500, height: 300, channels: 3, background: 'teal' } })
  .png()
  .toBuffer()
const pathsIn = (html, route) =>
  Array.from(html.matchAll(/(?:src|href)="([^"]*)"/g), ([, path]) => path.replaceAll('&amp;', '&')).filter(
    (path) => path.startsWith(route),
  )

describe('a secret address', () => {
  test.each([
    ['/reset?token=9fK2xQ7LmZ04aBcD', '9fK2xQ7LmZ04aBcD', 'public, max-age=3600'],
    ['/share/Vq8Zt3Lw0pXy7RkN2mHs5DfJ9bCe', 'Vq8Zt3Lw0pXy7RkN2mHs5DfJ9bCe', 'max-age=3600'],
  ])('%s is read through every node, and reaches no peer or disk', async (path, secret, cacheControl) => {
    const url = serve(path, story('Hushed', 3), cacheControl)
    for (const node of net.nodes) {
      const { status, text } = await read(node, url)
      expect([status, text]).toEqual([200, expect.stringContaining('Hushed, part 0')])
      const next = /rel="next" href="([^"]*)"/.exec(text)[1].replaceAll('&amp;', '&')
      expect((await ask(node, next)).text).toContain('Hushed, part')
      expect((await read(node, url, '/api/page')).status).toBe(200)
      expect((await ask(node, `/read?url=${encodeURIComponent(url)}&direct=1`)).status).toBe(200)
    }
    expect([toldOf(secret).size, disksWith(secret), disksWith('Hushed')]).toEqual([0, 0, 0])
  })

  test('of a file is downloaded, and kept nowhere', async () => {
    const url = serve('/r.pdf?X-Amz-Signature=77ab01', '%PDF', 'max-age=60', 'application/pdf')
    const [download] = pathsIn((await read(net.nodes[0], url)).text, '/file')
    expect((await ask(net.nodes[0], download)).text).toBe('%PDF')
    expect([toldOf('77ab01').size, disksWith('77ab01')]).toEqual([0, 0])
  })

  test("keeps its page's pictures secret too, however they look", async () => {
    serve('/passport.png', picture, 'public, max-age=3600', 'image/png')
    const url = serve('/mine?token=abc', story('Mine', 1, '<img src="/passport.png" width=500 height=300>'))
    const [image] = pathsIn((await read(net.nodes[0], url)).text, '/image')
    expect((await ask(net.nodes[0], image)).status).toBe(200)
    const { json } = await read(net.nodes[1], url, '/api/page')
    const byBlock = `/image?url=${origin.url('/passport.png')}&in=${json.blocks[0].id}`
    expect((await ask(net.nodes[1], byBlock)).status).toBe(200)
    expect([toldOf('passport').size, disksWith('passport')]).toEqual([0, 0])
  })

  test('that a crawl fetched is not entered', async () => {
    const url = origin.url('/crawled?token=zebra')
    const { snapshot } = adaptPage(story('Crawled', 1), { url })
    await net.nodes[0].home.publish(url, { snapshot, shared: true, freshForMs: 1000, sourceBytes: 1 })
    expect([toldOf('zebra').size, disksWith('zebra')]).toEqual([0, 0])
  })

  test.each([
    ['a private redirect', '/inbox-of-ann', 'private, no-store'],
    ['any redirect to a signed address', '/get?signature=inbox-of-bob', 'max-age=60'],
  ])('at the end of %s reaches no disk', async (_, target, cacheControl) => {
    serve(target, story('Redirected', 1))
    origin.routes['/go'] = { status: 302, headers: { location: target, 'cache-control': cacheControl } }
    for (const node of net.nodes) expect((await read(node, origin.url('/go'))).text).toContain('Redirected')
    expect([disksWith('inbox-of'), disksWith('Redirected')]).toEqual([0, 0])
  })

  test('goes to one peer, which keeps nothing, from a node that does not fetch', async () => {
    const gateway = await net.add({ fetch: false })
    watch(gateway)
    await net.settled()
    const url = serve('/handed?token=walrus', story('Handed', 1))
    expect((await read(gateway, url)).text).toContain('Handed, part 0')
    expect([toldOf('walrus').size, disksWith('walrus'), disksWith('Handed')]).toEqual([1, 0, 0])
    await gateway.crash()
    await net.settled()
  })
})

describe('an address that only looks like a secret', () => {
  test('is shared if its path alone is random and its answer is public', async () => {
    const path = '/p/5d41402abc4b2a76b9719d911017c592'
    const url = serve(path, story('Public', 1), 'public, max-age=3600')
    await read(net.nodes[0], url)
    await expect.poll(() => disksWith(path)).toBe(3)
    const newcomer = await net.add()
    await net.settled()
    for (const node of net.nodes) expect((await read(node, url)).text).toContain('Public, part 0')
    expect(origin.count(path)).toBe(1)
    await newcomer.crash()
    await net.settled()
  })

  test('is shared as a picture or link of a shared page', async () => {
    const [src, href] = ['/i/7d793037a0760186574b0282f2f435e7.png?sig=1234', '/d/9e107d9d372bb6826bd81d35']
    serve(src, picture, 'max-age=3600', 'image/png')
    serve(href, story('Linked', 1))
    const extra = `<img src="${src}" width=500 height=300><p>Read <a href="${href}">the rest</a> of it today.</p>`
    const url = serve('/front', story('Front', 1, extra))
    for (const node of net.nodes) {
      const { text } = await read(node, url)
      const [link] = pathsIn(text, `/read?url=${origin.url(href)}`)
      for (const path of [link, pathsIn(text, '/image')[0]]) expect((await ask(node, path)).status).toBe(200)
    }
    expect([origin.count(src), origin.count(href)]).toEqual([1, 1])
  })

  test('is not vouched for by a block that does not hold it', async () => {
    const { json } = await read(net.nodes[0], serve('/other', story('Other', 1)), '/api/page')
    const url = serve('/claimed?token=otter', story('Claimed', 1))
    const path = `/read?url=${encodeURIComponent(url)}&in=${json.blocks[0].id}`
    expect((await ask(net.nodes[0], path)).status).toBe(200)
    expect([toldOf('otter').size, disksWith('otter')]).toEqual([0, 0])
  })
})
