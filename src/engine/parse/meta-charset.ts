import { normalizeEncoding } from '@exodus/bytes/encoding.js'

/** The standard's prescan reads 1,024 bytes, but browsers also obey a later `meta`, by starting again. */
const PRESCAN_BYTES = 64 * 1024

/** The charset that a page names in a `meta` element, or else in an XML declaration. */
export function charsetInMeta(bytes: Buffer): string | undefined {
  const text = bytes.toString('latin1', 0, PRESCAN_BYTES)
  const markup = /<!(?=--)[\s\S]*?(?:-->|$)|<(\/?[a-z][^\s/>]*)|<[!/?][^>]*/gi
  const attribute = /[\s/]*(?:>|$|([^\s/>][^\s/>=]*)(?:\s*=\s*(?:"([^"]*)"?|'([^']*)'?|([^\s>]*)))?)/y
  for (let tag = markup.exec(text); tag !== null; tag = markup.exec(text)) {
    if (tag[1] === undefined) continue
    const values = new Map<string, string>()
    attribute.lastIndex = markup.lastIndex
    let match = attribute.exec(text)
    for (; match?.[1] !== undefined; match = attribute.exec(text)) {
      const name = match[1].toLowerCase()
      if (!values.has(name)) values.set(name, match[2] ?? match[3] ?? match[4] ?? '')
    }
    if (!match?.[0].endsWith('>')) break
    markup.lastIndex = attribute.lastIndex
    const charset = tag[1].toLowerCase() === 'meta' ? charsetOf(labelIn(values)) : undefined
    if (charset !== undefined) return charset
  }
  return charsetOf(/^<\?xml[^>]*encoding\s*=\s*["']([^"']*)/.exec(text)?.[1])
}

function labelIn(values: Map<string, string>): string | undefined {
  if (values.has('charset')) return values.get('charset')
  if (values.get('http-equiv')?.toLowerCase() !== 'content-type') return undefined
  const match = /charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))/i.exec(values.get('content') ?? '')
  return match?.[1] ?? match?.[2] ?? match?.[3]
}

/** A page whose `meta` could be read as ASCII is not UTF-16, whatever it says. */
function charsetOf(label = ''): string | undefined {
  const charset = normalizeEncoding(label)
  if (charset?.startsWith('utf-16')) return 'utf-8'
  return charset === 'x-user-defined' ? 'windows-1252' : (charset ?? undefined)
}
