import type { Head } from '../blocks/outline.ts'
import type { PageUrl } from '../blocks/page-url.ts'
import { buildSnapshot, type Piece, type Snapshot } from '../blocks/snapshot.ts'
import { segmentPage, surveyPage } from '../engine/adapt.ts'
import { decodePage } from '../engine/decode.ts'
import { findChannels } from '../engine/menus.ts'
import { type ParsedPage, parsePage } from '../engine/parse.ts'
import { type Region, splitRegion } from '../engine/split.ts'
import { linksOf } from '../render/anchors.ts'
import { Addresses } from './addresses.ts'
import { applyRule, decisiveMiss, type Taken } from './apply-rule.ts'
import { itemsToHtml, splitList } from './list-blocks.ts'
import { type PageNotes, writeNotes } from './page-notes.ts'
import { textOfHtml } from './page-text.ts'
import { nameOf, ruleFor, type Site } from './site.ts'
import type { Channel } from './site-schema.ts'

// Adapting runs in workers. The main thread imports this file's types only.

/** More would push the content off a phone's first screen. */
const MAX_FOUND_CHANNELS = 12
const MAX_FOUND_CHANNELS_CHARS = 6000
/** At three bytes a character, this is still less than a row of the Blocks Table may hold. */
const MAX_UNSPLIT_CHARS = 300_000

export interface PageJob {
  site: Site
  url: PageUrl
  bytes: Uint8Array
  contentType: string | undefined
  /** False for an error page, which no rule was written for. */
  usesRules: boolean
}

/** A rule that matched the address, but could not show the page. */
export interface Miss {
  rule: number
  cause: string
}

export interface SitePage {
  head: Head
  notes: PageNotes
  /** With a rule, one for each of `notes.blocks`. */
  regions: Region[]
  miss?: Miss | undefined
  isBotCheck?: boolean | undefined
}

/** Adapts a page by the rule for its address, or else by the engine. */
export function adaptForSite({ site, url, bytes, contentType, usesRules }: PageJob): SitePage {
  const { text, charset } = decodePage(bytes, contentType)
  const parsed = parsePage(text, { url, contentType, charset })
  const { head, regions, follow, notice } = segmentPage(parsed, { url })
  const channels = site.channels.length > 0 ? undefined : menuOf(site, parsed)
  const byEngine: SitePage = {
    head,
    regions,
    isBotCheck: notice === 'bot-check',
    notes: { channels, ...(follow && { location: follow, status: 302 }) },
  }
  const rule = usesRules ? ruleFor(site, url) : undefined
  if (rule === undefined) return byEngine
  if (Object.keys(rule.blocks).length === 0)
    return { ...byEngine, notes: { ...byEngine.notes, rule: rule.number } }

  const taken = applyRule(rule, text, { url, charset })
  const miss = decisiveMiss(taken)
  if (miss)
    return { ...byEngine, miss: { rule: rule.number, cause: `block "${miss.name}": ${miss.missing}` } }
  const found = taken.flatMap((one) => {
    if ('missing' in one || one.name === 'channel') return []
    const html = 'items' in one ? itemsToHtml(one.items) : one.html
    return { name: one.name, type: one.block.type, label: one.block.description ?? one.name, html }
  })
  const title = found.find(({ name, type }) => name === 'title' && type === 'content')
  return {
    head: title ? { ...head, title: textOfHtml(title.html) } : head,
    notes: {
      channels,
      channelAt: channelAt(taken),
      rule: rule.number,
      blocks: found.map(({ name }) => name),
    },
    regions: found.map(({ label, html }) => ({ role: 'main', label, html })),
  }
}

/** The same page split into blocks, to be shared. */
export function snapshotForSite(
  job: PageJob,
): { snapshot: Snapshot } & Pick<SitePage, 'miss' | 'isBotCheck'> {
  const { head, notes, regions, ...remarks } = adaptForSite(job)
  const blocks = job.site.rules[(notes.rule ?? 0) - 1]?.blocks
  const pieces = regions.map((region, index) =>
    blocks?.[notes.blocks?.[index] ?? '']?.type === 'list'
      ? splitList(region.label, region.html)
      : splitAroundForms(region),
  )
  return { snapshot: buildSnapshot({ ...head, site: writeNotes(notes) }, pieces), ...remarks }
}

/** The last link of the block named `channel`, which picks the page's breadcrumbs. */
function channelAt(taken: Taken[]): string | undefined {
  const crumbs = taken.find(({ name }) => name === 'channel')
  if (crumbs === undefined || 'missing' in crumbs) return undefined
  return 'items' in crumbs ? crumbs.items.findLast(({ link }) => link)?.link : linksOf(crumbs.html).at(-1)
}

/** A form that lost a field to another screen could not be sent, so such a region stays whole. */
function splitAroundForms(region: Region): Piece {
  const piece = splitRegion(region)
  const { role, label, html } = region
  if (!html.includes('<form ') || html.length > MAX_UNSPLIT_CHARS) return piece
  const bodies = bodiesOf(piece)
  const isWhole = (form: string): boolean => bodies.some((body) => body.includes(form))
  return (html.match(/<form .*?<\/form>/gs) ?? []).every(isWhole) ? piece : { role, label, body: html }
}

function bodiesOf(piece: Piece): string[] {
  return 'children' in piece ? piece.children.flatMap(bodiesOf) : [String(piece.body)]
}

/** A site without channels gets the top of the page's own menu. */
function menuOf(site: Site, page: ParsedPage): Channel[] {
  const tree = findChannels(surveyPage(page).flow, page.url)
  const addresses = new Addresses(site, { scheme: 'http', domain: nameOf(site), port: '' })
  const channels = tree
    .filter(({ url }) => addresses.toMobile(url) !== undefined)
    .slice(0, MAX_FOUND_CHANNELS)
  const fits = (menu: Channel[]): boolean => JSON.stringify(menu).length <= MAX_FOUND_CHANNELS_CHARS
  return [channels, channels.map(({ name, url }) => ({ name, url }))].find(fits) ?? []
}
