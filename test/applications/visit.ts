import type { Browser, Locator, Page } from 'playwright-core'
import sharp from 'sharp'
import { expect } from 'vitest'
import { phonePage, sidewaysScroll } from '../support/browser.ts'
import { runCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'

// What people do on any of the applications.

export const PHOTO_WIDTH = 900

/** Someone with a phone, no scripts and no cookies yet, who has opened this address. */
export async function arrive(browser: Browser, address: string) {
  const page = await phonePage(browser, { ignoreHTTPSErrors: true, baseURL: address })
  page.setDefaultTimeout(30_000)
  await page.goto(address)
  return page
}

/** Taps a link or a button, and waits for the next page, which must fit the phone. */
export async function tap(target: Locator) {
  const page = target.page()
  await Promise.all([page.waitForNavigation(), target.first().dispatchEvent('click')])
  expect(await sidewaysScroll(page)).toBe(0)
}

/** Presses a button that is in view. */
export async function press(page: Page, name: string) {
  const button = page
    .getByRole('button', { name, exact: true })
    .and(page.locator(':not([type=file])'))
    .first()
  await button.waitFor()
  await tap(button)
}

/** Follows a link, and unfolds the site's menu first if the link is not in view. */
export async function follow(page: Page, name: string) {
  const link = page.getByRole('link', { name, exact: true })
  if ((await link.count()) === 0) {
    const folded = page.locator('summary', { hasText: 'Menu' })
    if ((await folded.count()) > 0) await folded.dispatchEvent('click')
    else await tap(page.getByRole('link', { name: 'Menu ›' }))
  }
  await link.first().waitFor()
  await tap(link)
}

/** The text in view, without what is folded away. */
export function shown(page: Page) {
  return page.locator('main').innerText()
}

/** The text in view on this screen and on the page's further ones. */
export async function shownToEnd(page: Page): Promise<string> {
  const [text, next] = [await shown(page), page.getByRole('link', { name: 'Next', exact: true })]
  if ((await next.count()) === 0) return text
  await tap(next)
  return text + (await shownToEnd(page))
}

/** The site's name and menu at each of these addresses, with repeats left out. */
export async function headersAt(page: Page, paths: string[]) {
  const headers = new Set<string>()
  for (const path of paths) {
    await page.goto(path)
    const names = await page.locator('.s-head a:first-child, .s-menu div:first-child a').allInnerTexts()
    headers.add(names.join(' | '))
  }
  return [...headers]
}

/** The heading at which the browser has arrived by the address's fragment. */
export function targetHeading(page: Page) {
  return page.locator('h2:target, h2:has(:target)').innerText()
}

/** A text of several screens. */
export function longText(heading: (text: string) => string) {
  const section = (number: number) =>
    `${heading(`Pier ${number}`)}\n\n${`The ferry leaves pier ${number} at five, and crosses in seven minutes. `.repeat(25)}`
  return [1, 2, 3, 4, 5, 6, 7, 8].map(section).join('\n\n')
}

export async function photo(name: string) {
  const create = { width: PHOTO_WIDTH, height: 600, channels: 3, background: '#369' } as const
  return { name, mimeType: 'image/jpeg', buffer: await sharp({ create }).jpeg().toBuffer() }
}

/** Taps a link to a picture, and gives the width of what the browser got. */
export async function widthBehind(link: Locator) {
  const page = link.page()
  const [response] = await Promise.all([page.waitForNavigation(), link.first().dispatchEvent('click')])
  return (await sharp(await response?.body()).metadata()).width
}

/** Drafts a site file from the front page, as an owner would. Gives it, and a way to preview pages with it. */
export async function draftFrom(origin: string) {
  const { stdout: text } = await runCommand(['site', 'draft', origin])
  const cwd = tempFolder({ 'site.yaml': text })
  const preview = async (path: string) =>
    JSON.parse((await runCommand(['site', 'preview', 'site.yaml', path, '--json'], { cwd })).stdout)
  return { text, preview }
}
