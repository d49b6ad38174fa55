import { describe, expect, test } from 'vitest'
import { isSearch } from '../../../src/apps/portal/address-box.ts'
import { W2mError } from '../../../src/model/errors.ts'
import { article, block, useReading } from './reading.ts'

const reading = useReading({ settings: { portalName: 'École <du port>' } })
const { get, read, publish } = reading
const speaking = (language) => ({ 'accept-language': language })
const rootOf = ({ document }) => ['lang', 'dir'].map((name) => document.documentElement.getAttribute(name))
const textOf = ({ text }) => text.replace(/<(style|details).*?<\/\1>|<[^>]*>/g, ' ')

describe('the home page', () => {
  test("has the operator's name and the state of the uplink, in the browser's language", async () => {
    const home = await get('/', speaking('ar'))
    expect(rootOf(home)).toEqual(['ar', 'rtl'])
    expect(home.document.querySelector('h1').textContent).toBe('École <du port>')
    expect(home.headers).toMatchObject({ 'cache-control': 'no-cache' })
    expect(home.headers['set-cookie']).toBeUndefined()
    expect((await get('/')).main).toContain('has not been tried yet')

    const { uplink } = reading.network.nodes[0].origins
    uplink.noteAnswer(reading.origin.url(''))
    expect((await get('/')).main).toContain('internet is up')
    const cause = Object.assign(new Error('no route'), { code: 'ENETUNREACH' })
    for (const host of [2, 3, 4])
      uplink.noteFailure(
        `http://127.0.0.${host}:1`,
        new W2mError('origin-unreachable', 'no route', { cause }),
      )
    expect((await get('/')).main).toContain('internet is down')
    uplink.noteAnswer(reading.origin.url(''))
  })

  test('keeps a choice of language, and forgets it', async () => {
    const chosen = await get((await get('/', speaking('fr'))).link('中文'), speaking('fr'))
    expect([rootOf(chosen)[0], chosen.headers['cache-control']]).toEqual(['zh', 'no-store'])
    const headers = { ...speaking('fr'), cookie: chosen.headers['set-cookie'][0].split(';')[0] }
    expect(rootOf(await get('/nowhere', headers))[0]).toBe('zh')
    const forgotten = await get((await get('/', headers)).link('跟随浏览器'), headers)
    expect([rootOf(forgotten)[0], forgotten.headers['set-cookie'][0]]).toEqual([
      'fr',
      expect.stringContaining('Max-Age=0'),
    ])
  })

  test.each([
    ...[
      'os.path.join',
      'tides',
      'how do tides work?',
      '潮汐',
      '潮汐。月亮',
      'std::vector',
      'TCP/IP',
      '3.14',
      'C++',
      'node.js',
    ],
    ...[
      'what is example.org',
      'example.org reviews',
      'index.html',
      'os.path.join()',
      'error: no such file',
      '10:30',
      'http',
    ],
  ])('takes "%s" for words', async (typed) => {
    expect(await isSearch(typed)).toBe(true)
  })

  test.each([
    ...[
      'example.org',
      ' www. example .com/a?b=c ',
      '<example.com>',
      'ｅｘａｍｐｌｅ．ｃｏｍ',
      '例子。中国',
      'https://os.path.join',
    ],
    ...[
      '192.168.1.5/x',
      'localhost',
      'wiki.lan',
      'school:8080',
      '[::1]:81',
      'ftp://example.org',
      'example.org/a b',
    ],
  ])('takes "%s" for an address', async (typed) => {
    expect(await isSearch(typed)).toBe(false)
  })

  test('its box sends words to the search, and reads an address with no redirect', async () => {
    reading.origin.routes['/typed'] = article('Typed')
    expect((await get('/read?url=a%26b+c&or=search')).headers.location).toBe('/search?q=a%26b%20c')
    expect((await read('/typed', '&or=search')).main).toContain('Paragraph 0 of Typed')
    expect((await get('/read?url=tides')).status).toBe(400)
  })
})

