import type { Label, LabelKind } from '../model/snapshot/label.ts'
import type { Role } from '../model/snapshot/outline.ts'
import { labels } from './messages/en.ts'
import type { CommonWords } from './words.ts'

type Part = Label & { role: Role }
type Kind = LabelKind | Role

/** Labels as the first release stored them and as programs get them, after the role of the parts that have them. */
const ENGLISH_LABELS: Record<string, Kind> = {
  'main Main content': 'main',
  'navigation Menu': 'navigation',
  'list More links': 'list',
  'list Contents': 'contents',
  'aside Also on this page': 'aside',
  'aside Full texts': 'texts',
  'footer About this site': 'footer',
  'comments Comments': 'comments',
  'form Write a comment': 'reply',
  'form Log in': 'login',
  'form Search': 'search',
  'form Subscribe': 'subscribe',
  'form Forms': 'form',
}

/** What a reader calls a part of a page: `Comments (4)`, or `Installing (2/5)`. */
export function labelOf(words: CommonWords, part: Part): string {
  const kind = kindOf(part)
  const label = kind ? words.say(`label.${kind}`) + part.label.slice(nameIn(part).length) : part.label
  return label + numbersOf(part)
}

/** For programs and commands. It needs no `Words`, which keeps them out of the browser client. */
export function englishLabelOf(part: Part): string {
  return (part.label || labels[`label.${storedKindOf(part)}`]) + numbersOf(part)
}

/** A block as the JSON API and the client list it. */
export function describeBlock(block: Part & { id: string; bytes: number }) {
  return { id: block.id, role: block.role, label: englishLabelOf(block), bytes: block.bytes }
}

/** The kind of a label that is w2m's to word. One in the page's own words has none. */
export function kindOf(part: Part): Kind | undefined {
  if (part.label === '') return storedKindOf(part)
  return ENGLISH_LABELS[`${part.role} ${nameIn(part)}`]
}

function storedKindOf({ kind, role }: Part): Kind {
  return `label.${kind}` in labels ? (kind as LabelKind) : role
}

function nameIn({ label }: Part): string {
  return label.replace(/(?: \([\d/]+\)){1,2}$/, '')
}

function numbersOf({ count, part }: Part): string {
  return (count ? ` (${count})` : '') + (part ? ` (${part.join('/')})` : '')
}
