import { MAX_BLOCK_WEIGHT, weightOf } from '../../model/block/budget.ts'
import { leavesOf, type Piece } from '../../model/snapshot/snapshot.ts'
import { formSpans } from '../forms/spans.ts'
import type { Region } from './split.ts'

const utf8 = new TextDecoder()

/**
 * Whether a piece that another peer made has the region's role, text and links, and each of its forms whole,
 * in blocks that fit the budget unless they hold a form.
 * A block may repeat a table's header, and a link that was cut in two.
 */
export function conserves(region: Region, piece: Piece): boolean {
  // The outline takes the role from the piece itself, not from its blocks.
  if (piece.role !== region.role) return false
  const leaves = leavesOf(piece)
  const whole = essenceOf(region.html)
  const urls = new Set<string>()
  const forms: string[] = []
  let position = 0
  let lastHeader = ''
  for (const { role, body } of leaves) {
    const html = typeof body === 'string' ? body : utf8.decode(body)
    const ownForms = formsIn(html)
    if (role !== region.role || weightOf(html) - weightOf(ownForms) > MAX_BLOCK_WEIGHT) return false
    forms.push(ownForms)
    for (const url of urlsIn(html)) urls.add(url)
    const [, header = ''] = /^(?:<[^/>][^>]*>)*?<table[^>]*>(<thead>.*?<\/thead>)/s.exec(html) ?? []
    const repeated = essenceOf(header)
    const text = essenceOf(html)
    const isRepeated =
      repeated !== '' && (repeated === lastHeader || whole.slice(0, position).includes(repeated))
    if (isRepeated) lastHeader = repeated
    const fresh = [text, ...(isRepeated ? [text.slice(repeated.length)] : [])].find((part) =>
      whole.startsWith(part, position),
    )
    if (fresh === undefined) return false
    position += fresh.length
  }
  if (forms.join('') !== formsIn(region.html)) return false
  const wanted = new Set(urlsIn(region.html))
  return position === whole.length && wanted.size === urls.size && [...urls].every((url) => wanted.has(url))
}

function formsIn(html: string): string {
  return formSpans(html)
    .map(({ start, end }) => html.slice(start, end))
    .join('')
}

function essenceOf(html: string): string {
  return html.replace(/<[^<>]*>|\s+/g, '')
}

function urlsIn(html: string): string[] {
  return Array.from(
    html.matchAll(/<(?:a href|img src|form action)="([^"<>]*)"/g),
    (match) => match[1] as string,
  )
}
