import { MAX_IMAGE_BYTES } from '../../engine/image/image-source.ts'
import { file } from '../../ingest/formats/file.ts'
import { formatOf } from '../../ingest/formats/index.ts'
import type { Pipeline } from '../../ingest/pipeline.ts'
import { W2mError } from '../../model/errors.ts'
import { mediaTypeOf } from '../../model/media-type.ts'
import type { PageUrl } from '../../model/page-url.ts'
import { contentsOf } from '../../model/snapshot/contents.ts'
import { type Chunks, MAX_FILE_BYTES } from '../../model/snapshot/file.ts'
import type { Snapshot } from '../../model/snapshot/snapshot.ts'
import { MAX_PAGE_BYTES, SNIFF_BYTES } from '../../origin/limits.ts'
import { inBackground } from '../background-work.ts'
import { keptPicture } from '../picture.ts'
import type { Content } from './archive.ts'
import { ByteReader } from './byte-reader.ts'

const UNUSED =
  /^(?:text\/css|font\/.*|.*(?:java|ecma)script|application\/(?:(?:x-)?font.*|vnd\.ms-fontobject|wasm))$/
/** Origins often label pictures and fonts as mere bytes. */
const PICTURE_START = /^(?:\xff\xd8\xff|\x89PNG\r\n|GIF8[79]a|RIFF.{4}WEBP)/s
const FONT_NAME = /\.(?:woff2?|[ot]tf|eot)(?:\?|$)/

export type Sorted =
  { kind: 'unused' | 'too-large' } | { kind: 'page' | 'picture' | 'file'; chunks: AsyncIterable<Buffer> }

/** Tells from its labels and first bytes what some content becomes. Read it from the `chunks` that this gives. */
export async function sort(content: Content): Promise<Sorted> {
  const { contentType, disposition, size, urls } = content
  const type = mediaTypeOf(contentType)
  if (UNUSED.test(type) || FONT_NAME.test(urls[0])) return { kind: 'unused' }
  if (size > MAX_FILE_BYTES) return { kind: 'too-large' }
  const reader = new ByteReader(buffersOf(content.chunks))
  const [bytes, chunks] = [await reader.peek(SNIFF_BYTES), reader.rest()]
  if (type.startsWith('image/') || PICTURE_START.test(bytes.toString('latin1', 0, 16)))
    return { kind: size <= MAX_IMAGE_BYTES ? 'picture' : 'file', chunks }
  const isPage = size <= MAX_PAGE_BYTES && formatOf({ contentType, disposition, bytes }) !== file
  return { kind: isPage ? 'page' : 'file', chunks }
}

async function* buffersOf(chunks: Chunks): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length)
}

export interface Converted {
  snapshot?: Snapshot
  /** Whether the bytes themselves are to be kept: those of a PDF, or of what cannot be shown but can be saved. */
  isFile?: boolean
  /** The page that this one only stands in for. */
  follow?: PageUrl
  failure?: string
}

const NOTICES = { 'bot-check': 'it is a check for robots', 'needs-script': 'it is empty without scripts' }

export async function convert(
  pipeline: Pipeline,
  kind: 'page' | 'picture',
  {
    url,
    bytes,
    contentType,
    disposition,
  }: Pick<Content, 'contentType' | 'disposition'> & { url: PageUrl; bytes: Buffer },
  signal: AbortSignal,
): Promise<Converted> {
  const options = inBackground(signal)
  try {
    if (kind === 'picture') return { snapshot: await keptPicture(pipeline, url, bytes, options) }
    const { snapshot, follow, notice } = await pipeline.convert(
      { url, bytes, contentType, disposition },
      options,
    )
    if (notice) return { failure: NOTICES[notice] }
    if (follow && follow !== url) return { follow }
    const { head } = contentsOf(snapshot)
    return head.kind === 'page'
      ? { snapshot, isFile: head.mediaType === 'application/pdf' }
      : { isFile: true }
  } catch (error) {
    signal.throwIfAborted()
    if (!(error instanceof W2mError)) throw error
    return /html/i.test(contentType ?? '') ? { failure: error.message } : { isFile: true }
  }
}
