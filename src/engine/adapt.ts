import { escapeText, escapeValue } from '../model/block/allow-list.ts'
import { type Explanation, openExplanation } from '../model/block/explanations.ts'
import type { PageUrl } from '../model/page-url.ts'
import type { Head } from '../model/snapshot/outline.ts'
import { buildSnapshot, type Snapshot } from '../model/snapshot/snapshot.ts'
import type { Flow, Line } from './clean/flow.ts'
import { laterHtmlOf, readsOn } from './content/later-parts.ts'
import { findMain } from './content/main-content.ts'
import { openWithProduct } from './content/product-opening.ts'
import { Verdict } from './content/verdict.ts'
import { takeDataStory } from './extract/data-story.ts'
import { findFeed } from './extract/feed-link.ts'
import { findNextPage } from './extract/next-page.ts'
import { findLaterTarget, findNotice, findStandIn, type Notice } from './extract/notices.ts'
import { type Survey, surveyPage } from './extract/survey.ts'
import { authorOf } from './facts/author.ts'
import { findCreditLines } from './facts/credit-lines.ts'
import { findProduct } from './facts/product.ts'
import { dateOf } from './facts/published.ts'
import { type PageOptions, type ParsedPage, parsePage } from './parse/parse.ts'
import { isPlainText } from './parse/plain-text.ts'
import type { Scorer } from './scorer/scorer.ts'
import { findRegions } from './split/regions.ts'
import { type Region, splitRegion } from './split/split.ts'
import { ENGINE_VERSION } from './version.ts'

export { surveyPage }

interface Remarks {
  /** Why the page has nothing to read. */
  notice?: Notice
  /** The page that this one only stands in for: a lone frame, or an instant `meta` refresh. */
  follow?: PageUrl
  /** Its `meta` elements say `noarchive`. The pipeline adds this, since it knows our robot's name. */
  isNoArchive?: boolean
}

export interface Adapted extends Remarks {
  snapshot: Snapshot
}

export interface Segmented extends Remarks {
  head: Head
  regions: Region[]
}

/** A page's bytes, its decoded text, or what `parsePage` made of either. */
export type PageInput = Uint8Array | string | ParsedPage

/** All five stages: decode, repair, clean, segment and split. */
export function adaptPage(input: PageInput, options: PageOptions): Adapted {
  const { head, regions, ...remarks } = segmentPage(input, options)
  return { snapshot: buildSnapshot(head, regions.map(splitRegion)), ...remarks }
}

/**
 * The first four stages. There is always a main region. A caller that has the page's survey may pass it,
 * and a `judge` of its own, which gives each line its verdict. Cross-validation passes a `scorer` with other weights.
 */
export function segmentPage(
  input: PageInput,
  options: PageOptions & { scorer?: Scorer },
  surveyed?: Survey,
  judge = findMain,
): Segmented {
  const page =
    typeof input === 'string' || ArrayBuffer.isView(input)
      ? parsePage(input, { ...options, inParts: true })
      : input
  const survey = surveyed ?? surveyPage(page)
  const { flow, meta, headline, language, direction } = survey
  const isPlain = isPlainText(page.root)
  const verdicts = isPlain
    ? new Uint8Array(flow.lines.length).fill(Verdict.main)
    : judge(survey, options.scorer)
  if (page.rest) readsOn(verdicts)
  const story = isPlain || judge !== findMain ? undefined : takeDataStory(page, survey, verdicts)
  const ownTitle = headline.line === undefined ? (story?.title ?? headline.title) : headline.title
  const title = (isPlain ? titleOfText(flow, page.url) : ownTitle).toWellFormed()

  const credits = findCreditLines(survey, verdicts)
  const [author, date, next] = [authorOf(survey, credits), dateOf(page, survey, credits), findNextPage(page)]
  const head: Head = { url: page.url, engine: ENGINE_VERSION, kind: 'page', title, language, direction }
  Object.assign(head, author && { author }, date && { date }, next && { next })
  const feed = findFeed(page)
  if (feed !== undefined) head.feed = feed

  const follow = page.rest ? undefined : findStandIn(page, flow, meta)
  const notice =
    follow === undefined && !isPlain && !story && !page.rest
      ? findNotice(page, flow, meta.get('#title') ?? title)
      : undefined
  // The menu of a page that is empty without scripts must not pass for its content.
  if (notice === 'needs-script')
    for (const { index, links } of flow.lines)
      if (links.length > 0 && verdicts[index] === Verdict.main) verdicts[index] = Verdict.other
  const regions = findRegions(flow, verdicts, title)
  if (page.rest) mainOf(regions, title).html += laterHtmlOf(page.rest, survey)
  if (story !== undefined) mainOf(regions, title).html += story.html
  if (headline.asides && headline.line && verdicts[headline.line.index] === Verdict.leftOut) {
    const main = mainOf(regions, title)
    main.html = headline.asides.map((text) => `<p>${escapeText(text)}</p>`).join('') + main.html
  }
  const product = isPlain || judge !== findMain ? undefined : findProduct(page, survey)
  if (product !== undefined) {
    const main = mainOf(regions, title)
    main.html = openWithProduct(main.html, product)
  }
  keepAnchors(flow.lines[verdicts.indexOf(Verdict.leftOut)], regions)
  const later = follow === undefined ? findLaterTarget(page, flow, meta) : undefined
  if (notice !== undefined) explain(regions, notice, page.urls.resolve(page.url))
  else if (later !== undefined) explain(regions, 'moved', later)
  else if (!regions.some(({ role }) => role === 'main'))
    explain(regions, 'empty', page.urls.resolve(follow ?? page.url))
  return { head, regions, ...(notice && { notice }), ...(follow && { follow }) }
}

function titleOfText({ lines }: Flow, url: string): string {
  const first = lines[0]?.text.trim().split('\n')[0]?.replace(/^#+ /, '') ?? ''
  return first !== '' && first.length <= 100 ? first : (new URL(url).pathname.split('/').at(-1) ?? '')
}

function explain(regions: Region[], cause: Explanation, url: string | undefined): void {
  const link = url === undefined ? '' : ` <a href="${escapeValue(url)}">${escapeText(url)}</a>`
  const main = mainOf(regions, '')
  main.html = `${openExplanation(cause)}${link}</p>${main.html}`
}

/** Adds an empty main region, with this label, if there is none. */
function mainOf(regions: Region[], label: string): Region {
  if (!regions.some(isMain)) regions.unshift({ role: 'main', label, html: '' })
  return regions.find(isMain) as Region
}

const isMain = ({ role }: Region): boolean => role === 'main'

/** The headline leaves the blocks, so links to it lead to the start of the text. */
function keepAnchors(headline: Line | undefined, regions: Region[]): void {
  const anchors = headline?.html.match(/<a id="[^"]*"><\/a>/g)?.join('')
  const main = regions.find(isMain)
  if (anchors && main)
    main.html = main.html.replace(/<(?:p|h[1-6]|pre|li|dt|td|th)(?: [^>]*)?>/, (tag) => tag + anchors)
}
