import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { launchBrowser } from '../support/browser.ts'
import { startFront } from './front.ts'
import { ADMIN, startDokuWiki } from './install.ts'
import {
  arrive,
  draftFrom,
  follow,
  headersAt,
  longText,
  PHOTO_WIDTH,
  photo,
  press,
  shown,
  shownToEnd,
  targetHeading,
  widthBehind,
} from './visit.ts'

let wiki: Awaited<ReturnType<typeof startDokuWiki>>, front: Awaited<ReturnType<typeof startFront>>
let browser: Browser

beforeAll(async () => {
  wiki = await startDokuWiki('Harbour Notes')
  const sections = longText((text) => `===== ${text} =====`)
  await wiki.write(
    'ferry',
    `====== Ferry ======\n${sections}\n===== See also =====\n  * [[start]]\n  * [[tides]]\n`,
  )
  await wiki.write('start', '====== Welcome ======\nWe meet at [[ferry#pier_7|the seventh pier]].')
  await wiki.index()
  ;[front, browser] = await Promise.all([startFront(wiki.origin), launchBrowser()])
})

afterAll(() => Promise.all([browser?.close(), front?.stop(), wiki?.stop()]))

describe('a visitor of DokuWiki', () => {
  test('sees one name and one menu on every page', async () => {
    const page = await arrive(browser, front.plain)
    const queries = ['id=start', 'id=ferry', 'id=ferry&do=revisions', 'do=recent', 'do=login', 'id=nothing']
    expect(
      await headersAt(
        page,
        queries.map((query) => `/doku.php?${query}`),
      ),
    ).toEqual(['Harbour Notes | Recent Changes | Media Manager | Sitemap'])
  })

  test('follows a link to a section, and reads on to "See also"', async () => {
    const page = await arrive(browser, front.secure)
    await follow(page, 'the seventh pier')
    expect(await page.title()).toBe('Ferry')
    expect(await targetHeading(page)).toBe('Pier 7')
    expect(await shownToEnd(page)).toMatch(/See also\s+start\s+tides/)
  })

  test('searches', async () => {
    const page = await arrive(browser, front.plain)
    await page.fill('[name=q]', 'ferry')
    await press(page, 'Search')
    expect(await shown(page)).toMatch(/Matching pagenames:\s+ferry/)
  })
})

describe('the administrator of DokuWiki', () => {
  let page: Page

  test('is told of a wrong password, and then logs in over TLS', async () => {
    page = await arrive(browser, front.secure)
    await follow(page, 'Log In')
    for (const password of ['a-wrong-guess', ADMIN.password]) {
      await page.fill('[name=u]', ADMIN.name)
      await page.fill('[name=p]', password)
      await press(page, 'Log In')
      expect((await shown(page)).includes('password was wrong')).toBe(password !== ADMIN.password)
    }
    expect(await page.textContent('main')).toContain(`Logged in as: ${ADMIN.name}`)
  })

  test('edits, previews and saves, and the other node shows the change and its history', async () => {
    const reader = await arrive(browser, front.plain)
    const text = '  An indented line\n\nWe meet at the stone quay & “the inn”, 码头.'
    await follow(page, 'Edit this page')
    await page.fill('[name=wikitext]', text)
    await page.fill('[name=summary]', 'A new place')
    await press(page, 'Preview')
    expect(await shown(page)).toContain('It is not saved yet')
    await press(page, 'Save')
    expect(String(wiki.stored('pages/start.txt'))).toBe(text)

    await reader.reload()
    expect(await shown(reader)).toContain('the stone quay')
    await follow(reader, 'Old revisions')
    expect(await shown(reader)).toMatch(/A new place.*Written/s)
  })

  test('saves one setting, and no other changes', async () => {
    const before = await wiki.settings()
    await follow(page, 'Admin')
    await follow(page, 'Configuration Settings')
    await page.fill('[name="config[tagline]"]', 'Notes from the quay')
    await press(page, 'Save')
    expect(await shown(page)).toContain('Settings updated successfully')
    expect(await wiki.settings()).toEqual({ ...before, tagline: 'Notes from the quay' })
  })

  test('uploads a picture, which a visitor can see at its own size', async () => {
    const file = await photo('quay.jpg')
    await follow(page, 'Media Manager')
    await follow(page, 'Upload')
    await page.setInputFiles('[name=upload]', file)
    await press(page, 'Upload')
    expect(wiki.stored('media/quay.jpg').equals(file.buffer)).toBe(true)

    await wiki.write('quay', '====== Quay ======\n{{quay.jpg?nolink|The quay}}')
    const visitor = await arrive(browser, `${front.plain}/doku.php?id=quay`)
    expect(await widthBehind(visitor.getByRole('link', { name: 'The quay', exact: true }))).toBe(PHOTO_WIDTH)
  })

  test('logs out', async () => {
    await follow(page, 'Log Out')
    await page.goto('/doku.php?do=edit')
    expect(await shown(page)).toContain('This page is read only')
  })
})

test('a site file drafted from DokuWiki shows a page, with its search and its tools', async () => {
  const { text, preview } = await draftFrom(wiki.origin)
  expect(text).toMatch(/name: Harbour Notes\n.*name: Recent Changes/s)
  const { shownBy, blocks } = await preview('/doku.php?id=ferry')
  expect(shownBy).toBe('rule')
  expect(blocks.content.text).toMatch(/Pier 1.*See also/)
  expect(blocks.search.html).toContain('name="q"')
  expect(blocks.tools.text).toMatch(/Log In.*Old revisions/)
})