describe('a page', () => {
  const pieces = [
    block('main', 'Титул', '<p>текст</p>'),
    block('main', 'Глава', '<p>ещё</p>'),
    block('navigation', '', '<p>меню</p>'),
    block('comments', 'Comments (2)', '<p>да</p>'),
  ]
  const head = { title: 'Титул', language: 'ru' }

  test("keeps its own language, and every screen has the portal's words in the reader's", async () => {
    await publish('/ru', pieces, head)
    const first = await read('/ru', '', speaking('ar'))
    expect(rootOf(first)).toEqual(['ru', null])
    for (const part of ['header', 'nav', 'footer'])
      expect(first.document.querySelector(part).getAttribute('dir')).toBe('rtl')
    const links = [...first.document.querySelectorAll('a[href^="/read"]')].map((a) => a.getAttribute('href'))
    expect(links.length).toBeGreaterThan(6)
    for (const link of links) {
      const text = textOf(await get(link, speaking('ar')))
      expect(text.replace(/École &lt;du port&gt;|12D3\w+|UTC/g, ''), link).not.toMatch(/[a-z]/i)
    }
  })

  test('is cached for each language apart', async () => {
    await publish('/cached', pieces, head)
    const [zh, es] = await Promise.all(['zh', 'es'].map((tag) => read('/cached', '', speaking(tag))))
    const again = await read('/cached', '', { ...speaking('es-MX'), 'if-none-match': zh.headers.etag })
    expect([again.status, again.text]).toEqual([200, es.text])
    expect(again.headers['cache-status']).toContain('rendered')
    expect(again.headers.vary).toContain('Accept-Language, Cookie')
    expect([zh.link('导航'), es.link('Menú')]).toEqual([expect.any(String), expect.any(String)])
    const { blocks } = JSON.parse((await get(reading.pathOf('/cached', '/api/page'), speaking('zh'))).text)
    expect(blocks.map(({ label }) => label)).toEqual(['Титул', 'Глава', 'Menu', 'Comments (2)'])
  })

  test('that fails, is a file or is empty says so in the language of the reader', async () => {
    reading.origin.routes['/failing'] = { status: 500 }
    reading.origin.routes['/empty'] = '<!doctype html><title>1</title>'
    await publish('/file', [], { ...head, kind: 'file', size: 5000 })
    const [failed, file, empty] = await Promise.all(
      ['/failing', '/file', '/empty'].map((path) => read(path, '', speaking('zh'))),
    )
    expect([failed, file].map((page) => rootOf(page)[0])).toEqual(['zh', 'zh'])
    expect(failed.document.querySelector('h1').textContent).toBe('该网站返回了错误')
    expect(failed.document.querySelector('details [lang=en]').textContent).toContain('500')
    expect(file.link('下载')).toContain('/file?')
    expect(empty.main).toContain('此页面没有可阅读的内容')
  })

  test('with pictures off, a picture in a link has a link of its own', async () => {
    const img = (name, width) =>
      `<a href="http://a.test/on"><img src="http://a.test/${name}" alt="${name}" width="${width}"></a>`
    await publish('/linked', [block('main', '', `<p>${img('map', 600)}${img('icon', 16)}</p>`)])
    const { document } = await read('/linked', '&images=none')
    expect(
      [...document.querySelectorAll('main a')].map((a) => [a.textContent.trim(), a.getAttribute('href')]),
    ).toEqual([
      ['[map]', '/read?url=http://a.test/on&images=none'],
      ['[show image]', '/read?url=http://a.test/map&images=none'],
      ['[icon]', '/read?url=http://a.test/on&images=none'],
    ])
  })

  test('says what its players play', async () => {
    const players = `<audio src="/Le%20port.mp3"></audio><audio src="/live?id=1" title="Radio"></audio>
      <video><source src="/boats.webm"></video><iframe src="https://www.youtube.com/embed/abc"></iframe>`
    reading.origin.routes['/players'] = article('Players', 4, players)
    const { text } = await read('/players', '&view=all', speaking('fr'))
    expect(text.match(/▶.*?<\/a>/g).map((link) => link.replace(/<[^>]*>/g, '').replace(/\s/g, ' '))).toEqual([
      '▶ Audio : Le port.mp3',
      '▶ Audio : Radio',
      '▶ Vidéo : boats.webm',
      '▶ Vidéo : youtube.com',
    ])
    await publish('/old', [block('main', '', '<p><a href="http://cdn.test/ep1.mp3">▶ cdn.test</a></p>')])
    expect((await read('/old')).main).toContain('▶ Audio: ep1.mp3')
  })

  test('of 50 sections names each in its outline', async () => {
    const children = Array.from({ length: 50 }, (_, index) =>
      block('main', `Section ${index}`, `<p>${index}</p>`),
    )
    await publish('/manual', [{ role: 'main', label: 'Manual', children }])
    const { document } = await get((await read('/manual')).link('Outline'))
    expect([...document.querySelectorAll('main a bdi')].map((name) => name.textContent)).toEqual(
      children.map(({ label }) => label),
    )
  })
})
