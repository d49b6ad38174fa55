import { html } from '../../../render/html.ts'
import { addressKindOf, type Fields } from '../../../rules/schema.ts'
import type { Item } from '../../../rules/take.ts'
import { itemsFromHtml } from '../adapt/list-blocks.ts'
import { textOfHtml } from '../adapt/page-text.ts'
import type { Rule } from '../site-file/site-schema.ts'
import { blockHtml, type SiteRewrite } from './block-html.ts'
import { listHtml } from './default-parts.ts'
import { Markup } from './liquid.ts'

/** Some of a page's HTML. `block` names the rule's block that it belongs to. */
export interface Part {
  block?: string | undefined
  html: string
}

/** A rule's block as a template sees it. */
export interface BlockView {
  type: string
  description: string | undefined
  html: Markup
  text: string
  items?: Item[]
}

/** The rule's blocks that are on this screen. */
export function viewBlocks(
  rule: Rule | undefined,
  parts: Part[],
  rewrite: SiteRewrite,
): Record<string, BlockView> {
  const views: Record<string, BlockView> = {}
  for (const [name, block] of Object.entries(rule?.blocks ?? {})) {
    const own = parts.filter((part) => part.block === name).map((part) => part.html)
    if (own.length === 0) continue
    const items =
      block.type === 'list'
        ? itemsFromHtml(own.join('')).map((item) => mobileItem(item, block.fields, rewrite))
        : undefined
    const shown = items ? listHtml(items).toString() : own.map((part) => blockHtml(part, rewrite)).join('')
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

function mobileItem(item: Item, fields: Fields, rewrite: SiteRewrite): Item {
  const mobile: Item = {}
  for (const [name, field] of Object.entries(fields)) {
    const [value, kind] = [Object.hasOwn(item, name) ? item[name] : undefined, addressKindOf(name, field)]
    // The item may come from a peer, so its addresses are checked again.
    if (value === undefined || (kind !== undefined && !/^https?:\/\//.test(value))) continue
    mobile[name] =
      kind === 'link' ? rewrite.link(value) : ((kind && rewrite.image({ src: value }, true)?.src) ?? value)
  }
  return mobile
}

/** The blocks in the rule's order. `title` is the page's heading already. Several lists each get theirs. */
export function ruleContent(blocks: Record<string, BlockView>): string {
  const shown = Object.entries(blocks).filter(([name, { type }]) => name !== 'title' || type === 'list')
  const section = ([, { description, items, html: markup }]: [string, BlockView]): string =>
    html`${items && description && shown.length > 1 && html`<h2>${description}</h2>`}` + markup.valueOf()
  return shown.map(section).join('')
}
