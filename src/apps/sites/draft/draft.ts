import { isIP } from 'node:net'
import { Document, visit } from 'yaml'
import { segmentPage } from '../../../engine/adapt.ts'
import type { Channel } from '../../../engine/extract/menus.ts'
import { surveyPage } from '../../../engine/extract/survey.ts'
import { parsePage } from '../../../engine/parse/parse.ts'
import type { Region } from '../../../engine/split/split.ts'
import { Selector } from '../../../rules/selectors.ts'
import { type SourcePage, sourcePageOf } from '../../../rules/source-page.ts'
import { type Item, takeList } from '../../../rules/take.ts'
import { findSiteMenu, findSiteName, MAX_CHANNELS } from '../adapt/page-surroundings.ts'
import { textOfHtml } from '../adapt/page-text.ts'
import type { PageJob } from '../adapt/site-page.ts'
import { type DraftedBlock, draftContent, draftFrame } from './draft-content.ts'
import { type DraftedList, draftLists } from './draft-lists.ts'

/** `p` is left out: it is as often a post's number. */
const PAGING_NAMES = '(paged?|pn|start|offset)'
const PAGING = new RegExp(`^${PAGING_NAMES}=\\d+$`)

export type DraftJob = Pick<PageJob, 'url' | 'bytes' | 'contentType'> & { domain?: string | undefined }

/** Writes a site file that works as it is: the page's menu as channels, a rule for its title lists, and one for its content. */
export function draftSite({ url, bytes, contentType, domain }: DraftJob): string {
  const { origin, hostname } = new URL(url)
  const page = parsePage(bytes, { url, contentType, keepsSource: true })
  const survey = surveyPage(page)
  const channels = findSiteMenu(survey.flow, url).map((channel) => shortChannel(channel, origin))
  const source = sourcePageOf(page)
  const content = draftContent(survey.flow)
  const lists = draftLists(source.root, content && new Selector(content.select).within(source.root)[0])
  const hidesText = wouldHideText(source, lists, segmentPage(page, { url }, survey).regions)
  const isAddress = isIP(hostname) !== 0 || hostname.startsWith('[')
  const settings = {
    version: 1,
    origin,
    domains: [domain ?? (isAddress ? 'm.localhost' : `m.${hostname.replace(/^www\./, '')}`)],
    name: findSiteName(page, survey),
  }
  return [
    `# Drafted from ${url}\n# See what it takes from a page with: w2m-node site preview FILE URL\n\n`,
    yamlOf(settings),
    channelsText(channels),
    rulesText(new URL(url), { lists, hidesText, content, frame: draftFrame(survey.flow) }),
  ].join('')
}

function channelsText(channels: object[]): string {
  if (channels.length === 0) return ''
  const shown = yamlOf({ channels: channels.slice(0, MAX_CHANNELS) })
  if (channels.length <= MAX_CHANNELS) return shown
  const rest = yamlOf({ channels: channels.slice(MAX_CHANNELS) }).replace('channels:\n', '')
  return `${shown}# These would push the content off a phone's first screen.\n${commentedOut(rest)}`
}

interface Findings {
  lists: DraftedList[]
  /** The lists are not what the page is for. */
  hidesText: boolean
  content: DraftedBlock | undefined
  frame: Record<string, DraftedBlock>
}

function rulesText(url: URL, { lists, hidesText, content, frame }: Findings): string {
  // The page may lack the smaller lists another day, and should still be shown by its rule.
  const blocks = lists.map((list, index) => [
    index === 0 ? 'headlines' : `headlines${index + 1}`,
    { type: 'list', ...(index > 0 && { optional: true }), ...list },
  ])
  const listRule = { url: patternFor(url), blocks: { ...Object.fromEntries(blocks), ...frame } }
  const rules = [
    ...(lists.length > 0 && !hidesText ? [listRule] : []),
    ...(content ? [{ url: patternForKin(url), blocks: { content, ...frame } }] : []),
  ]
  if (rules.length > 0) return yamlOf({ rules })
  if (lists.length === 0)
    return '\n# The page marks no content and has no title list, so no rule was drafted. The engine adapts it.\n'
  return `\n# This rule would show the lists in place of the page's own text, so it is off. The engine adapts the page.\n${commentedOut(yamlOf({ rules: [listRule] }))}`
}

/** A story has title lists too, beside it or within it. Then the main content is longer than they are. */
function wouldHideText(page: SourcePage, lists: DraftedList[], regions: Region[]): boolean {
  const main = textOfHtml(regions.flatMap(({ role, html }) => (role === 'main' ? html : [])).join(''))
  const items = lists.flatMap(({ select, item, fields: { title } }) => {
    const taken = takeList(page, { select, item, fields: { title: { select: title }, text: {} } })
    return 'items' in taken ? taken.items : []
  })
  const charsOf = (some: Item[], field: string): number => some.map((item) => item[field]).join('').length
  const inMain = items.filter(({ title }) => title !== undefined && main.includes(title))
  const isBeside = inMain.length < items.length / 4
  return main.length > (isBeside ? charsOf(items, 'title') : 2 * charsOf(items, 'text'))
}

function yamlOf(value: object): string {
  const document = new Document(value, { aliasDuplicateObjects: false })
  visit(document, {
    Map(_, map) {
      if (map.has('name') && map.items.length === 2 && map.has('url')) map.flow = true
    },
  })
  return document.toString({ lineWidth: 0, singleQuote: true })
}

function commentedOut(lines: string): string {
  return lines.replace(/^(?=.)/gm, '# ')
}

function shortChannel({ name, url, channels }: Channel, origin: string): object {
  const below = channels.map((channel) => shortChannel(channel, origin))
  const isPath = url?.startsWith(`${origin}/`) && !url.startsWith(`${origin}//`)
  return { name, url: isPath ? url?.slice(origin.length) : url, ...(below.length > 0 && { channels: below }) }
}

/**
 * The page's own address, with any number where it has one, and its further pages. Another query
 * is another page: many sites serve every story from the path of their front page.
 */
function patternFor({ pathname, search }: URL): string {
  const own = search
    .slice(1)
    .split('&')
    .filter((pair) => pair !== '' && !PAGING.test(pair))
  const paging = `${PAGING_NAMES}=\\d+`
  const query =
    own.length === 0 ? `(\\?${paging})?` : `\\?(${paging}&)?${literal(own.join('&'))}(&${paging})?`
  return `^${literal(pathname)}${query}$`
}

/** The pages that the same template is likely to make: those of the same script, or in the same top folder. */
function patternForKin({ pathname }: URL): string {
  return `^${literal(/^.*?\.(?:php|aspx?|jsp|cgi)(?=\/|$)|^\/[^/]+\/(?=.)/.exec(pathname)?.[0] ?? '/')}`
}

function literal(text: string): string {
  return text
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/%[\da-f]{2}|\d+/gi, (part) => (part.startsWith('%') ? part : '\\d+'))
}
