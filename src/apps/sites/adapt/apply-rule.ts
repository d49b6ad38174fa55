import { cleanParts, repairPart } from '../../../engine/clean/clean.ts'
import { PageForms } from '../../../engine/forms/form-writer.ts'
import { indexPage, type ParsedPage } from '../../../engine/parse/parse.ts'
import { Element } from '../../../engine/parse/tree.ts'
import { messageOf } from '../../../model/errors.ts'
import type { Span } from '../../../rules/markers.ts'
import type { BlockRule } from '../../../rules/schema.ts'
import { type SourcePage, sourcePageOf } from '../../../rules/source-page.ts'
import { type Item, type Missing, takeContent, takeList } from '../../../rules/take.ts'
import type { Rule } from '../site-file/site-schema.ts'
import { textOfHtml } from './page-text.ts'
import { RuleForms, type RulePart } from './rule-forms.ts'

/** What one block of a rule took. `html` is clean, and empty if all of it went to the block that has the rest of its form. */
export type Taken = { name: string; block: BlockRule } & ({ html: string } | { items: Item[] } | Missing)

/** Applies each block of a rule to a page that kept its source. A block that fails takes nothing, and says why. */
export function applyRule(rule: Rule, parsed: ParsedPage): Taken[] {
  const blocks = Object.entries(rule.blocks)
  const page = attempt(() => sourcePageOf(parsed))
  if ('missing' in page) return blocks.map(([name, block]) => ({ name, block, ...page }))
  const picks = blocks.map(([, block]) => attempt(() => pick(page, block)))
  const forms = new RuleForms(page)
  const gathered = attempt(() => forms.gather(picks.map((picked) => ('parts' in picked ? picked.parts : []))))
  return blocks.map(([name, block], index) => {
    const picked = picks[index] as Picked
    if (!('parts' in picked)) return { name, block, ...picked }
    if ('missing' in gathered) return { name, block, ...gathered }
    const taken = attempt(() => clean(gathered[index] as RulePart[], page, forms, `${index + 1}-`))
    const isPlain = 'html' in taken && block.keepLinks === false
    return { name, block, ...(isPlain ? { html: withoutLinks(taken.html) } : taken) }
  })
}

function attempt<Result>(work: () => Result): Result | Missing {
  try {
    return work()
  } catch (error) {
    return { missing: messageOf(error) }
  }
}

/** The block for lack of which the rule cannot show the page, if there is one. */
export function decisiveMiss(taken: Taken[]): (Missing & { name: string }) | undefined {
  const misses = taken.filter((one) => 'missing' in one)
  return misses.length === taken.length ? misses[0] : misses.find(({ block }) => !block.optional)
}

type Picked = { parts: RulePart[] } | { items: Item[] } | Missing

function pick(page: SourcePage, block: BlockRule): Picked {
  if (block.type === 'list') return takeList(page, block)
  const content = takeContent(page, block)
  if ('missing' in content) return content
  return {
    parts: content.parts.map((part, index) => ({
      root: repairPart(part),
      span: content.spans[index] as Span,
    })),
  }
}

/** A block's parts are cleaned as one tree, since one form may run through several. */
function clean(
  parts: RulePart[],
  page: SourcePage,
  forms: RuleForms,
  idPrefix: string,
): { html: string } | Missing {
  if (parts.length === 0) return { html: '' }
  const ownForms = forms.formsIn(parts)
  const root = new Element('#document')
  for (const part of parts) {
    root.children.push(part.root)
    root.chars += part.root.chars
    part.root.parent = root
  }
  const tree = { ...indexPage(root, page), urls: page.urls }
  const html = cleanParts(tree, new PageForms(ownForms, root, tree, idPrefix))
  return textOfHtml(html) === '' && !/<(?:img|form) /.test(html)
    ? { missing: 'what it picked is empty' }
    : { html }
}

/** Clean HTML has a canonical form, in which this finds exactly the tags. */
function withoutLinks(html: string): string {
  return html.replace(/<a(?: [^>]*)?>|<\/a>/g, '')
}
