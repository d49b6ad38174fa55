import { TextDecoder } from '@exodus/bytes/encoding.js'
import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js'
import { windows1252fromString } from '@exodus/bytes/single-byte.js'
import type { Html } from '../../render/html.ts'

export interface SampleRequest {
  method: string
  url: URL
  cookie: string
  contentType: string
  body: Buffer
}

export interface Reply {
  status?: number
  headers?: Record<string, string>
  body: Uint8Array | string
}

/** One of the sample sites. It gives nothing for an address that it does not have. */
export type SampleSite = (request: SampleRequest) => Promise<Reply | undefined> | Reply | undefined

const gbkBytes = createMultibyteEncoder('gbk')

const ENCODERS = {
  'utf-8': (text: string): Uint8Array => Buffer.from(text),
  'windows-1252': windows1252fromString,
  // A visitor may type what GBK lacks. That becomes a character reference, as in a browser's forms.
  gbk: (text: string): Uint8Array => gbkBytes(text.replace(/[^\0-\x7f]/gu, referenceUnlessGbk)),
}

function referenceUnlessGbk(character: string): string {
  try {
    gbkBytes(character)
    return character
  } catch {
    return `&#${character.codePointAt(0)};`
  }
}

export function textReply(text: Html | string, type: string, charset: keyof typeof ENCODERS): Reply {
  return { headers: { 'content-type': `${type}; charset=${charset}` }, body: ENCODERS[charset](String(text)) }
}

export function withHeaders(reply: Reply, headers: Record<string, string>): Reply {
  return { ...reply, headers: { ...reply.headers, ...headers } }
}

export function redirectTo(location: string): Reply {
  return { status: 302, headers: { location }, body: '' }
}

/** Reads a query or a posted form as an old GBK server does. UTF-8 sent to it comes out as nonsense. */
export function gbkFields(encoded: string): Map<string, string> {
  const decode = (text = ''): string =>
    fromGbk(
      text
        .replaceAll('+', ' ')
        .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number(`0x${hex}`))),
    )
  const pairs = encoded.replace(/^\?/, '').split('&')
  return new Map(pairs.map((pair) => [decode(pair.split('=')[0]), decode(pair.split('=')[1])]))
}

/** Decodes a string that holds one byte in each character. */
export function fromGbk(bytes: string): string {
  return new TextDecoder('gbk').decode(Buffer.from(bytes, 'latin1'))
}

/** One page of a list. Past the last page it holds no items. */
export function pageOf<T>(
  all: T[],
  asked: string | null,
  size: number,
): { items: T[]; page: number; pages: number } {
  const page = Math.max(1, Math.floor(Number(asked)) || 1)
  return { items: all.slice((page - 1) * size, page * size), page, pages: Math.ceil(all.length / size) }
}
