import type { Page } from '../../../model/page.ts'
import { ageOf } from '../../../model/record-order.ts'
import { type Content, type Html, html } from '../../../render/html.ts'
import { openShell } from '../../../render/shell.ts'
import { type StyleRules, styleFor } from '../../../render/style.ts'
import { formatBytes, formatDuration } from '../../../usage/units.ts'
import { IMAGE_CHOICES, type ImageChoice, linkPath, pathOf, type ReadQuery } from '../links.ts'
import { originalPath, pathTo, provenanceFor, type View } from './view.ts'

const STYLE_RULES: StyleRules = [
  // Menus are many short links, which take less scrolling side by side.
  [
    /class="w-menu"/,
    `.w-menu ul{padding:0!important}
    .w-menu li{display:inline}
    .w-menu li>a{display:inline-block;max-width:90%;margin:0 .7em 0 0;padding:.3em 0}`,
  ],
  [
    undefined,
    `.w-list{list-style:none;margin:0;padding:0!important}
    .w-list li{margin:0}
    .w-list a{display:block;overflow:hidden;padding:.5em 0;border-bottom:1px solid #999;text-decoration:none}
    .w-list small{float:right;margin:.2em 0 0 .5em}
    nav .w-bar{margin:.6em 0 0}`,
  ],
]

export interface Top {
  title?: string
  /** A second line for the bar. */
  more?: Content
  /** What the page will hold, if that is known, so that its style can leave out the rest. */
  content?: Html
}

const MAX_NAME_CHARS = 60

/** All that comes before a page's content: the shell, the bar, and what the reader must be told. */
export function renderTop(view: View, { title = titleOf(view.page), more, content }: Top = {}): Html {
  const { page, now } = view
  const ageMs = ageOf(page.record, now)
  const age = ageMs === undefined ? 'of unknown age' : `${formatDuration(ageMs / 1000)} old`
  const notes = [
    view.hasChanged && note('The page has changed since you opened it. This is the new one, from its start.'),
    page.stale && note(`The site could not give the page just now. This copy is ${age}.`),
    view.isEarlier && note(`This is not what the site gives now. This copy is ${age}.`),
    renderEarlier(view),
  ]
  const style = styleFor(content && html`${notes}${content}`.toString(), STYLE_RULES)
  return html`${openShell({ title, language: page.contents.head.language }, style)}
    <header class="w-bar w-small" lang="en">
      <a href="${pathOf('/', { images: view.choice })}"><b>w2m</b></a> · <a href="${originalPath(view)}">Original on ${hostNameOf(page)}</a>${more && html`<br>${more}`}
    </header>
    ${notes}`
}

/** A captive portal answers every address with its login page, so what that replaced stays one tap away. */
function renderEarlier(view: View): Content {
  const links = view.page.record.earlier?.map(
    ({ snapshot, title }, index) =>
      html`${index > 0 && ' · '}<a href="${pathTo(view, { copy: snapshot })}"><bdi>${title || 'Untitled'}</bdi></a>`,
  )
  return links && note(html`This address gave a quite different page before. Earlier copy: ${links}`)
}

export function note(content: Content): Html {
  return html`<p class="w-note" lang="en" dir="ltr">${content}</p>`
}

export function titleOf(page: Page): string {
  return page.contents.head.title || hostNameOf(page)
}

/** In its ASCII form, so that no look-alike letters can pass one site off as another. */
export function hostNameOf({ contents }: Page): string {
  const name = new URL(contents.head.url).host.replace(/^www\./, '')
  return name.length > MAX_NAME_CHARS ? `…${name.slice(-MAX_NAME_CHARS)}` : name
}

export function renderHeadline({ page }: View): Html {
  const { author, date } = page.contents.head
  const day = date?.match(/^\d{4}-\d\d-\d\d/)?.[0]
  const byline = [
    author && html`<bdi>${author}</bdi>`,
    author && day && ' · ',
    day && html`<time>${day}</time>`,
  ]
  return html`<h1>${titleOf(page)}</h1>${Boolean(author || day) && html`<p class="w-small">${byline}</p>`}`
}

/** The link to the next page of an article. */
export function renderNextPage(view: View): Content {
  const { next } = view.page.contents.head
  if (next === undefined) return undefined
  return html`<a class="w-go" lang="en" rel="next" href="${linkPath(next, view.choice, provenanceFor(view, view.page.contents.snapshot, next))}">Next page</a>`
}

/** Links to the view that `here` names, which change only its images. */
export function renderImageChoices(view: View, here: ReadQuery): Html {
  const choices = (Object.keys(IMAGE_CHOICES) as ImageChoice[]).map((images, index) => [
    index > 0 && ' · ',
    images === view.images
      ? html`<b>${images}</b>`
      : html`<a href="${pathTo(view, { ...here, images })}">${images}</a>`,
  ])
  return html`Images: ${choices}`
}

/** Who vouches for the page, and what the reader saved. */
export function renderFoot(view: View, more?: Content, sentBytes?: number): Html {
  const { record } = view.page
  const time = new Date(Math.min(record.fetchedAt, view.now)).toISOString().slice(0, 16).replace('T', ' ')
  const signer = record.signer === view.node.peerId ? 'this node,' : 'peer'
  const direct = html` <a rel="nofollow" href="${pathTo(view, { direct: '1' })}">Have this node fetch it now</a>`
  return html`<footer class="w-small" lang="en">
      ${more && html`<p>${more}</p>`}
      ${sentBytes !== undefined && html`<p>${savingOf(sentBytes, record.sourceBytes)}</p>`}
      <p>Fetched ${time} UTC and signed by ${signer} <span style="word-break:break-all">${record.signer}</span>.${view.node.fetches && direct}</p>
    </footer>`
}

/** The original's size is that of its HTML alone: what its scripts and pictures weigh is not known. */
function savingOf(sentBytes: number, sourceBytes: number): string {
  const size = `This screen is about ${formatBytes(Math.ceil(sentBytes / 100) * 100)}`
  const percent = Math.floor(100 * (1 - sentBytes / sourceBytes))
  return percent > 0
    ? `${size}. The original's HTML is ${formatBytes(sourceBytes)}: ${percent}% saved.`
    : `${size}.`
}
