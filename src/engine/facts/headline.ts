import { MAX_TITLE_CHARS } from '../../model/snapshot/outline.ts'
import { type Box, type Flow, isHeading, type Line } from '../clean/flow.ts'
import { splitHeading } from './kicker.ts'
import { isInPath, keyOf, MIN_LEAD_CHARS, readTitles, type Titles, wordOverlap } from './titles.ts'

export interface Headline {
  title: string
  /** Where the page shows it. */
  line: Line | undefined
  /** What else that line says: a kicker before the title, or a subtitle after it. */
  asides?: string[]
}

const SEARCH_URL = /[?&](?:q|s|query|search\w*|keywords?|terms?|wd)=|\/search\b/i

const TITLE_CLASS = /(?:^|\s)(?:entry|post|article)[-_]{0,2}(?:title|headline)(?!\S)/i
const LINES_BELOW_TRAIL = 6

/** Any `h1` reaches it, and any other line that is much of the title. */
const MIN_SCORE = 1.45

/** The line that repeats the page's title, or else its first plausible `h1`, or else the title without the site's name. */
export function findHeadline({ lines }: Flow, meta: Map<string, string>, url: string): Headline {
  const names = readTitles(meta, url, lines)
  const { ownTitle, ownKeys, sureSiteKeys, lead, rest } = names
  const tail = rest.at(-1) ?? ''
  // The title may start with a site's name that we could not tell.
  const isMostlyTail = tail.length * 2 > (meta.get('#title')?.length ?? 0)
  const best =
    bestLine(lines, names) ??
    (isMostlyTail ? bestLine(lines, { ...names, lengths: [tail.length] }) : undefined)
  // An `h1` that has nothing in common with the title names a section or the site, if the title is a long one.
  if (best === undefined || (best.score < 1.7 && ownTitle.length > 2 * best.line.text.length))
    return { title: ownTitle, line: undefined }
  // Some templates put the site's name in the heading too.
  if (
    best.line.text === meta.get('#title') &&
    best.line.text.includes(' | ') &&
    lead.length >= MIN_LEAD_CHARS
  )
    return { title: lead, line: best.line, asides: [rest.join(' | ')] }
  const bare = withoutOwnLink(best.line)
  if (bare !== best.line.text) return { title: bare, line: best.line }
  const [, own, site = ''] = /^(.{12,}) [-–—|] (.+)$/.exec(best.line.text) ?? []
  if (own !== undefined && keyOf(site) !== '' && sureSiteKeys.includes(keyOf(site)))
    return { title: own, line: best.line, asides: [site] }
  return {
    ...splitHeading(best.line, (text) => ownKeys.includes(keyOf(text)) || keyOf(text) === keyOf(lead)),
    line: best.line,
  }
}

function bestLine(lines: Line[], names: Titles): { line: Line; score: number } | undefined {
  let best: { line: Line; score: number } | undefined
  for (const line of lines) {
    const score = isCandidate(line, names) ? scoreOf(line, names) : 0
    if (score > (best?.score ?? MIN_SCORE)) best = { line, score }
  }
  if (best === undefined || isHeading(best.line)) return best
  // A plain line that says the title, just above an `h1`, ends a trail of breadcrumbs.
  const { index } = best.line
  const heading = lines.slice(index + 1, index + LINES_BELOW_TRAIL).find(({ tag }) => tag === 'h1')
  return heading && isCandidate(heading, names) && scoreOf(heading, names) > MIN_SCORE
    ? { ...best, line: heading }
    : best
}

function isCandidate(line: Line, { lengths, longest }: Titles): boolean {
  const {
    text: { length },
    tag,
  } = line
  if (length < 2 || length >= MAX_TITLE_CHARS || line.controls > 0 || tag === 'pre') return false
  if (tag !== 'h1' && length > longest + 4) return false
  for (const own of lengths) if (Math.abs(own - length) <= 2) return true
  return isHeading(line)
}

function scoreOf(line: Line, { titles, keys, ownKeys, siteKeys, url, path }: Titles): number {
  const { tag } = line
  const text = withoutOwnLink(line)
  const key = keyOf(text)
  // The title of a page of results holds the query, and so may a result's.
  if (key === '' || (SEARCH_URL.test(url) && line.links.some((link) => !link.url.startsWith(url)))) return 0
  const share = ownKeys.includes(key)
    ? 1
    : Math.max(0, ...keys.map((whole) => (whole.includes(key) ? key.length / whole.length : 0)))
  const isSiteName =
    siteKeys.includes(key) ||
    line.links.some((link) => link.url !== url && /^\w+:\/\/[^/]+\/$/.test(link.url))
  let score = share >= 0.4 ? 1 + 2 * share : 0
  // A heading that the title starts with is the page's own name, however much the title adds to it.
  if (isHeading(line) && key.length >= MIN_LEAD_CHARS && titles.some((title) => isLeadOf(title, text)))
    score = Math.max(score, 2.2)
  if (isHeading(line) && isMarkedTitle(line) && line.links.every((link) => link.url.startsWith(url)))
    score += 1
  if (
    tag === 'h1' &&
    score === 0 &&
    ownKeys.some((own) => own.length * 4 > key.length && key.startsWith(own))
  )
    score = 1
  if (tag === 'h1') score += 1.6 + Math.max(0, ...titles.map((title) => wordOverlap(text, title)))
  else if (isHeading(line)) score += titles.length === 0 && line.index < 3 ? 1.5 : 0.5
  else if (line.parent.tag !== '') score -= 1
  if (isHeading(line) && score > 1 && isInPath(key, path)) score += 1
  if (isSiteName) score -= 3
  if (score > 0 && isInMenu(line)) score -= 1
  if (line.links.some((link) => !link.url.startsWith(url))) score -= 0.4
  return score
}

function isInMenu({ parent }: Line): boolean {
  for (let box: Box | undefined = parent; box; box = box.parent) if (box.source.tag === 'nav') return true
  return false
}

/** A wiki ends each heading with a link such as "[edit]". */
function withoutOwnLink({ text, linkChars }: Line): string {
  const bare = linkChars > 0 && text.endsWith(']') ? text.replace(/ ?\[[^[\]]{1,30}\]$/, '') : text
  return bare !== '' && linkChars <= text.length - bare.length ? bare : text
}

function isLeadOf(title: string, text: string): boolean {
  return title.startsWith(text) && /^ [-–—|:·•»«@]/.test(title.slice(text.length))
}

function isMarkedTitle({ parent: { source } }: Line): boolean {
  return source.attribute('itemprop') === 'headline' || TITLE_CLASS.test(source.attribute('class') ?? '')
}
