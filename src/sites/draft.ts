import { isIP } from 'node:net'
import { Document, visit } from 'yaml'
import { decodePage } from '../engine/decode.ts'
import { type Channel, findChannels } from '../engine/menus.ts'
import { parsePage } from '../engine/parse.ts'
import { surveyPage } from '../engine/survey.ts'
import { readSourcePage } from '../rules/source-page.ts'
import { draftLists } from './draft-lists.ts'
import { findSiteName } from './page-surroundings.ts'
import type { PageJob } from './site-page.ts'

export type DraftJob = Pick<PageJob, 'url' | 'bytes' | 'contentType'> & { domain?: string | undefined }

/** Writes a site file that works as it is: the page's menu as channels, and a rule for its title lists. */
export function draftSite({ url, bytes, contentType, domain }: DraftJob): string {
  const { text, charset } = decodePage(bytes, contentType)
  const { origin, hostname } = new URL(url)
  const page = parsePage(text, { url, contentType, charset })
  const survey = surveyPage(page)
  const channels = findChannels(survey.flow, url).map((channel) => shortChannel(channel, origin))
  const lists = draftLists(readSourcePage(text, { url, charset }).root)
  // The page may lack the smaller lists another day, and should still be shown by its rule.
  const blocks = lists.map((list, index) => [
    index === 0 ? 'headlines' : `headlines${index + 1}`,
    { type: 'list', ...(index > 0 && { optional: true }), ...list },
  ])
  const isAddress = isIP(hostname) !== 0 || hostname.startsWith('[')
  const document = new Document({
    version: 1,
    origin,
    domains: [domain ?? (isAddress ? 'm.localhost' : `m.${hostname.replace(/^www\./, '')}`)],
    name: findSiteName(page, survey),
    channels: channels.length > 0 ? channels : undefined,
    rules: lists.length > 0 ? [{ url: patternFor(url), blocks: Object.fromEntries(blocks) }] : undefined,
  })
  visit(document, {
    Map(_, map) {
      if (map.has('name') && map.items.length === 2 && map.has('url')) map.flow = true
    },
  })
  document.commentBefore = ` Drafted from ${url}\n See what it takes from a page with: w2m-node site preview FILE URL`
  if (lists.length === 0)
    document.comment = ' The page has no title list, so no rule was drafted. The engine adapts it.'
  return document.toString({ lineWidth: 0, singleQuote: true })
}

function shortChannel({ name, url, channels }: Channel, origin: string): object {
  const below = channels.map((channel) => shortChannel(channel, origin))
  const isPath = url.startsWith(`${origin}/`) && !url.startsWith(`${origin}//`)
  return { name, url: isPath ? url.slice(origin.length) : url, ...(below.length > 0 && { channels: below }) }
}

/** The page's own path with any query, and with any number where it has one: its further pages. */
function patternFor(url: string): string {
  const path = new URL(url).pathname.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  return `^${path.replace(/%[\da-f]{2}|\d+/gi, (part) => (part.startsWith('%') ? part : '\\d+'))}(\\?|$)`
}
