import { describe, expect, test } from 'vitest'
import { article, block, useReading } from './reading.ts'

const reading = useReading({ size: 2 })
const { get, read, publish } = reading

const STORY = [
  block('navigation', 'Sections', '<p>menu text</p>'),
  {
    role: 'main',
    label: 'Story',
    children: [block('main', 'One', '<p>first text</p>'), block('main', 'Two', '<p>second text</p>')],
  },
  block('comments', 'Comments (2)', '<p>comment text</p>'),
]

describe('the first screen', () => {
  test('has the main content, the byline, labelled links, the original, its age, and the saving and the signer behind a link', async () => {
    await publish('/story', STORY, { author: 'A. <Writer>', date: '2024-03-05T10:00:00Z' })
    const { main, link, text, headers } = await read('/story', '', {}, 1)
    expect(main).toBe('The titleA. <Writer> · 2024-03-05first text')
    expect((await get(link('Comments (2)'))).main).toContain('comment text')
    expect((await get(link('Sections'))).main).toContain('menu text')
    expect(link('Original')).toBe(reading.origin.url('/story'))
    expect(text).toContain('Saved just now')
    expect(text).not.toContain(reading.network.nodes[0].peerId)
    const about = await get(link('About this copy'), {}, 1)
    expect(about.main).toMatch(/The original is 50 kB: 9\d% saved/)
    expect(about.main).toContain(`Signed by peer ${reading.network.nodes[0].peerId}`)
    expect((await get(about.link('Back'))).main).toContain('first text')
    expect(headers).toMatchObject({ 'x-content-type-options': 'nosniff', 'referrer-policy': 'no-referrer' })
    expect(headers['content-security-policy']).toContain("default-src 'none'")
  })

  test('leads by next links through every block, main first, and back by previous', async () => {
    await publish('/walk', STORY)
    const seen = [await read('/walk')]
    while (seen.length < 4) {
      seen.push(await get(seen.at(-1)!.document.querySelector('a[rel=next]')!.getAttribute('href')!))
    }
    expect(seen[3].document.querySelector('a[rel=next]')).toBeNull()
    expect(seen.map(({ main }) => main.match(/(first|second|menu|comment) text/)![1])).toEqual([
      'first',
      'second',
      'menu',
      'comment',
    ])
    expect((await get(seen[2].link('Previous'))).main).toContain('second text')
    expect((await get((await get(seen[0].link('Outline'))).link('Two'))).main).toContain('second text')
  })

  test('keeps the direction and language of the page', async () => {
    await publish('/rtl', [block('main', '', '<p>مرحبا</p>')], { language: 'ar', direction: 'rtl' })
    const { document } = await read('/rtl')
    expect([document.documentElement.lang, document.querySelector('main')!.getAttribute('dir')]).toEqual([
      'ar',
      'rtl',
    ])
  })

  test('comes from the cache the second time', async () => {
    reading.origin.routes['/twice'] = article('Twice')
    expect((await read('/twice')).headers['cache-status']).toBe('w2m; fwd=uri-miss; detail=origin')
    expect((await read('/twice')).headers['cache-status']).toBe('w2m; hit; detail=rendered')
  })

  test("passes a peer's block, title and labels through the allow-list", async () => {
    const attack =
      '<script>alert(1)</script><img src="x" onerror="alert(1)"><a href="javascript:alert(1)">x</a>'
    await publish('/hostile', [block('main', '', attack), block('aside', '<script>', attack)], {
      title: attack,
      author: attack,
    })
    for (const more of ['', '&view=all']) {
      const { document } = await read('/hostile', more)
      expect(document.querySelectorAll('script, [onerror], [href^=javascript]')).toHaveLength(0)
    }
  })
})

