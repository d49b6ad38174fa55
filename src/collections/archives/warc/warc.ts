import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { hasCode } from '../../../model/errors.ts'
import { type PageUrl, parsePageUrl } from '../../../model/page-url.ts'
import { type Archive, type Item, type OpenOptions, UnpackBudget } from '../archive.ts'
import { readFields } from '../byte-reader.ts'
import { type Capture, Captures } from './captures.ts'
import { type Answer, readAnswer, readPayload } from './payload.ts'
import { readRecords, targetOf, type WarcRecord } from './records.ts'

const REDIRECTS = [301, 302, 303, 307, 308]
const CHUNK_BYTES = 256 * 1024

/** One or more WARC files that belong together. Each can be read more than once. */
export interface WarcFiles {
  bytes: number
  files: Array<{ size: number; read(budget: UnpackBudget): AsyncIterable<Buffer> }>
}

export async function openWarc(path: string, options: OpenOptions = {}): Promise<Archive> {
  const { size } = await stat(path)
  const read = () => createReadStream(path, { highWaterMark: CHUNK_BYTES })
  return indexWarcs({ bytes: size, files: [{ size, read }] }, options)
}

/** Reads all once, to check it and to choose among captures. `items` reads it again. */
export async function indexWarcs(warcs: WarcFiles, options: OpenOptions): Promise<Archive> {
  const captures = new Captures()
  try {
    let title: string | undefined
    const budget = new UnpackBudget(warcs.bytes)
    for await (const [number, record] of numbered(warcs, budget, options)) {
      const { fields, block } = record
      const type = fields.get('warc-type') ?? ''
      if (type === 'warcinfo') title ??= (await readFields(block, true))?.get('title')
      else if (type === 'request' && /^(?!GET )[A-Z]+ /.test((await block.peek(16)).toString('latin1'))) {
        captures.noteNotGet(fields.get('warc-record-id'))
        captures.noteNotGet(fields.get('warc-concurrent-to'))
      } else if (['response', 'resource', 'revisit'].includes(type)) {
        const capture = await captureOf(number, record, budget)
        if (capture) captures.add(capture)
      }
    }
    return {
      title,
      bytes: warcs.bytes,
      count: await captures.choose(options.signal),
      starts: captures.starts(),
      items: () => itemsOf(warcs, captures, options.signal),
      close: async () => captures.close(),
    }
  } catch (error) {
    captures.close()
    throw error
  }
}

async function* itemsOf(
  warcs: WarcFiles,
  captures: Captures,
  signal: AbortSignal | undefined,
): AsyncGenerator<Item> {
  const budget = new UnpackBudget(warcs.bytes)
  for await (const [number, record] of numbered(warcs, budget, { signal })) {
    const [first, ...others] = captures.usersOf(number)
    const answer = first && (await readAnswer(record))
    if (!answer) continue
    yield {
      kind: 'content',
      urls: [first.url, ...others.map(({ url }) => url)],
      contentType: answer.headers.get('content-type'),
      disposition: answer.headers.get('content-disposition'),
      savedAt: first.time || undefined,
      size: first.size,
      chunks: readPayload(record, answer, budget),
    }
  }
  yield* captures.withoutBody()
}

async function* numbered(
  { files }: WarcFiles,
  budget: UnpackBudget,
  { signal, onChecked }: OpenOptions,
): AsyncGenerator<[number, WarcRecord]> {
  const total = files.reduce((sum, { size }) => sum + size, 0)
  let [number, done] = [0, 0]
  async function* watched(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      signal?.throwIfAborted()
      done += chunk.length
      onChecked?.(done, total)
      yield chunk
    }
  }
  for (const file of files) {
    for await (const record of readRecords(watched(file.read(budget)), budget)) yield [++number, record]
  }
}

/** Undefined for what is not of the web, such as a crawler's own log. */
async function captureOf(
  number: number,
  record: WarcRecord,
  budget: UnpackBudget,
): Promise<Capture | undefined> {
  const { fields } = record
  const url = webAddress(targetOf(fields))
  if (url === undefined) return undefined
  return {
    record: number,
    url,
    time: Date.parse(fields.get('warc-date') ?? '') || 0,
    id: fields.get('warc-record-id') ?? '',
    request: fields.get('warc-concurrent-to') ?? '',
    digest: fields.get('warc-payload-digest') ?? '',
    outcome: await outcomeOf(url, record, budget),
  }
}

async function outcomeOf(
  url: PageUrl,
  record: WarcRecord,
  budget: UnpackBudget,
): Promise<Capture['outcome']> {
  const { fields } = record
  const answer = await readAnswer(record)
  const isRevisit = fields.get('warc-type') === 'revisit'
  if (isRevisit && (answer === undefined || answer.status < 300 || answer.status === 304)) {
    const original = webAddress(targetOf(fields, 'warc-refers-to-target-uri')) ?? url
    return { revisits: { id: fields.get('warc-refers-to') ?? '', url: original } }
  }
  if (answer === undefined) return { failure: 'its record holds no HTTP answer' }
  if (fields.has('warc-segment-number')) return { failure: 'it is split over several records' }

  let size = 0
  let broken: string | undefined
  try {
    if (!isRevisit) for await (const chunk of readPayload(record, answer, budget)) size += chunk.length
  } catch (error) {
    if (!hasCode(error, 'bad-encoding')) throw error
    broken = error.message
  }
  const { status, headers } = answer
  const location = REDIRECTS.includes(status) && webAddress(headers.get('location') ?? '', url)
  if (location && location !== url) return { location }
  if (![200, 203, 206].includes(status)) return { failure: `the origin answered ${status}` }
  if (fields.has('warc-truncated') || isPart(answer)) return { failure: 'only a part of it was captured' }
  return broken ? { failure: broken } : { size, isPage: /html/i.test(headers.get('content-type') ?? '') }
}

/** Browsers ask for films by range, and often get the whole. */
function isPart({ status, headers }: Answer): boolean {
  const [, last, size] = /^bytes 0-(\d+)\/(\d+)$/.exec(headers.get('content-range') ?? '') ?? []
  return status === 206 && Number(last) + 1 !== Number(size)
}

export function webAddress(text: string, base?: string): PageUrl | undefined {
  try {
    return parsePageUrl(text, base)
  } catch {
    return undefined
  }
}
