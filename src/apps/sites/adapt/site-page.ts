import { segmentPage } from '../../../engine/adapt.ts'
import { type ParsedPage, parsePage } from '../../../engine/parse/parse.ts'
import { type Region, splitRegion } from '../../../engine/split/split.ts'
import { seal } from '../../../ingest/convert.ts'
import type { PageUrl } from '../../../model/page-url.ts'
import type { Head } from '../../../model/snapshot/outline.ts'
import type { Snapshot } from '../../../model/snapshot/snapshot.ts'
import { linksOf } from '../../../render/anchors.ts'
import { ruleFor, type Site } from '../site-file/site.ts'
import { applyRule, decisiveMiss, type Taken } from './apply-rule.ts'
import { itemsToHtml, splitList } from './list-blocks.ts'
import { findOwnContent, surveyForSite } from './own-content.ts'
import { type PageNotes, writeNotes } from './page-notes.ts'
import { surroundingsOf } from './page-surroundings.ts'
import { textOfHtml } from './page-text.ts'

// Adapting runs in workers. The main thread imports this file's types only.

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
  const rule = usesRules ? ruleFor(site, url) : undefined
  const parsed = parsePage(bytes, {
    url,
    contentType,
    keepsSource: rule !== undefined,
    inParts: rule === undefined,
  })
  const survey = surveyForSite(parsed)
  const { head, regions, follow, notice } = segmentPage(parsed, { url }, survey, findOwnContent)
  const surroundings = surroundingsOf(site, parsed, survey)
  const onward = follow && { location: follow, status: 302, waitSeconds: refreshSecondsOf(parsed) }
  const byEngine = {
    head,
    regions,
    isBotCheck: notice === 'bot-check',
    notes: { ...surroundings, ...onward },
  }
  if (rule === undefined) return byEngine

  const taken = applyRule(rule, parsed)
  const miss = decisiveMiss(taken)
  if (miss)
    return { ...byEngine, miss: { rule: rule.number, cause: `block "${miss.name}": ${miss.missing}` } }
  const notes = { ...surroundings, rule: rule.number, channelAt: channelAt(taken) }
  const found = taken.flatMap((one) => {
    if ('missing' in one || one.name === 'channel' || ('html' in one && one.html === '')) return []
    const html = 'items' in one ? itemsToHtml(one.items) : one.html
    return { name: one.name, type: one.block.type, label: one.block.description ?? one.name, html }
  })
  if (found.length === 0) return { ...byEngine, notes: { ...notes, ...onward } }
  const title = found.find(({ name, type }) => name === 'title' && type === 'content')
  return {
    head: title ? { ...head, title: textOfHtml(title.html) } : head,
    notes: { ...notes, blocks: found.map(({ name }) => name) },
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
      : splitRegion(region),
  )
  return { ...seal({ head: { ...head, site: writeNotes(notes) }, regions, pieces }), ...remarks }
}

function refreshSecondsOf({ elements }: ParsedPage): number {
  const refresh = elements.meta.find((meta) => meta.attribute('http-equiv')?.toLowerCase() === 'refresh')
  return Number(/^\s*\d{1,4}/.exec(refresh?.attribute('content') ?? '')?.[0] ?? 0)
}

/** The last link of the block named `channel`, which picks the page's breadcrumbs. */
function channelAt(taken: Taken[]): string | undefined {
  const crumbs = taken.find(({ name }) => name === 'channel')
  if (crumbs === undefined || 'missing' in crumbs) return undefined
  return 'items' in crumbs ? crumbs.items.findLast(({ link }) => link)?.link : linksOf(crumbs.html).at(-1)
}
