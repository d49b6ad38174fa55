import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { launchBrowser } from '../support/browser.ts'
import { startFront } from './front.ts'
import { ADMIN, startWordPress } from './install.ts'
import {
  arrive,
  draftFrom,
  follow,
  headersAt,
  PHOTO_WIDTH,
  photo,
  press,
  shown,
  shownToEnd,
  tap,
  widthBehind,
} from './visit.ts'

const TITLES = [
  'Bridge reopens after the winter',
  'New timetable for the night ferry',
  'Market moves to the north quay',
]
const BLOCKLIST = 'cheap pills\ncasino'

let blog: Awaited<ReturnType<typeof startWordPress>>, front: Awaited<ReturnType<typeof startFront>>
let browser: Browser, story: string

const publish = (title: string, html: string) =>
  `wp_insert_post(['post_title' => '${title}', 'post_content' => '${html}', 'post_status' => 'publish', 'post_author' => 1])`

beforeAll(async () => {
  blog = await startWordPress('Harbour News')
  const text = '<p>The council said so on Monday, after a long debate in the town hall.</p>'.repeat(8)
  const entry = (title: string, path: string) =>
    `wp_update_nav_menu_item($menu, 0, ['menu-item-title' => '${title}', 'menu-item-url' => home_url('${path}'), 'menu-item-status' => 'publish'])`
  const [id] = await blog.ask(`[
    ${TITLES.map((title) => publish(title, text))}, $menu = wp_create_nav_menu('Main'),
    ${entry('Front', '/')}, ${entry('About', '/?page_id=2')}, set_theme_mod('nav_menu_locations', ['primary' => $menu]),
    update_option('disallowed_keys', '${BLOCKLIST}')]`)
  story = `/?p=${id}`
  ;[front, browser] = await Promise.all([startFront(blog.origin), launchBrowser()])
})

afterAll(() => Promise.all([browser?.close(), front?.stop(), blog?.stop()]))

describe('a visitor of WordPress', () => {
  test('sees one name and one menu on every page', async () => {
    const page = await arrive(browser, front.plain)
    const paths = ['/', story, '/?page_id=2', '/?cat=1', '/?s=ferry', '/?p=999']
    expect(await headersAt(page, paths)).toEqual(['Harbour News | Front | About'])
  })

  test('searches, and reads a story', async () => {
    const page = await arrive(browser, front.secure)
    await page.fill('[name=s]', 'timetable')
    await press(page, 'Search')
    expect(await shown(page)).toContain('We found 1 result')
    await follow(page, TITLES[1])
    expect(await page.innerText('h1')).toBe(TITLES[1])
    expect(await shown(page)).toContain('after a long debate')
  })

  test('writes a comment, and sees that it waits for the moderator', async () => {
    const page = await arrive(browser, front.plain + story)
    await shownToEnd(page)
    await page.fill('[name=comment]', 'At last! Schön.')
    await page.fill('[name=author]', 'A commuter')
    await page.fill('[name=email]', 'commuter@example.test')
    await press(page, 'Post Comment')
    expect(await shown(page)).toMatch(/awaiting moderation.*At last! Schön\./s)
    expect(await blog.ask(`get_comments(['status' => 'hold'])`)).toMatchObject([
      { comment_author: 'A commuter', comment_content: 'At last! Schön.' },
    ])
    expect(await shownToEnd(await arrive(browser, front.secure + story))).not.toContain('At last!')
  })
})

