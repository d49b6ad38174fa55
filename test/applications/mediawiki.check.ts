import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { launchBrowser } from '../support/browser.ts'
import { startFront } from './front.ts'
import { ADMIN, startMediaWiki } from './install.ts'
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

let wiki: Awaited<ReturnType<typeof startMediaWiki>>, front: Awaited<ReturnType<typeof startFront>>
let browser: Browser

beforeAll(async () => {
  wiki = await startMediaWiki('Harbour Wiki')
  await wiki.write(
    'Ferry',
    `${longText((text) => `== ${text} ==`)}\n== See also ==\n* [[Tides]]\n* [[Main Page]]`,
  )
  await wiki.write('Tides', 'Twice a day, at [[Ferry#Pier 7|the seventh pier]].')
  ;[front, browser] = await Promise.all([startFront(wiki.origin), launchBrowser()])
})

afterAll(() => Promise.all([browser?.close(), front?.stop(), wiki?.stop()]))

describe('a visitor of MediaWiki', () => {
  test('sees one name and one menu on every page', async () => {
    const page = await arrive(browser, front.plain)
    const titles = [
      'Main_Page',
      'Ferry',
      'Tides&action=history',
      'Special:RecentChanges',
      'Special:UserLogin',
      'Nothing',
    ]
    expect(
      await headersAt(
        page,
        titles.map((title) => `/index.php?title=${title}`),
      ),
    ).toEqual(['Harbour Wiki | Main page | Recent changes | Random page'])
  })

  test('follows a link to a section, and reads on to "See also"', async () => {
    const page = await arrive(browser, `${front.secure}/index.php/Tides`)
    await follow(page, 'the seventh pier')
    expect(await targetHeading(page)).toContain('Pier 7')
    expect(await shownToEnd(page)).toMatch(/See also.*\s+Tides\s+Main Page/)
  })

  test('searches', async () => {
    const page = await arrive(browser, front.plain)
    await page.fill('[name=search]', 'twice')
    await press(page, 'Search')
    expect(await shown(page)).toMatch(/Tides\s+Twice a day/)
  })

  test('edits, previews and saves, and the other node shows the change and its history', async () => {
    await wiki.write('Quay', 'Built of wood.')
    const reader = await arrive(browser, `${front.secure}/index.php/Quay`)
    const page = await arrive(browser, `${front.plain}/index.php/Quay`)
    const text = ' An indented line\n\nBuilt of stone & “granite”, 石头.'
    await follow(page, 'Edit')
    await page.fill('[name=wpTextbox1]', text)
    await page.fill('[name=wpSummary]', 'It was rebuilt')
    await press(page, 'Show preview')
    expect(await shown(page)).toContain('this is only a preview')
    expect(await wiki.read('Quay')).toBe('Built of wood.')
    await press(page, 'Save changes')
    expect(await wiki.read('Quay')).toBe(text)
    expect(await shown(page)).toContain('Built of stone')

    await reader.reload()
    expect(await shown(reader)).toContain('Built of stone')
    await follow(reader, 'View history')
    expect(await shown(reader)).toMatch(/It was rebuilt.*Harbourmaster/s)
  })
})

describe('the administrator of MediaWiki', () => {
  let page: Page

  test('is told of a wrong password, and then logs in over TLS', async () => {
    page = await arrive(browser, front.secure)
    await follow(page, 'Log in')
    for (const password of ['a-wrong-guess', ADMIN.password]) {
      await page.fill('[name=wpName]', ADMIN.name)
      await page.fill('[name=wpPassword]', password)
      await press(page, 'Log in')
      expect((await shown(page)).includes('Incorrect username or password')).toBe(password !== ADMIN.password)
    }
    expect(await page.content()).toContain(ADMIN.name)
    expect(await (await arrive(browser, page.url())).content()).not.toContain(ADMIN.name)
  })

  test('saves one preference, and no other changes', async () => {
    const options = () =>
      wiki.ask(
        `MediaWiki\\MediaWikiServices::getInstance()->getUserOptionsLookup()->getOptions(User::newFromName('${ADMIN.name}'))`,
      )
    // The first saving turns defaults into stored values, so it is done without w2m.
    const direct = await arrive(browser, `${wiki.origin}/index.php/Special:UserLogin`)
    await direct.fill('[name=wpName]', ADMIN.name)
    await direct.fill('[name=wpPassword]', ADMIN.password)
    await Promise.all([direct.waitForNavigation(), direct.press('[name=wpPassword]', 'Enter')])
    await direct.goto('/index.php/Special:Preferences')
    await Promise.all([direct.waitForNavigation(), direct.press('[name=wpnickname]', 'Enter')])
    const before = await options()

    await follow(page, 'Preferences')
    await page.fill('[name=wpnickname]', 'Skipper')
    await press(page, 'Save')
    expect(await shown(page)).toContain('Your preferences have been saved')
    expect(await options()).toEqual({ ...before, nickname: 'Skipper' })
  })

  test('uploads a picture, which a visitor can see at its own size', async () => {
    const file = await photo('Fähre.jpg')
    await follow(page, 'Upload file')
    expect(await shown(page)).toMatch(/Use the form below to upload files.*Permitted file types/s)
    await page.setInputFiles('[name=wpUploadFile]', file)
    await press(page, 'Upload file')
    expect(
      await wiki.ask(
        `MediaWiki\\MediaWikiServices::getInstance()->getRepoGroup()->findFile('Fähre.jpg')->getSize()`,
      ),
    ).toBe(file.buffer.length)

    const visitor = await arrive(browser, `${front.plain}/index.php/File:Fähre.jpg`)
    expect(await widthBehind(visitor.locator('main a:has(img)'))).toBe(PHOTO_WIDTH)
  })

  test('logs out', async () => {
    await follow(page, 'Log out')
    await press(page, 'Submit')
    expect(await shown(page)).toContain('You are now logged out')
    await page.goto('/index.php/Special:Upload')
    expect(await shown(page)).toContain('Please log in to upload files')
  })
})

test('a site file drafted from MediaWiki shows an article, with its search and its tools', async () => {
  const { text, preview } = await draftFrom(wiki.origin)
  expect(text).toMatch(/name: Harbour Wiki\n.*name: Recent changes/s)
  const { shownBy, blocks } = await preview('/index.php/Ferry')
  expect(shownBy).toBe('rule')
  expect(blocks.content.text).toMatch(/Pier 1.*See also/)
  expect(blocks.content.text).not.toMatch(/Jump to|Retrieved from|Random page/)
  expect(blocks.search.html).toContain('name="search"')
  expect(blocks.tools.text).toMatch(/Log in.*Edit/)
})
