import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { photograph } from '../engine/image/sample-images.ts'
import { launchBrowser, noBrowser, phonePage, sidewaysScroll } from '../support/browser.ts'
import { type NodeProcess, spawnNode } from '../support/command.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'
import { lines, makePdf, PICTURE } from '../support/pdf.ts'
import { makeSigner, STORY, startForger, startLiar } from './false-peers.ts'

const serialPage = (page) =>
  STORY.replace('<p>Part 0.', `<p>Chapter ${page} begins.</p>$&`).replace(
    '</article>',
    page < 3 ? `$&<a rel="next" href="/serial/${page + 1}">Next page</a>` : '$&',
  )

describe.skipIf(noBrowser)('in Chromium', () => {
  let browser: Browser
  let origin: TestOrigin
  let story: string
  let node: NodeProcess

  const NAMED = ['--no-prefetch', '--portal-host', 'node.test']
  const named = (host) => origin.url('').replace('127.0.0.1', host)

  beforeAll(async () => {
    origin = await startOrigin({
      '/story': STORY,
      '/pictured': STORY.replace(
        '<p>Part 1.',
        '<img src="/boats.jpg" alt="Boats" width="800" height="600">$&',
      ),
      '/lasting': (_request, response) =>
        response.writeHead(200, { 'content-type': 'text/html', 'cache-control': 'max-age=3600' }).end(STORY),
      ...Object.fromEntries([1, 2, 3].map((page) => [`/serial/${page}`, serialPage(page)])),
      '/boats.jpg': await photograph().jpeg().toBuffer(),
    })
    story = origin.url('/story')
    ;[browser, node] = await Promise.all([
      launchBrowser(),
      spawnNode([...NAMED, '--allow-origin', named('app.test')]),
    ])
  })

  afterAll(async () => {
    await Promise.all([browser.close(), node.stop(), origin.stop()])
  })

  /** A made-up name makes loopback an origin like any on plain HTTP. */
  const insecure = (url) => url.replace('127.0.0.1', 'node.test')

  async function newTab() {
    const tab = await phonePage(browser, { javaScriptEnabled: true })
    onTestFinished(() => tab.context().close())
    // A browser of 2020 has none of these.
    await tab.addInitScript(
      'delete URL.canParse; delete Object.hasOwn; delete AbortSignal.any; delete AbortSignal.timeout',
    )
    return tab
  }

  async function openReader(host, { peers, trust, url }) {
    const tab = await newTab()
    await tab.goto(`${host}/reader/#${new URLSearchParams({ peers, trust, url })}`)
    await tab.getByRole('button', { name: 'Use these' }).click()
    return tab
  }

  const button = (tab, name) => tab.getByRole('button', { name })

  test('without WebCrypto, a story is read whole while one node dies mid-read and another alters blocks', async () => {
    const join = [...NAMED, '--bootstrap', node.address]
    const [doomed, behindLiar] = await Promise.all([spawnNode(join), spawnNode(join)])
    const liar = await startLiar(behindLiar.url, (answer) => ({
      ...answer,
      html: answer.html?.replace('boats', 'LIARS'),
    }))
    onTestFinished(
      async () => void (await Promise.all([doomed.stop('SIGKILL'), behindLiar.stop(), liar.stop()])),
    )
    for (const { url } of [node, doomed, behindLiar]) {
      await expect.poll(async () => (await (await fetch(`${url}/api/status`)).json()).peers).toBe(2)
    }
    // The doomed node may be the story's home, and it must not die with the only copy.
    const { blocks } = await (await fetch(`${doomed.url}/api/page?url=${story}`)).json()
    for (const { id } of blocks) expect((await fetch(`${node.url}/api/blocks/${id}`)).status).toBe(200)

    const tab = await openReader(insecure(node.url), {
      peers: [doomed.url, liar.url(''), node.url].map(insecure).join(),
      trust: [node, doomed, behindLiar].map(({ peerId }) => peerId).join(),
      url: story,
    })
    await tab.getByText('Part 0.').waitFor()
    expect(await tab.evaluate('[isSecureContext, typeof crypto.subtle]')).toEqual([false, 'undefined'])

    doomed.child.kill('SIGSTOP')
    const asking = tab.waitForRequest(/\/api\/blocks\//)
    await button(tab, 'Continue (2 of').click()
    await asking
    await doomed.stop('SIGKILL')
    const mainBlocks = blocks.filter(({ role }) => role === 'main').length
    for (let next = 3; next <= mainBlocks; next++) await button(tab, `Continue (${next} of`).click()
    await tab.getByText('the last of the boats').waitFor()

    const text = await tab.locator('article').innerText()
    expect(text.match(/Part \d+\./g)).toEqual(Array.from({ length: 60 }, (_, index) => `Part ${index}.`))
    expect(text).not.toContain('LIARS')
    expect(liar.requests.some(({ url }) => url.startsWith('/api/blocks/'))).toBe(true)
    expect(await sidewaysScroll(tab)).toBe(0)
  })

  test('a page of another origin imports the client from a node, and reads only if it is allowed', async () => {
    const tab = await newTab()
    await tab.goto(`${named('app.test')}/story`)
    const options = JSON.stringify({ peers: [insecure(node.url)], trust: 'any' })
    const reading = `import('${insecure(node.url)}/client.js').then((w2m) => w2m.createClient(${options}).page('${story}'))`
    expect(await tab.evaluate(reading)).toMatchObject({ title: 'The harbour' })
    await tab.goto(`${named('stranger.test')}/story`)
    await expect(tab.evaluate(reading)).rejects.toThrow('no answer')
  })

  test('a saved page opens with no connection and no node', async () => {
    const own = await spawnNode(['--no-prefetch'])
    const tab = await openReader(own.url, { peers: own.url, trust: own.peerId, url: story })
    await button(tab, 'Save for reading offline').click()
    await tab.getByText('Saved on this device.', { exact: true }).waitFor()
    await tab.evaluate('navigator.serviceWorker.ready.then(() => {})')
    await own.stop('SIGKILL')

    await (await tab.context().newCDPSession(tab)).send('Network.clearBrowserCache')
    const later = await tab.context().newPage()
    await later.goto(`${own.url}/reader/`)
    await later.getByRole('link', { name: 'The harbour' }).click()
    await later.getByText('the last of the boats').waitFor()
    await later.locator('summary').first().click()
    await later.getByRole('link', { name: 'About us' }).waitFor()

    await later.getByRole('link', { name: 'Get the current page' }).click()
    await later.getByText('this is your saved copy').waitFor()
    await later.getByRole('link', { name: 'w2m reader' }).click()
    await button(later, 'Remove').click()
    await later.getByRole('link', { name: 'The harbour' }).waitFor({ state: 'detached' })
    await later.reload()
    await later.getByText('None yet.').waitFor()
  })

  test.each(['the same', 'a newer'])(
    'a saved page opens when the browser still has %s list of blocks, but no block',
    async (version) => {
      const tab = await openReader(node.url, { peers: node.url, trust: 'any', url: origin.url('/lasting') })
      await button(tab, 'Save for reading offline').click()
      await tab.getByText('Saved on this device.').waitFor()
      if (version === 'a newer') {
        await tab.evaluate(`new Promise((resolve) => {
          indexedDB.open('w2m-reader').onsuccess = ({ target }) => {
            const transaction = target.result.transaction(['pages', 'bodies'], 'readwrite')
            for (const name of ['pages', 'bodies']) {
              transaction.objectStore(name).openCursor().onsuccess = ({ target: { result: cursor } }) => {
                const { value } = cursor
                if (name === 'bodies') return cursor.update(new Map([...value].map(([id, html]) => ['old' + id, html])))
                for (const block of value.page.blocks) block.id = 'old' + block.id
                cursor.update({ ...value, page: { ...value.page, snapshot: 'old' } })
              }
            }
            transaction.oncomplete = resolve
          }
        })`)
      }
      await tab.evaluate('navigator.serviceWorker.ready.then(() => {})')
      await tab.addInitScript(`{
        const real = fetch
        fetch = (url, options) => url.includes('/api/blocks/') ? Promise.reject(new TypeError('Failed to fetch')) : real(url, options)
      }`)
      await tab.reload()
      await tab.getByText('Part 0.').waitFor()
      if (version === 'the same') await button(tab, 'Continue (2 of').click()
      else await tab.getByText('this is your saved copy').waitFor()
      await expect.poll(() => tab.locator('article > div:not(:empty)').count()).toBeGreaterThan(1)
    },
  )

  test('all pages of an article are saved as one, read with no node, and removed as one', async () => {
    const own = await spawnNode(['--no-prefetch'])
    const tab = await openReader(node.url, { peers: own.url, trust: 'any', url: origin.url('/serial/1') })
    await button(tab, 'Save for reading offline').click()
    await tab.getByText('That is 3 pages.').waitFor()
    await own.stop('SIGKILL')
    await (await tab.context().newCDPSession(tab)).send('Network.clearBrowserCache')

    await tab.getByRole('link', { name: 'w2m reader' }).click()
    await tab.getByRole('link', { name: 'The harbour' }).click()
    for (const page of [2, 3]) {
      await tab.locator('a.wide', { hasText: 'Next page' }).click()
      await tab.getByText(`Chapter ${page} begins.`).waitFor()
    }
    await tab.getByRole('link', { name: 'w2m reader' }).click()
    await button(tab, 'Remove').click()
    await tab.getByRole('link', { name: 'The harbour' }).waitFor({ state: 'detached' })
    await tab.goto(`${node.url}/reader/#saved=${encodeURIComponent(origin.url('/serial/3'))}`)
    await tab.getByText('The page cannot be shown').waitFor()
  })

  test('it speaks the language of the browser, also with no node, and loads no other', async () => {
    const own = await spawnNode(['--no-prefetch'])
    const tab = await phonePage(browser, { javaScriptEnabled: true, locale: 'ar-EG' })
    onTestFinished(() => tab.context().close())
    const asked = new Set()
    tab.on('request', (request) => asked.add(/words\/(\w+)/.exec(request.url())?.[1]))
    await tab.goto(`${own.url}/reader/#${new URLSearchParams({ peers: own.url, trust: 'any', url: story })}`)
    await button(tab, 'استخدم هذه').click()
    await tab.locator('summary', { hasText: 'القائمة' }).waitFor()
    expect(await tab.evaluate('[document.dir, document.querySelector("article").dir]')).toEqual([
      'rtl',
      'ltr',
    ])
    expect(await sidewaysScroll(tab)).toBe(0)
    await tab.evaluate('navigator.serviceWorker.ready.then(() => {})')
    await own.stop('SIGKILL')

    await (await tab.context().newCDPSession(tab)).send('Network.clearBrowserCache')
    await tab.reload()
    await tab.getByText('لا يستجيب أي نظير').waitFor()
    expect(await tab.locator('main').innerText()).not.toMatch(/[a-z]/i)
    expect([...asked].filter(Boolean)).toEqual(['ar'])
  })

  test('Back and a reload return to the place', async () => {
    const tab = await openReader(node.url, { peers: node.url, trust: 'any', url: story })
    await button(tab, 'Continue (2 of').click()
    await button(tab, 'Continue (3 of').scrollIntoViewIfNeeded()
    const place = await tab.evaluate('scrollY')
    expect(place).toBeGreaterThan(1000)
    await tab.evaluate('document.querySelector("nav a").click()')
    await tab.getByText('Saved pages').waitFor()
    for (const come of [() => tab.goBack(), () => tab.reload()]) {
      await come()
      await button(tab, 'Continue (3 of').waitFor()
      await expect.poll(() => tab.evaluate('scrollY')).toBe(place)
    }
  })

  test('on plain HTTP a page is saved too, and the reader says what needs HTTPS', async () => {
    const host = insecure(node.url)
    const tab = await openReader(host, { peers: host, trust: 'any', url: story })
    await button(tab, 'Save for reading offline').click()
    await tab.getByText(/Saved on this device.*needs HTTPS/).waitFor()
    await tab.getByRole('link', { name: 'w2m reader' }).click()
    await tab.getByRole('link', { name: 'The harbour' }).waitFor()
    await tab.getByText('needs HTTPS').waitFor()
  })

  test('saving waits out a rate limit', async () => {
    const limited = await spawnNode(['--no-prefetch', '--client-rate', '1'])
    onTestFinished(async () => void (await limited.stop()))
    const tab = await openReader(node.url, { peers: limited.url, trust: 'any', url: story })
    await button(tab, 'Save for reading offline').click()
    await tab.getByText('Saved on this device.').waitFor()
  })

  test('a link to an anchor loads the block that holds it, and an image waits for a tap', async () => {
    const tab = await openReader(node.url, { peers: node.url, trust: 'any', url: story })
    await tab.getByRole('link', { name: 'skip to the end' }).click()
    await expect
      .poll(() => tab.evaluate('document.getElementById("page-end")?.getBoundingClientRect().top ?? 9999'))
      .toBeLessThan(568)

    await tab.getByRole('link', { name: 'w2m reader' }).click()
    await tab.getByLabel('Address of a page').fill(origin.url('/pictured'))
    await button(tab, 'Read').click()
    await button(tab, 'Image: Boats').waitFor()
    expect(origin.count('/boats.jpg')).toBe(0)
    await button(tab, 'Image: Boats').click()
    await expect.poll(() => tab.evaluate('document.images[0]?.naturalWidth')).toBe(360)
  })

  test('a PDF offers its original, and says what is missing from its text', async () => {
    const text = lines(50, 200, Array(12).fill('The ferry left at dawn, and the river was high.'))
    const body = makePdf([text, PICTURE, PICTURE])
    origin.routes['/report.pdf'] = { body, headers: { 'content-type': 'application/pdf' } }
    const tab = await openReader(node.url, { peers: node.url, trust: 'any', url: origin.url('/report.pdf') })
    await tab.getByText('Much of this PDF is a scan').waitFor()
    const href = await tab.getByRole('link', { name: /Download the PDF \([1-9]/ }).getAttribute('href')
    expect(Buffer.from(await (await fetch(href)).arrayBuffer())).toEqual(body)
  })

  test('a bare address of a site without https is one tap from its page', async () => {
    const tab = await openReader(node.url, { peers: node.url, trust: 'any', url: story })
    await tab.getByRole('link', { name: 'w2m reader' }).click()
    await tab.getByLabel('Address of a page').fill(story.replace('http://', ''))
    await button(tab, 'Read').click()
    await tab.getByRole('link', { name: 'Try the site over plain http' }).click()
    expect(await tab.locator('article').innerText()).toContain('Part 0.')
  })

  test('a block with a true digest and a trusted signature still cannot run, load or restyle anything', async () => {
    const signer = await makeSigner()
    const trap = origin.url('/trap')
    const forger = await startForger(signer, story, [
      `<p onclick="x()" style="position:fixed" class="note">Plain words</p><script>x()</script><img src="${trap}" onerror="x()">
      <a href="javascript:x()">link</a><iframe src="${trap}"></iframe><svg onload="x()"></svg><style>*{display:none}</style>
      <meta http-equiv="refresh" content="0;url=${trap}"><base href="${trap}"><math><mtext><a href="javascript:x()">m</a></mtext></math>
      <form action="${trap}"><input type="password" name="p"><button>Send</button></form><div id="indexedDB"></div>`,
    ])
    onTestFinished(() => forger.stop())
    const tab = await openReader(node.url, { peers: forger.url(''), trust: signer.peerId, url: story })
    await tab.getByText('Plain words').waitFor()
    const tags = (await tab.locator('article').innerHTML()).match(/<[^>]*>/g)?.join('')
    expect(tags).not.toMatch(
      /<(?:script|img|iframe|svg|style|meta|base|form|input)|\son\w+=|style=|javascript:|"note"|id="indexedDB"/,
    )
    expect(origin.count('/trap')).toBe(0)
  })

  test('a link cannot change whom the reader believes without a tap', async () => {
    const stranger = (await makeSigner()).peerId
    const tab = await openReader(node.url, { peers: node.url, trust: stranger, url: story })
    await tab.getByText('signer is not trusted').waitFor()
    expect(await tab.locator('main').innerText()).not.toContain(node.peerId)
    await tab.getByText('Technical details').click()
    await tab.getByText('who is not among the trusted').waitFor()
    await tab.goto(`${node.url}/reader/#${new URLSearchParams({ trust: 'any', url: story })}`)
    await tab.getByText('A link filled these in').waitFor()
    expect(await tab.evaluate('JSON.parse(localStorage["w2m-reader"]).trust')).toEqual([stranger])
  })

  describe('stored data', () => {
    /** Writes storage as the given release of the reader would have. */
    async function tabWithStorage(settingsVersion, databaseVersion) {
      const tab = await newTab()
      await tab.goto(`${node.url}/healthz`)
      const url = 'https://example.com/'
      const blocks = [{ id: 'a.1', role: 'main', label: 'Text', bytes: 1 }]
      const facts = {
        title: 'Kept',
        language: 'en',
        direction: 'ltr',
        fetchedAt: '2026-01-01T00:00:00Z',
        signer: 's',
      }
      const saved = {
        url,
        savedAt: 1,
        page: { url, snapshot: 'a', ...facts, stale: false, blocks, peer: node.url },
      }
      await tab.evaluate(`new Promise((resolve) => {
        localStorage['w2m-reader'] = '${JSON.stringify({ version: settingsVersion, peers: [node.url], trust: ['any'] })}'
        const opening = indexedDB.open('w2m-reader', ${databaseVersion})
        opening.onupgradeneeded = () => {
          opening.result.createObjectStore('pages').put(${JSON.stringify(saved)}, '${url}')
          opening.result.createObjectStore('bodies').put(new Map([['a.1', '<p>Old words</p>']]), '${url}')
        }
        opening.onsuccess = () => resolve(opening.result.close())
      })`)
      await tab.goto(`${node.url}/reader/`)
      return tab
    }

    test('of version 1 opens', async () => {
      const tab = await tabWithStorage(1, 1)
      await tab.getByRole('link', { name: 'Kept' }).click()
      await tab.getByText('Old words').waitFor()
    })

    test.each([
      [2, 1],
      [1, 2],
    ])('of a later version (settings %i, pages %i) is refused untouched', async (settings, pages) => {
      const tab = await tabWithStorage(settings, pages)
      await tab.getByText('A newer version of this reader').waitFor()
      expect(await tab.evaluate('JSON.parse(localStorage["w2m-reader"]).version')).toBe(settings)
      expect(await tab.evaluate('indexedDB.databases()')).toEqual([{ name: 'w2m-reader', version: pages }])
    })
  })
})
