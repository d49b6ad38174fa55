import { type Box, boxesIn, type Flow, namesOf } from '../../../engine/clean/flow.ts'
import { channelsIn, type Channel as FoundChannel, findChannels } from '../../../engine/extract/menus.ts'
import type { Survey } from '../../../engine/extract/survey.ts'
import type { ParsedPage } from '../../../engine/parse/parse.ts'
import { collapseSpace, textOf } from '../../../engine/parse/tree.ts'
import { Addresses } from '../addresses.ts'
import { nameOf, type Site } from '../site-file/site.ts'
import type { Channel } from '../site-file/site-schema.ts'
import { contentBoxOf, hasRole, isNavigation, outermost, toolsOf } from './landmarks.ts'
import type { PageNotes } from './page-notes.ts'

/** More would push the content off a phone's first screen. */
export const MAX_CHANNELS = 12
const MAX_CHANNELS_CHARS = 6000
const MAX_NAME_CHARS = 40
const MAX_TRIED_MENUS = 10
/** A shorter `nav` at the top is usually for languages or for help. */
const MIN_UNNAMED_CHANNELS = 3

const TITLE_SEPARATOR = /\s+[-–—·•»‹›:]+\s+|\s*[|｜[\]]\s*/
const HOME = /^(?:home(?: ?page)?|首页|主页)$/i
const LESSER_MENU_NAME = /utility|secondary|top-?bar|footer|social|language/i
const MAIN_MENU_NAME = /(?:^|[\s_-])(?:main|primary|global)/i

/** The site's name and menu as a page shows them, for a site file that gives none. */
export function surroundingsOf(
  site: Site,
  page: ParsedPage,
  survey: Survey,
): Pick<PageNotes, 'siteName' | 'channels'> {
  return {
    siteName: site.name === undefined ? findSiteName(page, survey) : undefined,
    channels: site.channels.length === 0 ? menuOf(site, page, survey) : undefined,
  }
}

/**
 * What the metadata says, or else the part of the page's title that the site's frame repeats: in a link
 * to the home page, or in the name of its search or feed.
 */
export function findSiteName({ elements, urls, url }: ParsedPage, { meta }: Survey): string | undefined {
  const home = `${new URL(url).origin}/`
  const title = meta.get('#title') ?? ''
  const homeLinks = elements.a
    .filter((link) => urls.resolve(link.attribute('href')) === home || link.attribute('rel') === 'home')
    .map((link) => collapseSpace(textOf(link)))
  const services = elements.link
    .filter((link) => link.attribute('rel') === 'search' || /rss|atom/.test(link.attribute('type') ?? ''))
    .map((link) => link.attribute('title') ?? '')
  const parts = title.split(TITLE_SEPARATOR).reverse()
  return [
    meta.get('og:site_name') ?? '',
    ...homeLinks.filter((text) => title.includes(text)),
    ...parts.filter((part) => services.some((name) => name.startsWith(part))),
    ...parts.filter((part) => homeLinks.some((text) => text.endsWith(part))),
  ].find((name) => name.length > 1 && name.length <= MAX_NAME_CHARS && !HOME.test(name))
}

/**
 * The site's main menu. The longest run of links differs from page to page, so the markup decides where
 * it can: a menu that is named as the main one, or else the first `nav`. The page's content and tools are no part of it.
 */
export function findSiteMenu(flow: Flow, url: string): FoundChannel[] {
  const content = contentBoxOf(flow)
  const isOfPage = new Uint8Array(flow.lines.length)
  for (const { from, to } of toolsOf(flow).concat(content ?? [])) isOfPage.fill(1, from, to)
  const isOfSite = ({ from, to }: Box): boolean => !isOfPage.subarray(from, to).includes(1)
  const frame = outermost(flow.root, isOfSite)
  const menuIn = (outer: Box[]): FoundChannel[] =>
    findChannels({ ...flow, boxes: outer.flatMap(withBoxesBelow) }, url)
  const menus = outermost(flow.root, (box) => isNavigation(box) && isOfSite(box)).slice(0, MAX_TRIED_MENUS)
  const named = menus.find((box) => MAIN_MENU_NAME.test(labelsOf(box)))
  const main = menuIn(named ? [named] : [])
  if (main.length > 0) return main
  for (const box of menus.filter((box) => !isInFooter(box) && !LESSER_MENU_NAME.test(labelsOf(box)))) {
    const run = menuIn([box])
    const channels = run.length > 0 ? run : channelsIn(box, flow, url)
    if (channels.length >= MIN_UNNAMED_CHANNELS) return channels
  }
  const channels = menuIn(frame)
  // Some sites put their whole page into `main`.
  return channels.length > 0 || (content?.from ?? 0) > 1 ? channels : findChannels(flow, url)
}

function labelsOf(box: Box): string {
  return `${namesOf(box)} ${box.source.attribute('aria-label') ?? ''}`
}

function withBoxesBelow(box: Box): Box[] {
  return [box, ...boxesIn(box).flatMap(withBoxesBelow)]
}

function isInFooter(box: Box | undefined): boolean {
  return box !== undefined && (hasRole(box, 'footer', 'contentinfo') || isInFooter(box.parent))
}

function menuOf(site: Site, page: ParsedPage, { flow }: Survey): Channel[] {
  const addresses = new Addresses(site, { scheme: 'http', domain: nameOf(site), port: '' })
  const own = (channels: Channel[]): Channel[] =>
    channels.flatMap(({ name, url, channels: all = [] }) => {
      const below = own(all)
      const isOwn = url === undefined ? below.length > 0 : addresses.toMobile(url) !== undefined
      return isOwn ? { name, url, channels: below } : []
    })
  const channels = own(findSiteMenu(flow, page.url)).slice(0, MAX_CHANNELS)
  const topLevel = channels.map((channel) => ({ name: channel.name, url: firstAddressIn(channel) }))
  return [channels, topLevel].find((menu) => JSON.stringify(menu).length <= MAX_CHANNELS_CHARS) ?? []
}

function firstAddressIn({ url, channels: [first] = [] }: Channel): string | undefined {
  return url ?? (first && firstAddressIn(first))
}
