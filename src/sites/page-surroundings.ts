import { findChannels } from '../engine/extract/menus.ts'
import type { Survey } from '../engine/extract/survey.ts'
import type { ParsedPage } from '../engine/parse/parse.ts'
import { textOf } from '../engine/parse/tree.ts'
import { Addresses } from './addresses.ts'
import type { PageNotes } from './page-notes.ts'
import { nameOf, type Site } from './site.ts'
import type { Channel } from './site-schema.ts'

/** More would push the content off a phone's first screen. */
export const MAX_CHANNELS = 12
const MAX_CHANNELS_CHARS = 6000
const MAX_NAME_CHARS = 40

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

/** What the metadata says, or else the words of a link to the home page that the page's title repeats. */
export function findSiteName({ elements, urls, url }: ParsedPage, { meta }: Survey): string | undefined {
  const home = `${new URL(url).origin}/`
  const title = meta.get('#title') ?? ''
  const logos = elements.a
    .filter((link) => urls.resolve(link.attribute('href')) === home)
    .map((link) => textOf(link).replace(/\s+/g, ' ').trim())
    .filter((text) => !/^(?:home(?: ?page)?|首页|主页)$/i.test(text) && title.includes(text))
  return [meta.get('og:site_name') ?? '', ...logos].find(
    ({ length }) => length > 1 && length <= MAX_NAME_CHARS,
  )
}

function menuOf(site: Site, page: ParsedPage, { flow }: Survey): Channel[] {
  const addresses = new Addresses(site, { scheme: 'http', domain: nameOf(site), port: '' })
  const own = (channels: Channel[]): Channel[] =>
    channels.flatMap(({ name, url, channels: all = [] }) => {
      const below = own(all)
      const isOwn = url === undefined ? below.length > 0 : addresses.toMobile(url) !== undefined
      return isOwn ? { name, url, channels: below } : []
    })
  const channels = own(findChannels(flow, page.url)).slice(0, MAX_CHANNELS)
  const topLevel = channels.map((channel) => ({ name: channel.name, url: firstAddressIn(channel) }))
  return [channels, topLevel].find((menu) => JSON.stringify(menu).length <= MAX_CHANNELS_CHARS) ?? []
}

function firstAddressIn({ url, channels: [first] = [] }: Channel): string | undefined {
  return url ?? (first && firstAddressIn(first))
}
