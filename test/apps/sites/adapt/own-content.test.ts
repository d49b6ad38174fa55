import { describe, expect, test } from 'vitest'
import { textOfHtml } from '../../../../src/apps/sites/adapt/page-text.ts'
import { adaptForSite } from '../../../../src/apps/sites/adapt/site-page.ts'
import { siteOf } from '../support.ts'

const site = siteOf()
const TEXT = ['north', 'south', 'east']
  .map(
    (bank) =>
      `<p>${`The ferry leaves the ${bank} bank at five, and crosses in seven minutes. `.repeat(5)}</p>`,
  )
  .join('')
const links = (...names) =>
  `<ul>${names.map((name) => `<li><a href="/${name}">${name}</a></li>`).join('')}</ul>`
const STORY = `<h1>Ferry</h1>${TEXT}<h2>See also</h2>${links('Tides', 'Piers')}`
const MENU = `<nav>${links('News', 'Sport', 'Town')}</nav>`

function adapt(html) {
  const { head, notes, regions } = adaptForSite({
    site,
    url: 'http://www.example.test/ferry',
    bytes: Buffer.from(html),
    usesRules: true,
  })
  const text = (isMain) =>
    regions.flatMap(({ role, html }) => ((role === 'main') === isMain ? textOfHtml(html) : [])).join(' ')
  return {
    title: head.title,
    name: notes.siteName,
    menu: notes.channels.map(({ name }) => name).join(' '),
    main: text(true),
    folded: text(false),
  }
}

describe('the content', () => {
  test.each([
    ['a main element', `${MENU}<main>${STORY}</main>`],
    ['a main role', `${MENU}<div role="main">${STORY}</div>`],
    ['a skip link', `<a href="#page-content">Skip</a>${MENU}<div id="page-content">${STORY}</div>`],
    ['nothing but a box', `${MENU}<div>${STORY}</div>`],
  ])('marked by %s keeps its list of links', (_, html) => {
    const { main, folded } = adapt(`${html}<footer>${links('Imprint', 'Jobs')}</footer>`)
    expect(main).toMatch(/seven minutes\. See also Tides Piers$/)
    expect(folded).toMatch(/News Sport Town.*Imprint/)
  })

  test('leaves side columns, skip links and what a class hides to be folded', () => {
    const frame = `<a class="skip-link" href="#menu">Jump to menu</a><aside>${links('Adverts', 'Offers')}</aside><div class="hidden">Help text</div>`
    const { main, folded } = adapt(
      `${MENU}<main>${STORY}${frame}<div class="hidden md:block">Wide note</div></main>`,
    )
    expect(main).toMatch(/Piers Wide note$/)
    expect(folded).toMatch(/Jump to menu.*Adverts.*Help text/)
  })

  test('starts with its text, not with a long list of links above it', () => {
    const languages = links(...[...'ABCDEFGHIJKLMN'].map((letter) => `Language${letter}`))
    const { main, folded } = adapt(`<main><h1>Ferry</h1>${languages}${TEXT}</main>`)
    expect(main).toMatch(/^The ferry leaves/)
    expect(folded).toContain('LanguageN')
  })

  test('gains the messages above it, but no request for consent', () => {
    const messages =
      '<div class="cookie-banner"><p class="message">We use cookies</p></div><div role="alert">Wrong password</div><p class="flash-success">Saved</p>'
    expect(adapt(`${MENU}${messages}<main>${STORY}</main>`).main).toMatch(/^Wrong password Saved The ferry/)
  })

  test('gives the title where the first heading is the site’s name', () => {
    const head = '<title>ferry [Harbour Notes]</title><link rel="search" title="Harbour Notes">'
    const page = `${head}<h1><a href="/wiki?id=start">Harbour Notes</a></h1><main>${STORY}</main>`
    expect(adapt(page)).toMatchObject({ title: 'Ferry', name: 'Harbour Notes' })
  })
})

test.each([
  ['<title>Ferry - Harbour</title><link rel="search" title="Harbour (en)">', 'Harbour'],
  [
    '<title>Harbour – News from the quay</title><link type="application/rss+xml" title="Harbour » Feed">',
    'Harbour',
  ],
  ['<title>Log in ‹ Harbour — Engine</title><a href="/">Back to Harbour</a>', 'Harbour'],
  ['<title>Ferry - Timetable</title>', undefined],
])('the site’s name in %s is %s', (html, name) => {
  expect(adapt(html + STORY).name).toBe(name)
})

describe('the menu', () => {
  const LONG = links('One', 'Two', 'Three', 'Four', 'Five', 'Six', 'Seven')

  test.each([
    [
      'links in the content',
      `<div>${links('News', 'Sport', 'Town')}</div><main>${TEXT}<div class="menu">${LONG}</div></main>`,
    ],
    ['the account’s menu', `<nav id="user-menu">${LONG}</nav>${MENU}<main>${STORY}</main>`],
    ['a later, longer nav', `${MENU}<nav>${LONG}</nav><main>${STORY}</main>`],
    [
      'an earlier nav, if it is named as the main one',
      `<nav>${LONG}</nav>${MENU.replace('<nav', '<nav aria-label="Main"')}${STORY}`,
    ],
  ])('is not displaced by %s', (_, html) => {
    expect(adapt(html).menu).toBe('News Sport Town')
  })

  test('is found on a page that is all main', () => {
    expect(adapt(`<main>${MENU}${STORY}</main>`).menu).toBe('News Sport Town')
  })
})
