import { cleanHtml } from '../../../engine/clean/clean.ts'
import { collapseSpace } from '../../../engine/parse/tree.ts'
import { hostIn, UrlResolver } from '../../../engine/parse/urls.ts'
import type { Region } from '../../../engine/split/split.ts'
import { escapeText, escapeValue, ITEMS_CLASS, unescapeCanonical } from '../../../model/block/allow-list.ts'
import { weightOf } from '../../../model/block/budget.ts'
import { lastPartOf, type PageUrl } from '../../../model/page-url.ts'
import { formatBytes } from '../../../usage/units.ts'
import { parseFeedDate } from './date.ts'
import { entryHeading } from './entries.ts'
import type { Entry, Feed } from './parse.ts'

/** The list is for choosing, so an entry has a few lines in it. A longer text follows the list, whole. */
const EXCERPT_CHARS = 240
const MAX_INLINE_WEIGHT = 1000
const TITLE_CHARS = 200
const MAX_ATTACHMENTS = 3

/** The list of a feed's entries, in the feed's order, and then the texts that were too long for it. */
export function writeFeed(feed: Feed, url: PageUrl): { title: string; regions: Region[] } {
  const own = new UrlResolver(url)
  const urls = rebased(own, feed.base)
  const title = excerptOf(clean(feed.title, url), TITLE_CHARS) || hostIn(url)
  const about = excerptOf(clean(feed.description, url), EXCERPT_CHARS)
  const written = feed.entries.map((entry, index) =>
    writeEntry(entry, index + 1, rebased(urls, entry.base), own),
  )
  const items = written.map(({ item }) => item).join('')
  const texts = written.map(({ text }) => text).join('')
  const html =
    (about && about !== title ? `<p>${escapeText(about)}</p>` : '') +
    (items && `<ul class="${ITEMS_CLASS}">${items}</ul>`)
  const regions: Region[] = html === '' ? [] : [{ role: 'main', label: title, html }]
  if (texts !== '') regions.push({ role: 'aside', label: '', kind: 'texts', html: texts })
  return { title, regions }
}

function writeEntry(
  entry: Entry,
  number: number,
  urls: UrlResolver,
  own: UrlResolver,
): { item: string; text: string } {
  const url = urls.resolve(entry.url, 'src')
  // Without `xml:base`, a text's links are as they were on its own page.
  const base = entry.base === undefined && urls.base === own.base ? (url ?? urls.base) : urls.base
  const [summary, content] = [clean(entry.summary, base), clean(entry.content, base)]
  const whole = content || summary
  const short = excerptOf(summary, EXCERPT_CHARS) || excerptOf(content, EXCERPT_CHARS)
  const title =
    excerptOf(clean(entry.title, base), TITLE_CHARS) ||
    excerptOf(whole, 60) ||
    url?.slice(0, TITLE_CHARS) ||
    `${number}`
  const author = entry.author && collapseSpace(entry.author).slice(0, 80)
  const heading = entryHeading(number, { title, url, date: parseFeedDate(entry.date) }, author)

  const fits =
    weightOf(whole) <= MAX_INLINE_WEIGHT &&
    excerptOf(whole, 2 * EXCERPT_CHARS).length < 2 * EXCERPT_CHARS - 40
  const anchor = `text-${number}`
  const excerpt = `<p>${escapeText(short.replace(/…$/, ''))} ${link(own.resolve(`#${anchor}`), '[…]')}</p>`
  const enclosed = entry.attachments.find(({ type }) => type?.startsWith('image/'))?.url
  const src = fits && whole.includes('<img ') ? undefined : urls.resolve(entry.picture ?? enclosed, 'src')
  const picture = src ? `<img src="${escapeValue(src)}" alt="">` : ''
  const body = !fits ? excerpt : content && summary && !textOf(content) ? summary + content : whole
  return {
    item: `<li><p>${picture}${heading}</p>${body}${attachmentsHtml(entry, urls)}</li>`,
    text: fits ? '' : `<h2><a id="${anchor}"></a>${link(url, title)}</h2>${whole}`,
  }
}

/** A podcast's sound, for instance, by its name and size. */
function attachmentsHtml({ attachments }: Entry, urls: UrlResolver): string {
  const files = attachments.filter(({ type }) => !type?.startsWith('image/')).slice(0, MAX_ATTACHMENTS)
  const paragraphs = files.map(({ url, bytes = 0 }) => {
    const href = urls.resolve(url, 'src')
    const name = href && (lastPartOf(href).slice(-60) || hostIn(href))
    return name ? `<p>${link(href, name)}${bytes > 1000 ? ` (${formatBytes(bytes)})` : ''}</p>` : ''
  })
  return paragraphs.join('')
}

function rebased(urls: UrlResolver, base: string | undefined): UrlResolver {
  return base === undefined ? urls : new UrlResolver(urls.resolve(base, 'src') ?? urls.base)
}

/** An entry's own anchors must not pass for those of the list. */
function clean(html: string | undefined, url: string): string {
  return html ? cleanHtml(html.toWellFormed(), { url }).replace(/<a id="(?:entry|text)-\d+"><\/a>/g, '') : ''
}

function link(url: string | undefined, text: string): string {
  return url === undefined ? escapeText(text) : `<a href="${escapeValue(url)}">${escapeText(text)}</a>`
}

function textOf(html: string): string {
  const spaced = html.replace(/<(?:br|\/(?:p|h\d|li|d[td]|t[dh]|pre|figcaption))>/g, ' ')
  return collapseSpace(unescapeCanonical(spaced.replace(/<[^>]*>/g, '')))
}

function excerptOf(html: string, maxChars: number): string {
  const text = textOf(html)
  return text.length <= maxChars
    ? text
    : `${text.slice(0, maxChars).replace(/ \S{0,20}$|[\ud800-\udbff]$/, '')}…`
}