describe('the address box', () => {
  test('takes host:port as typed, and falls back to http where https is not there', async () => {
    reading.origin.routes['/typed'] = article('Typed')
    const typed = new URLSearchParams({ url: ` 127.0.0.1：${reading.origin.port}／typed `, images: '' })
    expect((await get(`/read?${typed}`)).main).toContain('Paragraph 0 of Typed')
  })

  test('passes a fragment on to the browser', async () => {
    const { status, headers } = await read('/typed#a b')
    expect([status, headers.location]).toEqual([
      303,
      `/read?url=${reading.origin.url('/typed')}&at=a%2520b#a%20b`,
    ])
  })

  test('keeps what was typed when that is no address', async () => {
    const { status, document, main } = await get('/read?url=%22two+words%3C')
    expect([status, document.querySelector('input')!.value]).toEqual([400, '"two words<'])
    expect(main).toContain('is not a web address')
  })
})

describe('links', () => {
  test('are relative to where a redirect ended', async () => {
    reading.origin.routes['/old'] = { status: 301, headers: { location: '/a/b/new' } }
    reading.origin.routes['/a/b/new'] = article(
      'Moved',
      4,
      '<p>And see <a href="next.html?a=1&b=%23+">the sequel</a>.</p>',
    )
    const href = (await read('/old')).link('the sequel')
    expect(new URL(href, 'http://gateway').searchParams.get('url')).toBe(
      reading.origin.url('/a/b/next.html?a=1&b=%23+'),
    )
  })

  test('to an anchor land on the block that holds it, in this page or another', async () => {
    const url = reading.origin.url('/notes')
    const filler = Array.from({ length: 40 }, () => block('main', '', '<p>filler</p>'))
    const links = `<a href="${url}#%E6%B3%A8">far</a><a href="${url}#near">near</a><a href="${url}#gone">gone</a><a id="near"></a>`
    await publish('/notes', [
      block('main', '', `<p>${links}</p>`),
      ...filler,
      block('footer', '', '<p><a id="注"></a>the note</p>'),
    ])
    await publish('/citing', [block('main', '', `<p>${links}</p>`)])
    for (const path of ['/notes', '/citing']) {
      const { link } = await read(path)
      expect(link('far')).toMatch(/#%E6%B3%A8$/)
      expect((await get(link('far'))).main).toContain('the note')
      expect((await get(link('gone'))).main).toContain('near')
    }
    expect((await read('/notes')).link('near')).toBe('#near')
    expect((await read('/notes', '&view=all')).link('far')).toBe('#%E6%B3%A8')
  })

  test('lead to the next page of an article from the end of its text, and no sooner', async () => {
    const page = (number: number, more = '') => article(`Part ${number}`, 40, more)
    reading.origin.routes['/paged'] = page(1, '<p><a rel="next" href="/paged?page=2">2</a></p>')
    reading.origin.routes['/paged?page=2'] = page(2)
    let screen = await read('/paged')
    expect(screen.link('Next page')).toBeUndefined()
    while (screen.link('Read on')) screen = await get(screen.link('Read on'))
    expect((await get(screen.link('Next page'))).main).toContain('Paragraph 0 of Part 2')
  })

  test('in a viewed block are prefetched', async () => {
    const node = await reading.network.add({ prefetch: 'links' })
    reading.origin.routes['/lead'] = article(
      'Lead',
      4,
      '<p>Read <a href="/aftermath">what came after the flood</a>.</p>',
    )
    reading.origin.routes['/aftermath'] = article('Follow')
    await read('/lead', '', {}, reading.network.nodes.indexOf(node))
    await expect.poll(() => reading.origin.count('/aftermath')).toBe(1)
  })
})

describe('the whole page', () => {
  test.each([3, 100])('of %i blocks has them all, main first', async (count) => {
    const blocks = Array.from({ length: count - 1 }, (_, index) => block('main', '', `<p>[${index}]</p>`))
    await publish(`/whole${count}`, [block('aside', 'Beside', `<p>[${count - 1}]</p>`), ...blocks])
    for (const encoding of ['br', 'gzip', 'identity']) {
      const { main, headers } = await read(`/whole${count}`, '&view=all', { 'accept-encoding': encoding }, 1)
      expect(main.match(/\d+/g)!.map(Number)).toEqual([...Array(count).keys()])
      expect(headers['transfer-encoding']).toBe(count === 100 ? 'chunked' : undefined)
    }
  })
})

describe('a page in time', () => {
  test('that has changed is shown from its start, with a notice', async () => {
    reading.origin.routes['/changed'] = article('New')
    const { main, text, headers } = await read('/changed', `&blockid=${'a'.repeat(32)}.2`)
    expect(text).toContain('The page has changed')
    expect(main).toContain('Paragraph 0 of New')
    expect(headers['cache-control']).toBe('no-store')
  })

  test('whose origin is down is shown with its age', async () => {
    reading.origin.routes['/down'] = { body: article('Down'), headers: { 'cache-control': 'max-age=1' } }
    await read('/down')
    reading.origin.routes['/down'] = { status: 500 }
    await expect
      .poll(async () => (await read('/down')).text)
      .toMatch(/This copy was saved \d+ seconds? ago.*Paragraph 0 of Down/)
    expect((await read('/down')).headers['cache-status']).toContain('fwd=stale')
  })

  test('is fetched by the gateway itself if the reader asks, and then replaces what it had', async () => {
    await publish('/doubted', [block('main', '', '<p>what the signer said</p>')])
    reading.origin.routes['/doubted'] = article('Truth')
    const doubted = await read('/doubted', '', {}, 1)
    expect(doubted.main).toContain('what the signer said')
    const direct = await get((await get(doubted.link('About'), {}, 1)).link('fetch it now'), {}, 1)
    expect(direct.main).toContain('Paragraph 0 of Truth')
    expect((await get(direct.link('About'), {}, 1)).main).toContain('Signed by this node')
    expect((await read('/doubted', '', {}, 1)).main).toContain('Truth')
  })

  test('that is unshared stays out of every cache of responses, and can still be read on', async () => {
    reading.origin.routes['/private'] = {
      body: article('Private', 60),
      headers: { 'cache-control': 'private' },
    }
    const first = await read('/private')
    const page = await get(reading.pathOf('/private', '/api/page'))
    const row = await get(`/api/blocks/${JSON.parse(page.text).blocks[1].id}`)
    for (const { status, headers } of [
      first,
      await read('/private'),
      await get(first.link('Read on')),
      page,
      row,
    ]) {
      expect([status, headers['cache-control']]).toEqual([200, 'no-store'])
      expect(headers['cache-status'] ?? '').not.toContain('rendered')
    }
  })
})

describe('what cannot be shown', () => {
  test('a no-transform page is offered as its original first', async () => {
    reading.origin.routes['/as-is'] = { body: article('As is'), headers: { 'cache-control': 'no-transform' } }
    const { main, link } = await read('/as-is')
    expect(main).not.toContain('Paragraph')
    expect(link('Open the original')).toBe(reading.origin.url('/as-is'))
    expect((await get(link('all the same'))).main).toContain('Paragraph 0')
  })

  test.each([
    [404, 'no such page', { status: 404 }],
    [
      502,
      'proof that you are a person',
      {
        status: 403,
        body: '<title>Just a moment...</title><p>Checking your browser. Verify you are human.</p>',
      },
    ],
    [
      502,
      'empty without scripts',
      '<title>App</title><noscript>Please enable JavaScript.</noscript><div id="app"></div><script src="/app.js"></script>',
    ],
    [503, 'pause of 30 s', { status: 429, headers: { 'retry-after': '30' } }],
  ])('%i: "%s" is explained, with a link to the original', async (status, cause, route) => {
    const path = `/${cause.replaceAll(' ', '-')}`
    reading.origin.routes[path] = route
    const answer = await read(path)
    expect(answer.main).toContain(cause)
    expect([answer.status, answer.link('Open the original')]).toEqual([status, reading.origin.url(path)])
  })

  test('a block that the page does not have, a wrong ID and a wrong path are told apart', async () => {
    const snapshot = await publish('/few', STORY)
    const answers = [
      await read('/few', `&blockid=${snapshot}.9`),
      await read('/few', '&blockid=x'),
      await get('/constructor'),
    ]
    expect(answers.map(({ status }) => status)).toEqual([404, 400, 404])
  })
})
