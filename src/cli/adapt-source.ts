// biome-ignore-all lint/suspicious/noControlCharactersInRegex: the signatures of binary files hold them
import { createReadStream } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { checkPageInput, MAX_PAGE_BYTES } from '../engine/page-input.ts'
import { fileError } from '../files/user-text.ts'
import { FORMATS } from '../ingest/formats/index.ts'
import { W2mError } from '../model/errors.ts'
import { type PageUrl, parsePageUrl } from '../model/page-url.ts'

export interface SavedPage {
  bytes: Uint8Array
  contentType: string | undefined
  /** The address that the file itself names, if it does. */
  url: PageUrl | undefined
}

/** Enough for the head of a page. */
const SNIFF_BYTES = 65_536

const NOT_PAGES: Array<[RegExp, string]> = [
  [/^\x1f\x8b/, 'compressed with gzip; unpack it first, or pass --compressed to curl'],
  [
    /^(?:From|MIME-Version):[\s\S]{0,2000}multipart\/related|^bplist00/i,
    'a web archive; save the page as HTML only',
  ],
  [/^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP)/s, 'an image'],
  [/^(?:PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf)/, 'an archive or an office document; save it as HTML or text'],
]

/** Where browsers and pages note a page's address, the surest first. */
const OWN_ADDRESSES = [
  /<!-- saved from url=\(\d+\)(\S+) -->/,
  /<link(?=[^<>]*\srel=["']?canonical["'\s>])[^<>]*\shref=["']?([^"'\s>]+)/i,
  /<meta(?=[^<>]*=["']?og:url["'\s>])[^<>]*\scontent=["']?([^"'\s>]+)/i,
]

/** Reads a file, or standard input for `-`. The engine finds the charset, as it does for a fetched page. */
export async function readSavedPage(path: string): Promise<SavedPage> {
  const name = path === '-' ? 'standard input' : path
  const chunks: Buffer[] = []
  let size = 0
  try {
    const stream =
      path === '-' ? process.stdin : createReadStream(/^file:/i.test(path) ? fileURLToPath(path) : path)
    for await (const chunk of stream) {
      chunks.push(chunk)
      size += chunk.length
      if (size > MAX_PAGE_BYTES) break
    }
  } catch (error) {
    throw fileError(name, error)
  }
  const bytes = Buffer.concat(chunks)
  checkPageInput(bytes)
  const start = bytes.toString('latin1', 0, SNIFF_BYTES)
  const fault = size === 0 ? 'empty' : faultOf(start)
  if (fault !== undefined) throw new W2mError('bad-file', `${name} is ${fault}`)
  return {
    bytes,
    contentType: /\.(?:txt|text|md|markdown)$/i.test(path) && !isHtml(start) ? 'text/plain' : undefined,
    url: ownAddress(start),
  }
}

/** Why no format can read a file that starts so. */
function faultOf(start: string): string | undefined {
  if (FORMATS.some(({ signature }) => signature?.test(start))) return undefined
  return NOT_PAGES.find(([signature]) => signature.test(start))?.[1] ?? binaryFault(start)
}

/** Notepad saves a page's source as `.txt` unless it is told otherwise. */
function isHtml(start: string): boolean {
  return /^[^\w<]*<(?:!doctype html|html[\s>])/i.test(start.replaceAll('\0', ''))
}

/** Text has hardly any control characters. UTF-16 has many, but starts with its mark or has zeros by the hundred. */
function binaryFault(start: string): string | undefined {
  if (/^(?:\xff\xfe|\xfe\xff|<\0|\0<)/.test(start)) return undefined
  const controls = start.replace(/[^\0-\x08\x0e-\x1a]/g, '').length
  return controls > 16 && controls > start.length / 20 ? 'neither HTML nor text' : undefined
}

function ownAddress(start: string): PageUrl | undefined {
  const text = Buffer.from(start.replaceAll('\0', ''), 'latin1').toString()
  for (const pattern of OWN_ADDRESSES) {
    try {
      return parsePageUrl(pattern.exec(text)?.[1]?.replaceAll('&amp;', '&') ?? '')
    } catch {
      // It is absent or relative, so the next may serve.
    }
  }
  return undefined
}
