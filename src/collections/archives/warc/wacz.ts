// WARC files in a zip, with their hashes and a list of pages: https://specs.webrecorder.net/wacz/1.1.1/

import { stat } from 'node:fs/promises'
import { crc32 } from 'node:zlib'
import { type Entry, openPromise, type ZipFile } from 'yauzl'
import { z } from 'zod'
import { messageOf, W2mError } from '../../../model/errors.ts'
import {
  type Archive,
  ArchiveFault,
  cutShort,
  damaged,
  explodes,
  type OpenOptions,
  UnpackBudget,
} from '../archive.ts'
import { ByteReader, bytesOf } from '../byte-reader.ts'
import { DigestCheck } from './digest.ts'
import { indexWarcs } from './warc.ts'

export const ZIP_MAGIC = 'PK\x03\x04'
const MANIFEST = 'datapackage.json'
const MANIFEST_DIGEST = 'datapackage-digest.json'
const PAGES = 'pages/pages.jsonl'
const MAX_JSON_BYTES = 16_000_000

const text = z.string().optional().catch(undefined)
/** Version 1.0 has `stats`, `hashing` and `metadata`, where later ones have `hash` and `title`. */
const Manifest = z.object({
  title: text,
  mainPageUrl: text,
  mainPageURL: text,
  metadata: z.object({ title: text }).optional().catch(undefined),
  resources: z.array(
    z.object({ path: z.string(), hash: text, hashing: text, stats: z.object({ hash: text }).optional() }),
  ),
})

export async function openWacz(path: string, options: OpenOptions = {}): Promise<Archive> {
  const zip = await Zip.open(path)
  try {
    const { size: bytes } = await stat(path)
    const budget = new UnpackBudget(bytes)
    if (!zip.entries.has(MANIFEST))
      throw new ArchiveFault(`is a zip file without ${MANIFEST}, so not a WACZ file`)
    const stated = zip.entries.has(MANIFEST_DIGEST)
      ? await zip.json(MANIFEST_DIGEST, z.object({ hash: text }), budget)
      : undefined
    const manifest = await zip.json(MANIFEST, Manifest, budget, stated?.hash)
    const hashes = new Map(
      manifest.resources.map(({ path, hash, hashing = 'sha256', stats }) => {
        const digest = hash ?? stats?.hash
        return [path, digest && (digest.includes(':') ? digest : `${hashing}:${digest}`)]
      }),
    )
    const isWarc = (name: string): boolean => /^archive\/.*\.warc(?:\.gz)?$/is.test(name)
    for (const [name, hash] of hashes) {
      if (!zip.entries.has(name)) throw damaged(`${name} is missing from it`)
      if (!isWarc(name)) for await (const _ of zip.read(name, budget, hash)) options.signal?.throwIfAborted()
    }
    const files = [...zip.entries]
      .filter(([name]) => isWarc(name))
      .map(([name, entry]) => {
        if (!hashes.has(name)) throw damaged(`${name} is not listed in ${MANIFEST}`)
        return {
          size: entry.uncompressedSize,
          read: (budget: UnpackBudget) => zip.read(name, budget, hashes.get(name)),
        }
      })
    const starts = [manifest.mainPageUrl, manifest.mainPageURL, await firstPageOf(zip, budget)]
    const archive = await indexWarcs({ bytes, files }, options)
    return {
      ...archive,
      title: manifest.title ?? manifest.metadata?.title ?? archive.title,
      starts: [...starts.filter((url) => url !== undefined), ...archive.starts],
      close: () => archive.close().finally(() => zip.close()),
    }
  } catch (error) {
    zip.close()
    throw error
  }
}

/** The list starts with a line about itself. */
async function firstPageOf(zip: Zip, budget: UnpackBudget): Promise<string | undefined> {
  if (!zip.entries.has(PAGES)) return undefined
  const reader = new ByteReader(zip.read(PAGES, budget))
  const lines = [await reader.line(MAX_JSON_BYTES), await reader.line(MAX_JSON_BYTES)]
  await reader.close()
  return lines.map((line) => parseJson(line, z.object({ url: z.string() }))?.url).find(Boolean)
}

function parseJson<Value>(bytes: Buffer, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(bytes)))
  } catch {
    return undefined
  }
}

/** The names in it are only keys of a map. */
class Zip {
  readonly entries = new Map<string, Entry>()

  private constructor(private readonly file: ZipFile) {}

  static async open(path: string): Promise<Zip> {
    const file = await openPromise(path, { autoClose: false }).catch((error) => {
      throw 'syscall' in error ? error : cutShort('the directory at the end of the zip file is missing')
    })
    const zip = new Zip(file)
    try {
      for await (const entry of file.eachEntry()) zip.entries.set(entry.fileName, entry)
    } catch (error) {
      zip.close()
      throw damaged(`its zip directory is wrong (${messageOf(error)})`)
    }
    return zip
  }

  async *read(name: string, budget: UnpackBudget, hash?: string): AsyncGenerator<Buffer> {
    const entry = this.entries.get(name) as Entry
    const check = DigestCheck.of(hash)
    let crc = 0
    budget.spend(entry.uncompressedSize)
    try {
      for await (const chunk of await this.file.openReadStreamPromise(entry)) {
        check?.update(chunk)
        crc = crc32(chunk, crc)
        yield chunk
      }
    } catch (error) {
      throw error instanceof W2mError ? error : damaged(`${name} cannot be unpacked (${messageOf(error)})`)
    }
    if (check?.matches() === false || crc !== entry.crc32) throw damaged(`${name} does not match its hash`)
  }

  async json<Value>(
    name: string,
    schema: z.ZodType<Value>,
    budget: UnpackBudget,
    hash?: string,
  ): Promise<Value> {
    if ((this.entries.get(name) as Entry).uncompressedSize > MAX_JSON_BYTES)
      throw explodes(name, MAX_JSON_BYTES)
    const value = parseJson(await bytesOf(this.read(name, budget, hash)), schema)
    if (value === undefined) throw damaged(`${name} is malformed`)
    return value
  }

  close(): void {
    this.file.close()
  }
}
