import { findNextPage } from '../../../engine/extract/next-page.ts'
import { isLargePage } from '../../../engine/page-input.ts'
import { decodePage } from '../../../engine/parse/decode.ts'
import { type ParsedPage, parsePage } from '../../../engine/parse/parse.ts'
import { collapseSpace, type Element, textOf } from '../../../engine/parse/tree.ts'
import { withoutFragment } from '../../../engine/parse/urls.ts'
import { isAdaptable } from '../../../engine/version.ts'
import { convert } from '../../../ingest/convert.ts'
import { file } from '../../../ingest/formats/file.ts'
import type { Resource } from '../../../ingest/formats/format.ts'
import { CRAWLED_FORMATS, formatOf } from '../../../ingest/formats/index.ts'
import { parseRefresh, type Refresh } from '../../../model/refresh.ts'
import type { Snapshot } from '../../../model/snapshot/snapshot.ts'
import { routeOf } from '../../../origin/crawling/crawl-url.ts'
import { directivesOf, saysNoArchive } from '../../../origin/crawling/directives.ts'
import { isSitemap, readSitemap } from '../../../origin/crawling/sitemap.ts'
import { marksOf } from '../../../origin/crawling/traps.ts'
import type { Kind } from '../database/database.ts'
import { clip, type Findings, fittingUrls, MAX_LINKS } from '../peers/messages.ts'
import { jsonRecords } from '../records/json-records.ts'
import { fittingRecords, pageRecords } from '../records/page-records.ts'
import { isNumbered, type Source } from '../source.ts'

export interface PageToRead extends Resource {
  bytes: Uint8Array
  /** The `X-Robots-Tag` header. */
  robotsTag: string
  /** The `Refresh` header. */
  refresh?: Refresh | undefined
  kind: Kind
  source: Source
  adapt: boolean
}

/** A signpost is a page that only refreshes to another. One with more text than this has content of its own. */
const MAX_SIGNPOST_CHARS = 1000
/** A page that has moved says so for a few seconds. A longer wait is a session's end, or a slide show. */
const MAX_SIGNPOST_SECONDS = 15

/** A worker's task: all that a crawl takes from one answer. Links, records and blocks come from one parse. */
export async function readPage(input: PageToRead): Promise<{ findings: Findings; snapshot?: Snapshot }> {
  const { findings, page, mayKeep } = await findingsOf(input)
  if (!input.adapt || !mayKeep || formatOf(input, CRAWLED_FORMATS) === file) return { findings }
  const { snapshot, notice, follow } = await convert(input, page)
  // A bot check or a signpost must not be stored in place of the page that a reader wants.
  return (notice ?? follow) ? { findings } : { findings, snapshot }
}

async function findingsOf(
  input: PageToRead,
): Promise<{ findings: Findings; page?: ParsedPage; mayKeep?: boolean }> {
  const { bytes, url, contentType, kind, source } = input
  if (kind === 'list' && source.json) {
    const { records = [], next, missing } = jsonRecords(decodePage(bytes, contentType).text, url, source.json)
    return {
      findings: {
        records: fittingRecords(records),
        next: fittingUrls(next ? [next] : [])[0],
        missing: missing && clip(missing),
      },
    }
  }
  if (kind === 'sitemap') return { findings: sitemapFindings(bytes) }
  if (!isAdaptable(contentType ?? '')) {
    return isSitemap(bytes)
      ? { findings: sitemapFindings(bytes) }
      : { findings: {}, mayKeep: !saysNoArchive(input.robotsTag) }
  }

  const { text, charset } = decodePage(bytes, contentType)
  const hasRules = Boolean(source.records ?? source.itemPage?.fields ?? source.next)
  const page = parsePage(text, { url, contentType, charset, keepsSource: hasRules, inParts: !hasRules })
  const { html, title, a, area, frame, iframe, link } = page.elements
  const directives = directivesOf(input.robotsTag, page)
  const refresh = refreshOf(page, input.refresh)
  const pagers = link.filter((element) => /^(?:next|prev)$/i.test(element.attribute('rel') ?? ''))
  const links = fittingUrls([
    ...addressesIn([...a, ...area, ...pagers], 'href', page, source.render),
    ...laterLinksOf(page, source.render),
    ...(refresh ? [refresh.address] : []),
  ])
  const { next, ...taken } = await pageRecords(page, kind, source)
  const isPaged = kind === 'list' && !isNumbered(source)
  const findings: Findings = {
    title: title[0] && clip(collapseSpace(textOf(title[0]))),
    language: clip(html[0]?.attribute('lang') ?? '', 64) || undefined,
    links,
    frames: fittingUrls(addressesIn([...frame, ...iframe], 'src', page)),
    noFollow: /\b(?:nofollow|none)\b/.test(directives),
    redirect:
      refresh && refresh.seconds <= MAX_SIGNPOST_SECONDS && page.root.chars <= MAX_SIGNPOST_CHARS
        ? refresh.address
        : undefined,
    next: isPaged
      ? fittingUrls([source.next === undefined ? nextOf(page) : next].flatMap((each) => each ?? []))[0]
      : undefined,
    marks: marksOf(url, textOf(page.root), links),
    ...taken,
  }
  // A large page is parsed again, in parts: its whole tree and the engine's work would not fit a worker.
  const isWhole = !page.rest && !isLargePage(bytes)
  return { findings, ...(isWhole && { page }), mayKeep: !saysNoArchive(input.robotsTag, page) }
}

/** Of a very heavy page, the links after its first part. */
function laterLinksOf({ rest = [] }: ParsedPage, keepsRoutes: boolean | undefined): Set<string> {
  const links = new Set<string>()
  for (const part of rest) {
    const { a, area } = part.elements
    for (const link of addressesIn([...a, ...area], 'href', part, keepsRoutes)) links.add(link)
    if (links.size >= MAX_LINKS) break
  }
  return links
}

function sitemapFindings(bytes: Uint8Array): Findings {
  const { listed, sitemaps = [] } = readSitemap(bytes)
  return listed ? { listed: fittingUrls(listed) } : { sitemaps: fittingUrls(sitemaps) }
}

function addressesIn(
  elements: Element[],
  attribute: 'href' | 'src',
  { urls }: ParsedPage,
  keepsRoutes = false,
): string[] {
  const written = new Set(elements.map((element) => element.attribute(attribute)))
  return [...written].flatMap((text) => {
    const isRoute = keepsRoutes && routeOf(text ?? '') !== ''
    const url = !text || (text.startsWith('#') && !isRoute) ? undefined : urls.resolve(text, attribute)
    if (!url?.startsWith('http')) return []
    return isRoute ? url : withoutFragment(url)
  })
}

/** On a list, `rel="next"` is the next page. On a story it is often another story. */
function nextOf(page: ParsedPage): string | undefined {
  const marked = [...page.elements.link, ...page.elements.a].filter((element) =>
    /(?:^|\s)next(?:\s|$)/i.test(element.attribute('rel') ?? ''),
  )
  return addressesIn(marked, 'href', page)[0] ?? findNextPage(page)
}

/** The header goes before a `meta`, as in a browser. */
function refreshOf(
  { elements, urls, url: own }: ParsedPage,
  header: Refresh | undefined,
): Refresh | undefined {
  const meta = elements.meta.find(
    (each) => each.attribute('http-equiv')?.toLowerCase() === 'refresh' && each.parent?.tag !== 'noscript',
  )
  const refresh = header ?? parseRefresh(meta?.attribute('content'))
  const address = withoutFragment(urls.resolve(refresh?.address, 'src') ?? own)
  return refresh === undefined || address === own ? undefined : { ...refresh, address }
}
