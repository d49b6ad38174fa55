import type { Fields, Findings } from '../peers/messages.ts'
import type { Source } from '../source.ts'
import { parseJsonOrJsonp, pickAll } from './json-path.ts'

/** Reads the records of a JSON or JSONP answer, and the address of the next one. */
export function jsonRecords(text: string, url: string, rule: NonNullable<Source['json']>): Findings {
  const root = parseJsonOrJsonp(text)
  const found = pickAll(root, rule.items)
  if (found.length === 0) return { missing: `"items" matched nothing: ${rule.items}` }
  const records = found.flat().map((item): Fields => {
    const values = Object.entries(rule.fields).map(([name, pick]) => [name, fieldOf(item, name, pick, url)])
    return Object.fromEntries(values.filter(([, value]) => value !== undefined))
  })
  return {
    records: records.filter((record) => Object.keys(record).length > 0),
    next: rule.next === undefined ? undefined : fieldOf(root, 'link', rule.next, url),
  }
}

function fieldOf(item: unknown, name: string, pick: string, url: string): string | undefined {
  const isAddress = name === 'link' || name === 'image'
  const textAt = (path: string): string | undefined => {
    const texts = pickAll(item, path)
      .flat()
      .flatMap((value) => textOfValue(value, name) ?? [])
    return texts.length > 1 && !isAddress ? texts.join(name === 'category' ? ' > ' : ', ') : texts[0]
  }
  let isWhole = true
  const text = pick.includes('{')
    ? pick.replace(/\{([^{}]*)\}/g, (_, path: string, at: number) => {
        const part = textAt(path)
        isWhole &&= part !== undefined
        // A value in a query is data; one in a path may be a whole path.
        return isAddress && pick.lastIndexOf('?', at) >= 0
          ? encodeURIComponent(part?.toWellFormed() ?? '')
          : (part ?? '')
      })
    : textAt(pick)
  if (text === undefined || !isWhole) return undefined
  if (!isAddress) return text
  const address = URL.parse(text, url)?.href
  return address?.startsWith('http') ? address : undefined
}

/** The text of a JSON scalar, or nothing. */
export function textOfValue(value: unknown, field: string): string | undefined {
  if (typeof value === 'string') return value.trim() || undefined
  if (typeof value === 'boolean') return field === 'link' || field === 'image' ? undefined : String(value)
  if (typeof value !== 'number') return undefined
  // The number 1.299 is not in doubt, though the text would be.
  return field === 'price' ? String(value).replace(/\.\d{3}$/, '$&0') : String(value)
}
