import { escapeValue } from '../../model/block/allow-list.ts'
import { type Content, html } from '../../render/html.ts'

/** XML has no way to write these, and one of them makes a reader refuse the whole file. */
const NOT_XML = /[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu

export function xmlFile(content: Content): Buffer {
  return Buffer.from(`<?xml version="1.0" encoding="UTF-8"?>\n${html`${content}`}`.replace(NOT_XML, ''))
}

export type Attributes = Record<string, string | undefined>

/** `inner` is XML already. Without it, the element is empty. */
export function element(tag: string, attributes: Attributes, inner?: string): string {
  let start = tag
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) start += ` ${name}="${escapeValue(value)}"`
  return inner === undefined ? `<${start}/>` : `<${start}>${inner}</${tag}>`
}

/** Pages say `en_US` and worse. Undefined for what is no BCP 47 tag. */
export function languageTagOf(text = ''): string | undefined {
  try {
    return Intl.getCanonicalLocales(text.replaceAll('_', '-'))[0]
  } catch {
    return undefined
  }
}
