import { cleanHtml } from '../engine/clean/clean.ts'
import { escapeValue } from '../model/allow-list.ts'
import { messageOf } from '../model/errors.ts'
import type { BlockRule } from '../rules/schema.ts'
import { readSourcePage, type SourcePage } from '../rules/source-page.ts'
import { type Item, type Missing, takeContent, takeList } from '../rules/take.ts'
import { textOfHtml } from './page-text.ts'
import type { Rule } from './site-schema.ts'

/** What one block of a rule took. `html` is clean. */
export type Taken = { name: string; block: BlockRule } & ({ html: string } | { items: Item[] } | Missing)

/** Applies each block of a rule to a decoded page. A fault of one is that block's reason for taking nothing. */
export function applyRule(rule: Rule, text: string, options: { url: string; charset: string }): Taken[] {
  let page: SourcePage | undefined
  return Object.entries(rule.blocks).map(([name, block]) => {
    try {
      page ??= readSourcePage(text, options)
      return { name, block, ...take(page, block) }
    } catch (error) {
      return { name, block, missing: messageOf(error) }
    }
  })
}

/** The block for lack of which the rule cannot show the page, if there is one. */
export function decisiveMiss(taken: Taken[]): (Missing & { name: string }) | undefined {
  const misses = taken.filter((one) => 'missing' in one)
  return misses.length === taken.length ? misses[0] : misses.find(({ block }) => !block.optional)
}

function take(page: SourcePage, block: BlockRule): { html: string } | { items: Item[] } | Missing {
  if (block.type === 'list') return takeList(page, block)
  const content = takeContent(page, block)
  if ('missing' in content) return content
  const { url, urls, charset } = page
  // A form with no action goes to the page's own address, not to its base.
  const baseTag = urls.base === url ? '' : `<base href="${escapeValue(urls.base)}">`
  const html = content.parts.map((part) => cleanHtml(part + baseTag, { url, charset })).join('')
  if (textOfHtml(html) === '' && !/<(?:img|form) /.test(html)) return { missing: 'what it picked is empty' }
  return { html: block.keepLinks === false ? withoutLinks(html) : html }
}

/** Clean HTML has a canonical form, in which this finds exactly the tags. */
function withoutLinks(html: string): string {
  return html.replace(/<a(?: [^>]*)?>|<\/a>/g, '')
}