describe('the administrator of WordPress', () => {
  let page: Page

  test('is told of a wrong password, and then logs in over TLS', async () => {
    page = await arrive(browser, `${front.secure}/wp-admin/`)
    for (const password of ['a-wrong-guess', ADMIN.password]) {
      await page.fill('[name=log]', ADMIN.name)
      await page.fill('[name=pwd]', password)
      await press(page, 'Log In')
      expect((await shown(page)).includes('is incorrect')).toBe(password !== ADMIN.password)
    }
    expect(await page.innerText('h1')).toBe('Dashboard')
  })

  test('writes a draft', async () => {
    await page.fill('[name=post_title]', 'Storm warning')
    await page.fill('[name=content]', 'No ferry tonight.')
    await press(page, 'Save Draft')
    expect(await blog.ask(`get_posts(['post_status' => 'draft', 's' => 'Storm'])`)).toMatchObject([
      { post_title: 'Storm warning', post_content: expect.stringContaining('No ferry tonight.') },
    ])
  })

  test('approves the comment, which the other node then shows', async () => {
    await page.goto('/wp-admin/edit-comments.php?comment_status=moderated')
    await tap(page.getByRole('link', { name: /^Approve/ }).and(page.locator('[href*=approvecomment]')))
    expect(await blog.ask(`get_comments(['status' => 'hold'])`)).toEqual([])
    expect(await shownToEnd(await arrive(browser, front.plain + story))).toContain('At last!')
  })

  test('saves one of the Discussion settings, and the blocklist and all others stay', async () => {
    // A form turns "0" into "" and the reverse, and both mean "off".
    const options = () =>
      blog.ask(`array_map(fn($value) => $value ? str_replace("\\r", '', $value) : '', array_filter(
        wp_load_alloptions() + ['disallowed_keys' => get_option('disallowed_keys'), 'moderation_keys' => get_option('moderation_keys')],
        fn($name) => preg_match('/^[a-z_]*(comment|ping|_keys|avatar|moderation|require_name)/', $name), ARRAY_FILTER_USE_KEY))`)
    const before = await options()
    expect(before.disallowed_keys).toBe(BLOCKLIST)
    await page.goto('/wp-admin/options-discussion.php')
    await page.fill('[name=comment_max_links]', '5')
    await press(page, 'Save Changes')
    expect(await shown(page)).toContain('Settings saved')
    expect(await options()).toEqual({ ...before, comment_max_links: '5' })
  })

  test('uploads a picture, which a visitor can see at its own size', async () => {
    const file = await photo('quay.jpg')
    await page.goto('/wp-admin/media-new.php')
    await page.setInputFiles('[name=async-upload]', file)
    await press(page, 'Upload')
    const [size, url] = await blog.ask(
      `[filesize(get_attached_file($id = get_posts(['post_type' => 'attachment'])[0]->ID)), wp_get_attachment_url($id)]`,
    )
    expect(size).toBe(file.buffer.length)

    const id = await blog.ask(publish('The new quay', `<p>Here it is.</p><img src="${url}" alt="The quay">`))
    const visitor = await arrive(browser, `${front.plain}/?p=${id}`)
    expect((await visitor.getByAltText('The quay').boundingBox())?.width).toBe(180)
    expect(await widthBehind(visitor.getByRole('link', { name: 'The quay', exact: true }))).toBe(PHOTO_WIDTH)
  })

  test('logs out', async () => {
    await follow(page, 'Log Out')
    expect(await shown(page)).toContain('You are now logged out')
    await page.goto('/wp-admin/')
    expect(page.url()).toContain('/wp-login.php')
  })
})

test('a site file drafted from WordPress lists the stories, and shows each one', async () => {
  const { text, preview } = await draftFrom(blog.origin)
  expect(text).toMatch(/name: Harbour News\n.*name: About/s)
  const [home, one] = await Promise.all([preview('/'), preview(story)])
  for (const title of TITLES) {
    expect(home.blocks.headlines.items).toContainEqual({
      title,
      link: expect.stringContaining('/?p='),
      summary: expect.stringContaining('The council said so'),
      time: expect.stringMatching(/\d{4}/),
    })
  }
  expect(one.shownBy).toBe('rule')
  expect(one.blocks.content.text).toMatch(/^Bridge reopens.*after a long debate.*Leave a comment/)
})
