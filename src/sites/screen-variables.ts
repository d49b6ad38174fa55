import type { Head, Role } from '../blocks/outline.ts'
import { type Rewrite, renderBlock, scaleDown } from '../render/block.ts'
import { type Content, Html, html } from '../render/html.ts'
import { addressKindOf, type Fields } from '../rules/schema.ts'
import type { Item } from '../rules/take.ts'
import { Addresses, type Entrance, withBlockId } from './addresses.ts'
import { menuFor } from './channels.ts'
import { DEFAULT_STYLE } from './default-layout.ts'
import { asidesHtml, listHtml, menuHtml, pagerHtml } from './default-parts.ts'
import { Markup } from './liquid.ts'
import { itemsFromHtml } from './list-blocks.ts'
import type { PageNotes } from './page-notes.ts'
import { textOfHtml } from './page-text.ts'
import { nameOf, type Site } from './site.ts'
import { wordsFor } from './words.ts'

/** All that one response shows. Its HTML has origin addresses, and is not yet trusted. */
export interface Screen {
  site: Site
  entrance: Entrance
  /** The origin's address for what the visitor asked. */
  url: string
  head: Head
  notes: PageNotes
  /** `block` names the rule's block that a part belongs to. */
  parts: Array<{ block?: string | undefined; html: string }>
  asides: Array<{ role: Role; label: string } & ({ html: string } | { blockId: string })>
  /** The label of the part that the screen belongs to, if that is not the main content. */
  within?: string | undefined
  number: number
  count: number
  /** Block IDs. An empty one is the first screen. */
  previous?: string | undefined
  next?: string | undefined
  /** For links to an anchor of this same page: the block that holds it, or '' if this screen does. */
  anchors?: Map<string, string> | undefined
  notice?: 'stale' | 'changed' | undefined
}

interface BlockView {
  type: string
  description: string | undefined
  html: Markup
  text: string
  items?: Item[]
}

/** What a template sees. docs/templates.md lists it, and it is public. */
export function variablesOf(screen: Screen) {
  const { site, url, head, notes, number, count, notice } = screen
  const addresses = new Addresses(site, screen.entrance)
  const link = (address: string): string => {
    const id = screen.anchors?.get(address)
    if (id === undefined) return addresses.link(address)
    const fragment = address.slice(address.indexOf('#'))
    return id === '' ? fragment : withBlockId(addresses.link(url), id) + fragment
  }
  const rewrite: Rewrite = {
    link,
    form: link,
    image: (picture) => ({ ...scaleDown(picture, site.imageWidth), src: addresses.image(picture.src) }),
  }
  const words = wordsFor(head.language)
  const menu = menuFor(notes.channels ?? site.channels, site.origin, notes.channelAt ?? url, link)
  const linkTo = (id: string | undefined): string | undefined =>
    id === undefined ? undefined : id === '' ? link(url) : withBlockId(link(url), id)
  const nextPage = screen.within === undefined && head.next !== undefined ? link(head.next) : undefined
  const pager = { number, count, previous: linkTo(screen.previous), next: linkTo(screen.next) ?? nextPage }

  const blocks = blocksOf(screen, addresses, rewrite)
  const content = notes.blocks
    ? ruleContent(blocks)
    : screen.parts.map((part) => renderBlock(part.html, rewrite)).join('')
  const title = screen.within ?? head.title
  const byline =
    number === 1 &&
    !notes.blocks &&
    !screen.within &&
    [head.author, head.date?.slice(0, 10)].filter(Boolean).join(' · ')
  const heading = html`${title !== '' && !startsWith(content, title) && html`<h1>${title}</h1>`}
    ${byline && html`<p class="w-small">${byline}</p>`}`
  const asides = asidesHtml(
    screen.asides.map((aside) =>
      'html' in aside
        ? { ...aside, html: new Html(renderBlock(aside.html, rewrite)) }
        : { ...aside, link: withBlockId(link(url), aside.blockId) },
    ),
  )

  return {
    blocks,
    channels: menu.channels,
    words,
    site: {
      name: site.name ?? nameOf(site),
      home: link(`${site.origin}/`),
      domain: screen.entrance.domain,
      origin: site.origin,
      style: new Markup(DEFAULT_STYLE),
    },
    page: {
      ...pager,
      title: head.title,
      url: link(url),
      original: url,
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
      notice: markup(notice !== undefined && html`<p class="w-note">${words[notice]}</p>`),
    },
  }
}

/** The rule's blocks that are on this screen. */
function blocksOf(
  { site, notes, parts }: Screen,
  addresses: Addresses,
  rewrite: Rewrite,
): Record<string, BlockView> {
  const views: Record<string, BlockView> = {}
  for (const [name, block] of Object.entries(site.rules[(notes.rule ?? 0) - 1]?.blocks ?? {})) {
    const own = parts.filter((part) => part.block === name).map((part) => part.html)
    if (own.length === 0) continue
    const items =
      block.type === 'list'
        ? itemsFromHtml(own.join('')).map((item) => mobileItem(item, block.fields, addresses))
        : undefined
    const shown = items ? listHtml(items).toString() : own.map((part) => renderBlock(part, rewrite)).join('')
    const { type, description } = block
    views[name] = {
      type,
      description,
      html: new Markup(shown),
      text: textOfHtml(shown),
      ...(items && { items }),
    }
  }
  return views
}

function mobileItem(item: Item, fields: Fields, addresses: Addresses): Item {
  const mobile: Item = {}
  for (const [name, field] of Object.entries(fields)) {
    const [value, kind] = [Object.hasOwn(item, name) ? item[name] : undefined, addressKindOf(name, field)]
    // The item may come from a peer, so its addresses are checked again.
    if (value === undefined || (kind !== undefined && !/^https?:\/\//.test(value))) continue
    mobile[name] = kind === undefined ? value : addresses[kind](value)
  }
  return mobile
}

/** The blocks in the rule's order. `title` is the page's heading already. Several lists each get theirs. */
function ruleContent(blocks: Record<string, BlockView>): string {
  const shown = Object.entries(blocks).filter(([name, { type }]) => name !== 'title' || type === 'list')
  const section = ([, { description, items, html: markup }]: [string, BlockView]): string =>
    html`${items && description && shown.length > 1 && html`<h2>${description}</h2>`}` + markup.valueOf()
  return shown.map(section).join('')
}

function startsWith(content: string, title: string): boolean {
  const heading = /^(?:<div[^>]*>)*<h[1-3][^>]*>(.*?)<\/h[1-3]>/s.exec(content)?.[1]
  return heading !== undefined && textOfHtml(heading) === title
}

function markup(content: Content): Markup {
  return new Markup(html`${content}`)
}
