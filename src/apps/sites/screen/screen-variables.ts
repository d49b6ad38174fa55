import { parse } from 'tldts'
import { labelOf } from '../../../i18n/labels.ts'
import { wordsFor } from '../../../i18n/portal-words.ts'
import { type Content, Html, html } from '../../../render/html.ts'
import { textOfHtml } from '../adapt/page-text.ts'
import { withBlockId } from '../addresses.ts'
import { nameOf } from '../site-file/site.ts'
import { blockHtml } from './block-html.ts'
import { ruleContent, viewBlocks } from './block-views.ts'
import { menuFor } from './channels.ts'
import { DEFAULT_STYLE } from './default-layout.ts'
import { asidesHtml, menuHtml, pagerHtml } from './default-parts.ts'
import { Markup } from './liquid.ts'
import type { Screen } from './screen.ts'
import { rewriteFor } from './screen-rewrite.ts'
import { templateWords } from './template-words.ts'

const MIN_MAIN_CHARS = 120

/** What a template sees. docs/templates.md lists it, and it is public. */
export function variablesOf(screen: Screen) {
  const { site, url, head, notes, number, count, notice } = screen
  const rewrite = rewriteFor(screen)
  const link = rewrite.address
  const words = wordsFor(head.language)
  const menu = menuFor(notes.channels ?? site.channels, site.origin, notes.channelAt ?? url, rewrite.link)
  const linkTo = (id: string | undefined): string | undefined =>
    id === undefined ? undefined : id === '' ? link(url) : withBlockId(link(url), id)
  const nextPage = screen.within === undefined && head.next !== undefined ? link(head.next) : undefined
  const pager = { number, count, previous: linkTo(screen.previous), next: linkTo(screen.next) ?? nextPage }

  const blocks = viewBlocks(site.rules[(notes.rule ?? 0) - 1], screen.parts, rewrite)
  const content = notes.blocks
    ? ruleContent(blocks)
    : screen.parts.map((part) => blockHtml(part.html, rewrite)).join('')
  const title = screen.within === undefined ? head.title : labelOf(words, screen.within)
  const byline =
    number === 1 &&
    !notes.blocks &&
    !screen.within &&
    [head.author, head.date?.slice(0, 10)].filter(Boolean).join(' · ')
  const heading = html`${title !== '' && !startsWith(content, title) && html`<h1>${title}</h1>`}
    ${byline && html`<p class="w-small">${byline}</p>`}`
  const isSlight = screen.within === undefined && textOfHtml(content).length < MIN_MAIN_CHARS
  const asides = asidesHtml(
    screen.asides.map((aside) => ({
      label: labelOf(words, aside),
      // Where the main content is slight, what the visitor came for may lie in a part beside it.
      isOpen: aside.role === 'form' || (aside.role !== 'navigation' && aside.role !== 'footer' && isSlight),
      ...('html' in aside
        ? { html: new Html(blockHtml(aside.html, rewrite)) }
        : { link: withBlockId(link(url), aside.blockId) }),
    })),
  )

  return {
    blocks,
    channels: menu.channels,
    words: templateWords(words),
    site: {
      name: site.name ?? notes.siteName ?? nameOf(site),
      home: link(`${site.origin}/`),
      domain: screen.entrance.domain,
      origin: site.origin,
      style: new Markup(DEFAULT_STYLE),
    },
    page: {
      ...pager,
      title: head.title,
      url: link(url),
      original: isPublic(url) ? url : undefined,
      language: head.language,
      direction: head.direction,
      author: head.author,
      date: head.date,
      channel: menu.trail.at(-1),
      trail: menu.trail,
      html: markup([heading, new Html(content)]),
      menu: markup(menuHtml(menu)),
      pager: markup(pagerHtml(pager, words)),
      more: markup(asides),
      notice: markup(notice !== undefined && html`<p class="w-note">${words.say(`site.${notice}`)}</p>`),
    },
  }
}

/** An owner may give a back end's own address as the origin, which no visitor could follow. */
function isPublic(url: string): boolean {
  return parse(url).isIcann === true
}

function startsWith(content: string, title: string): boolean {
  const heading = /^(?:<div[^>]*>)*<h[1-3][^>]*>(.*?)<\/h[1-3]>/s.exec(content)?.[1]
  return heading !== undefined && textOfHtml(heading) === title
}

function markup(content: Content): Markup {
  return new Markup(html`${content}`)
}
