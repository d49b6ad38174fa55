import { isAscii, isUtf8 } from 'node:buffer'
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js'
import chardet from 'chardet'
import { charsetInMeta } from './meta-charset.ts'

export interface Decoded {
  text: string
  /** The WHATWG name, in lower case. */
  charset: string
}

const DEFAULT_CHARSET = 'windows-1252'
const MULTI_BYTE = ['gbk', 'gb18030', 'big5', 'shift_jis', 'euc-jp', 'euc-kr']
/** A label is plainly wrong if more than this share of the characters beyond ASCII fail to decode. */
const MAX_FAULT_SHARE = 0.2
const SAMPLE_BYTES = 4096

/** Decodes in the WHATWG order (BOM, header, `meta`), and detects where the label is absent or plainly wrong. */
export function decodePage(input: Uint8Array, contentType = ''): Decoded {
  const bytes = Buffer.from(input.buffer, input.byteOffset, input.length)
  const decode = (charset: string): Decoded => ({ text: legacyHookDecode(bytes, charset), charset })
  const marked = getBOMEncoding(bytes) ?? unmarkedUtf16(bytes)
  if (marked) return decode(marked)

  if (isPlainlyUtf8(bytes, contentType)) return decode('utf-8')
  const inHeader = charsetInHeader(contentType)
  const isPlainAscii = isAscii(bytes)
  const inMeta = /^\s*text\/plain/i.test(contentType) ? undefined : charsetInMeta(bytes)
  const labels = [inHeader, inMeta].filter((label): label is string => isUsable(label, bytes))
  if (isPlainAscii) return decode(labels[0] ?? (bytes.includes('\x1b$B') ? 'iso-2022-jp' : DEFAULT_CHARSET))

  for (const label of labels) {
    if (!MULTI_BYTE.includes(label) && !label.startsWith('utf-16') && isUtf8(bytes)) return decode('utf-8')
    const decoded = decode(label)
    if (label === DEFAULT_CHARSET ? isWestern(decoded.text) : faultShare(decoded.text) <= MAX_FAULT_SHARE)
      return decoded
  }
  const asUtf8 = decode('utf-8')
  if (faultShare(asUtf8.text) <= MAX_FAULT_SHARE) return asUtf8
  return decode(detect(bytes))
}

function charsetInHeader(contentType: string): string | null {
  return normalizeEncoding(/charset\s*=\s*["']?([^\s"';,]+)/i.exec(contentType)?.[1] ?? '')
}

/** Whether bytes are valid UTF-8 beyond doubt, with no byte order mark. */
export function isPlainlyUtf8(bytes: Buffer, contentType: string): boolean {
  if (getBOMEncoding(bytes) || unmarkedUtf16(bytes) || !isUtf8(bytes)) return false
  // Other charsets almost never form valid UTF-8 by chance, but for a few characters of a multi-byte one.
  return charsetInHeader(contentType) === 'utf-8' || (!isAscii(bytes) && countHighBytes(bytes, 16) === 16)
}

/** UTF-16 markup is full of zero bytes. The `replacement` charset would show nothing at all. */
function isUsable(label: string | null | undefined, bytes: Buffer): boolean {
  if (!label || label === 'replacement') return false
  return !label.startsWith('utf-16') || bytes.includes(0)
}

function unmarkedUtf16(bytes: Buffer): string | undefined {
  if (bytes[0] === 0x3c && bytes[1] === 0 && bytes[3] === 0) return 'utf-16le'
  return bytes[0] === 0 && bytes[1] === 0x3c && bytes[2] === 0 ? 'utf-16be' : undefined
}

function countHighBytes(bytes: Buffer, enough: number): number {
  let count = 0
  for (let index = 0; index < bytes.length && count < enough; index++) count += (bytes[index] as number) >> 7
  return count
}

function faultShare(text: string): number {
  if (!text.includes('\ufffd')) return 0
  let faults = 0
  let wide = 0
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    if (code > 0x7f) wide++
    if (code === 0xfffd) faults++
  }
  return faults / wide
}

/** Servers call anything Latin-1. Western words seldom have four different accented letters in a row. */
function isWestern(text: string): boolean {
  let inRuns = 0
  let total = 0
  for (const [run] of text.matchAll(/[^\0-\x7f\xa0]+/g)) {
    total += run.length
    if (run.length >= 4 && new Set(run).size >= 3) inRuns += run.length
  }
  return inRuns < 8 || inRuns < total / 2
}

/** Markup would drown the evidence, so the detector sees only the texts that have bytes beyond ASCII. */
function detect(bytes: Buffer): string {
  let sample = ''
  for (const [text] of bytes.toString('latin1').matchAll(/[^<>"\n]+/g)) {
    if (/[\x80-\xff]/.test(text)) sample += `${text.slice(0, SAMPLE_BYTES)} `
    if (sample.length > SAMPLE_BYTES) break
  }
  const sampleBytes = Buffer.from(sample, 'latin1')
  const hasRuns = !isWestern(sample) || (sample.match(/[\x80-\xff]/g)?.length ?? 0) > sample.length / 3
  for (const { name, confidence } of chardet.analyse(sampleBytes)) {
    const charset = normalizeEncoding(name)
    if (charset === null || charset === 'replacement' || charset.startsWith('utf-')) continue
    const isLatin = /^(?:windows-125[024]|iso-8859-2)$/.test(charset)
    if (isLatin ? hasRuns || confidence < 20 : !hasRuns && confidence < 50) continue
    if (faultShare(legacyHookDecode(sampleBytes, charset)) < 0.02) return charset
  }
  return DEFAULT_CHARSET
}
