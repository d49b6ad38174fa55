import type { Page } from '../../../model/page.ts'
import { type Content, type Html, html } from '../../../render/html.ts'
import { openShell } from '../../../render/shell.ts'
import { type StyleRules, styleFor } from '../../../render/style.ts'
import { hasOrigin } from '../collections/outside.ts'
import { IMAGE_CHOICES, type ImageChoice, linkPath, pathOf, type ReadQuery, readPath } from '../links.ts'
import { inLanguage } from '../own-page.ts'
import { renderFeedLink, renderPdfLinks } from './source.ts'
import { ageOfPage, leavingMark, originalPath, pathTo, provenanceFor, type View } from './view.ts'

const STYLE_RULES: StyleRules = [
  // The escape is an arrow to the upper right, and the selector that asks for text and not an emoji.
  [
    /class="w-out"/,
    '.w-out{text-decoration-style:dotted}.w-out:after{content:"\\2197\\fe0e";font-size:.8em}',
  ],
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
    .w-list[dir=rtl] small{float:left;margin:.2em .5em 0 0}
    nav .w-bar{margin:.6em 0 0}`,
  ],
]

export interface Top {
  title?: string
  /** A second line for the bar. */
  more?: Content
  /** What the page will hold, if that is known, so that its style can leave out the rest. */
  content?: Html
  /** It has none of the page's text, so it is in the reader's language throughout. */
  isOwn?: boolean
}

const MAX_NAME_CHARS = 60
/** A longer title of a collection would take a line of its own at 320 px, so its name stands instead. */
const MAX_BAR_TITLE_CHARS = 24

/** A rendered screen is kept this long, so a finer age would be wrong, and would change its ETag for nothing. */
const AGE_STEP_MS = 10 * 60_000

/** All that comes before a page's content: the shell, the bar, and what the reader must be told. */
export function renderTop(view: View, { title = titleOf(view.page), more, content, isOwn }: Top = {}): Html {
  const { page, words } = view
  const ageMs = ageOfPage(view)
  const noteAge = (key: 'note.stale' | 'note.earlier'): Html => {
    const age =
      ageMs === undefined ? words.say('note.noAge') : words.say('note.age', { ago: words.ago(ageMs) })
    const from =
      page.kept &&
      words.parts('collections.fallback', { name: html`<bdi>${page.kept.collection.root.name}</bdi>` })
    return note(view, html`${words.say(key)} ${from && html`${from} `}${age}`)
  }
  const { problem } = page.contents.head
  const notes = [
    view.hasChanged && note(view, words.say('note.changed')),
    page.stale && noteAge('note.stale'),
    view.isEarlier && noteAge('note.earlier'),
    renderEarlier(view),
    problem && note(view, words.say(`problem.${problem}`)),
  ]
  const style = styleFor(content && html`${notes}${content}`.toString(), STYLE_RULES)
  const { language, direction } = isOwn ? words : page.contents.head
  const original =
    hasOrigin(page.contents.head.url) &&
    html` · <a href="${originalPath(view)}">${words.say('originalOn', { host: hostNameOf(page) })}</a>`
  return html`${openShell({ title, language, direction }, style)}
    <header class="w-bar w-small" ${inLanguage(words)}>
      <a href="${pathOf('/', { images: view.choice })}"><b dir="auto">${view.node.name}</b></a>${renderCollectionLink(view)}${original}${renderPdfLinks(view)}${more && html`<br>${more}`}
    </header>
    ${notes}`
}

/** Names the collection that the reader is in, and leads to its start. */
function renderCollectionLink({ page: { kept }, choice }: View): Content {
  if (kept === undefined) return undefined
  const { title, name } = kept.collection.root
  const start = readPath({ collection: kept.ref, images: choice })
  return html` · <a href="${start}"><bdi>${title && title.length <= MAX_BAR_TITLE_CHARS ? title : name}</bdi></a>`
}

/** A captive portal answers every address with its login page, so what that replaced stays one tap away. */
function renderEarlier(view: View): Content {
  const links = view.page.record.earlier?.map(
    ({ snapshot, title }, index) =>
      html`${index > 0 && ' · '}<a href="${pathTo(view, { copy: snapshot })}"><bdi>${title || view.words.say('untitled')}</bdi></a>`,
  )
  return links && note(view, view.words.parts('note.replaced', { links }))
}

export function note({ words }: View, content: Content): Html {
  return html`<p class="w-note" ${inLanguage(words)}>${content}</p>`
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
  return html`<a class="w-go" ${inLanguage(view.words)} rel="next" href="${linkPath(next, view.choice, provenanceFor(view, view.page.contents.snapshot, next))}">${view.words.say('nextPage')}${leavingMark(view, next)}</a>`
}

/** Links to the view that `here` names, which change only its images. */
export function renderImageChoices(view: View, here: ReadQuery): Html {
  const choices = (Object.keys(IMAGE_CHOICES) as ImageChoice[]).map((images, index) => [
    index > 0 && ' · ',
    images === view.images
      ? html`<b>${view.words.say(`images.${images}`)}</b>`
      : html`<a href="${pathTo(view, { ...here, images })}">${view.words.say(`images.${images}`)}</a>`,
  ])
  return html`${view.words.parts('images.choices', { choices })}`
}

/** How old the copy is, and the way to all else that is known of it. */
export function renderFoot(view: View, more?: Content): Html {
  const { words, page } = view
  const about = pathTo(view, { view: 'about', blockid: page.contents.snapshot })
  return html`<footer class="w-small" ${inLanguage(words)}>
      ${renderFeedLink(view)}${more && html`<p>${more}</p>`}
      <p>${savedWhen(view)} · <a rel="nofollow" href="${about}">${words.say('about')}</a></p>
    </footer>`
}

function savedWhen(view: View): string {
  const { words } = view
  const ageMs = ageOfPage(view)
  if (ageMs === undefined) return words.say('savedSometime')
  if (ageMs < AGE_STEP_MS) return words.say('savedNow')
  return words.say('saved', { ago: words.ago(ageMs - (ageMs % AGE_STEP_MS)) })
}
