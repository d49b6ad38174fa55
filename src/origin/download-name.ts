import { isUtf8 } from 'node:buffer'
import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js'
import { lastPartOf } from '../model/page-url.ts'
import type { OriginHeaders } from './headers.ts'

const MAX_NAME_CHARS = 120
const MAX_HEADER_CHARS = 4096

/** Whether the origin asks that the answer be saved, and not shown. */
export function isAttachment(headers: OriginHeaders): boolean {
  return /^\s*attachment\b/i.test(headers['content-disposition'] ?? '')
}

/** The name under which a browser would save the answer. It holds no folder and nothing invisible. */
export function downloadNameOf({ url, headers }: { url: string; headers: OriginHeaders }): string {
  const given = givenName(headers['content-disposition']?.slice(0, MAX_HEADER_CHARS) ?? '')
  const name = given?.split(/[/\\]/).at(-1)?.trim() || decodeName(lastPartOf(url))
  // The end is kept, since it has the extension.
  return name
    .slice(-MAX_NAME_CHARS)
    .toWellFormed()
    .replace(/[\p{Cc}\p{Cf}/\\]/gu, '_')
}

/**
 * RFC 6266. The `content-disposition` package refuses a whole header for what servers often send and
 * browsers accept: a last semicolon, a name with spaces and no quotes, or a charset such as GBK.
 */
function givenName(header: string): string | undefined {
  const extended = /(?:^|;)\s*filename\*\s*=\s*"?([\w-]+)'[\w-]*'([^;"]+)/i.exec(header)
  if (extended) return decodeName(extended[2] as string, extended[1])
  const [, quoted, bare] = /(?:^|;)\s*filename\s*=\s*(?:"((?:[^"\\]|\\.)*)|([^;]*))/i.exec(header) ?? []
  const name = quoted?.replace(/\\(["\\])/g, '$1') ?? bare
  return name && decodeName(name)
}

/** `text` has one character a byte, and any byte may be percent-encoded. */
function decodeName(text: string, charset = ''): string {
  const unescaped = text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
  const bytes = Buffer.from(unescaped, 'latin1')
  return new TextDecoder(normalizeEncoding(charset) ?? likelyCharset(bytes)).decode(bytes)
}

/** A name is too short for a detector. Western ones have lone accents, and GBK has runs of byte pairs. */
function likelyCharset(bytes: Buffer): string {
  if (isUtf8(bytes)) return 'utf-8'
  const text = bytes.toString('latin1')
  const isPaired = /^(?:[ -~]|[\x81-\xfe][\x40-\xfe])*$/.test(text)
  return isPaired && /[\x81-\xfe]{4}|(?<![a-z])[\x81-\xfe]{2}(?![a-z])/i.test(text) ? 'gbk' : 'windows-1252'
}
