import type { BlockPreview, Preview } from '../apps/sites/draft/preview.ts'
import { type Site, servedDomains } from '../apps/sites/site-file/site.ts'
import type { Channel } from '../apps/sites/site-file/site-schema.ts'
import { harmless } from '../usage/harmless.ts'
import { countOf } from '../usage/units.ts'

const MAX_TEXT_CHARS = 200

export function describeSite(site: Site): string {
  const countChannels = (channels: Channel[] = []): number =>
    channels.reduce((sum, channel) => sum + 1 + countChannels(channel.channels), 0)
  const counts = [
    countOf(site.rules.length, 'rule'),
    countOf(countChannels(site.channels), 'channel'),
    countOf(Object.keys(site.templates).length, 'template'),
  ]
  return `${site.file}: good. ${site.origin} as ${servedDomains(site).join(', ')}; ${counts.join(', ')}; digest ${site.digest.slice(0, 12)}`
}

/** A preview for a terminal. It quotes the page, so each line is made harmless. */
export function describePreview({
  url,
  charset,
  rule,
  shownBy,
  blocks,
  templateFault,
}: Omit<Preview, 'html'>): string {
  const template = rule?.template === undefined ? '' : `, with ${rule.template}`
  const lines = [
    `Page    ${url} (${charset})`,
    rule ? `Rule    ${rule.number}: ${rule.url}${template}` : 'Rule    none matches',
    `Result  ${shownBy === 'rule' ? 'the rule shows the page' : 'the engine adapts the page'}`,
    ...(templateFault === undefined ? [] : [`Template failed: ${templateFault}`]),
    ...Object.entries(blocks).flatMap(([name, block]) => ['', ...describeBlock(name, block)]),
  ]
  return lines.map((line) => harmless(line)).join('\n')
}

function describeBlock(name: string, block: BlockPreview): string[] {
  const { type, description, missing, items, html = '', text = '', missingFields = {} } = block
  const heading = `${name} (${[type, description].filter(Boolean).join(', ')})`
  if (missing !== undefined) return [`${heading}: NOT FOUND`, `  ${missing}`]
  if (items === undefined) {
    const count = (tag: string): number => html.split(tag).length - 1
    const counts = [
      countOf(text.length, 'character'),
      countOf(count('<a href'), 'link'),
      countOf(count('<img '), 'image'),
    ]
    return [`${heading}: ${counts.join(', ')}`, `  ${shortened(text)}`]
  }
  const names = [...new Set(items.flatMap(Object.keys))]
  const width = Math.max(...names.map((field) => field.length))
  return [
    `${heading}: ${countOf(items.length, 'item')}`,
    ...Object.entries(missingFields).map(([field, cause]) => `  field "${field}" NOT FOUND: ${cause}`),
    ...items.flatMap((item, index) =>
      names.map(
        (field, row) =>
          `${(row === 0 ? `${index + 1}.` : '').padStart(5)} ${field.padEnd(width)}  ${shortened(item[field] ?? '(none)')}`,
      ),
    ),
  ]
}

/** Both ends stay, since they show whether the markers are in the right places. */
function shortened(text: string): string {
  if (text.length <= MAX_TEXT_CHARS) return text
  return `${text.slice(0, MAX_TEXT_CHARS / 2)} … ${text.slice(-MAX_TEXT_CHARS / 2)}`.toWellFormed()
}
