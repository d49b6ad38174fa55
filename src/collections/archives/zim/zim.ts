import { setImmediate } from 'node:timers/promises'
import { messageOf } from '../../../model/errors.ts'
import type { PageUrl } from '../../../model/page-url.ts'
import type { Workers } from '../../../workers/workers.ts'
import { type Archive, checkCount, type Item, type OpenOptions, UnpackBudget } from '../archive.ts'
import { bytesOf } from '../byte-reader.ts'
import { Scratch } from '../scratch.ts'
import { zimOriginOf, zimUrlOf } from './addresses.ts'
import { type Cluster, openCluster } from './cluster.ts'
import { type Header, offsetAt, readEntries, readHeader, verifyChecksum } from './directory.ts'
import { Parts } from './parts.ts'

const TABLES = `
  CREATE TEMP TABLE entries (id INTEGER PRIMARY KEY, namespace, path, type, cluster, blob, redirect, is_content);
  CREATE INDEX by_place ON entries (cluster, blob);
  CREATE INDEX metadata ON entries (path) WHERE namespace = 'M';
  CREATE TEMP TABLE clusters (id INTEGER PRIMARY KEY, start);
  CREATE INDEX by_start ON clusters (start);
  CREATE TEMP TABLE seen (url PRIMARY KEY) WITHOUT ROWID`

interface Row {
  id: number
  namespace: string
  path: string
  type: string
  cluster: number | null
  blob: number
  redirect: number | null
  is_content: number
}

/** Before version 6.1, these held metadata, HTTP headers and search indexes; all others, content. */
const NOT_CONTENT = ['M', 'H', 'W', 'X', 'Z']
const MAX_METADATA_BYTES = 4096
const MAX_REDIRECTS = 20

export async function openZim(
  path: string,
  workers: Pick<Workers, 'run'>,
  options: OpenOptions = {},
): Promise<Archive> {
  const parts = await Parts.open(path)
  const index = new Scratch(TABLES)
  try {
    const header = await readHeader(parts)
    // All of Wikipedia should not be read for an hour before it is refused.
    checkCount(header.entries)
    await verifyChecksum(parts, header, options)
    return await new Zim(parts, header, index, workers).load(options.signal)
  } catch (error) {
    index.close()
    await parts.close()
    throw error
  }
}

/** The directory is sorted by path. It is indexed by cluster here, so that each cluster is unpacked once. */
class Zim implements Archive {
  title: string | undefined
  language: string | undefined
  readonly bytes: number
  count = 0
  starts: string[] = []
  #origin = ''
  #savedAt: number | undefined
  #open: { number: number; cluster: Cluster } | undefined

  constructor(
    private readonly parts: Parts,
    private readonly header: Header,
    private readonly index: Scratch,
    private readonly workers: Pick<Workers, 'run'>,
  ) {
    this.bytes = parts.size
  }

  async load(signal: AbortSignal | undefined): Promise<this> {
    const { hasOneNamespace, clusters, clusterPointersAt, mainEntry } = this.header
    for await (const entry of readEntries(this.parts, this.header)) {
      signal?.throwIfAborted()
      const { index, namespace, path } = entry
      const isContent = hasOneNamespace ? namespace === 'C' : !NOT_CONTENT.includes(namespace)
      const place =
        'redirect' in entry
          ? [null, null, null, entry.redirect]
          : [entry.mediaType, entry.cluster, entry.blob, null]
      const values = [index, namespace, path, ...place, Number(isContent)]
      this.index.run('INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)', values)
      this.count += Number(isContent)
    }
    let number = 0
    for await (const pointers of this.parts.stream(clusterPointersAt, clusterPointersAt + 8 * clusters)) {
      for (let at = 0; at < pointers.length; at += 8)
        this.index.run('INSERT INTO clusters VALUES (?, ?)', [number++, offsetAt(pointers, at)])
    }
    this.title = await this.#metadata('Title')
    this.language = languageOf(await this.#metadata('Language'))
    // The name stays from one edition to the next, so their unchanged blocks are stored once.
    this.#origin = zimOriginOf((await this.#metadata('Name')) ?? this.title ?? '')
    this.#savedAt = Date.parse((await this.#metadata('Date')) ?? '') || undefined
    const main = this.#follow(mainEntry)
    if (main) this.starts = [this.#urlOf(main)].filter((url) => typeof url === 'string')
    return this
  }

  async *items(): AsyncGenerator<Item> {
    const budget = new UnpackBudget(this.bytes)
    this.index.run('DELETE FROM seen')
    const sql = `SELECT * FROM entries INDEXED BY by_place WHERE (cluster, blob, id) > (?, ?, ?) AND is_content
      ORDER BY cluster, blob, id LIMIT 200`
    for (let after = [-1, 0, 0]; ; ) {
      const rows = this.index.all<Row>(sql, after)
      if (rows.length === 0) break
      for (const row of rows) {
        after = [row.cluster as number, row.blob, row.id]
        const url = this.#claim(row)
        if (typeof url !== 'string') yield url
        else
          yield {
            kind: 'content',
            urls: [url],
            contentType: row.type,
            savedAt: this.#savedAt,
            ...(await this.#blobOf(row, budget)),
          }
      }
    }
    this.#open = undefined
    for (const row of this.index.rowsOf<Row>('entries')) {
      if (row.id % 500 === 0) await setImmediate()
      if (row.redirect === null || !row.is_content) continue
      const [url, target] = [this.#claim(row), this.#follow(row.id)]
      const to = target && this.#urlOf(target)
      if (typeof url !== 'string') yield url
      else if (typeof to === 'string') yield { kind: 'redirect', url, to }
      else yield { kind: 'failure', url, reason: 'it redirects to nothing' }
    }
  }

  async close(): Promise<void> {
    this.index.close()
    await this.parts.close()
  }

  /** Paths such as `a/../b` and `b` give one address. The first has it. */
  #claim(row: Row): PageUrl | Item {
    const url = this.#urlOf(row)
    if (typeof url !== 'string' || this.index.run('INSERT OR IGNORE INTO seen VALUES (?)', [url]).changes)
      return url
    return { kind: 'failure', url: row.path, reason: 'another entry has the same address' }
  }

  #urlOf({ namespace, path }: Row): PageUrl | Item {
    try {
      return zimUrlOf(this.#origin, this.header.hasOneNamespace ? path : `${namespace}/${path}`)
    } catch (error) {
      return { kind: 'failure', url: path.slice(0, 200), reason: messageOf(error) }
    }
  }

  #follow(id: number): Row | undefined {
    for (let hops = 0; hops < MAX_REDIRECTS; hops++) {
      const row = this.index.get<Row>('SELECT * FROM entries WHERE id = ?', [id])
      if (row === undefined || row.redirect === null) return row
      id = row.redirect
    }
    return undefined
  }

  async #metadata(name: string): Promise<string | undefined> {
    const sql = "SELECT * FROM entries WHERE namespace = 'M' AND path = ? AND redirect IS NULL"
    const row = this.index.get<Row>(sql, [name])
    const blob = row && (await this.#blobOf(row, new UnpackBudget(this.bytes)))
    if (blob === undefined || blob.size > MAX_METADATA_BYTES) return undefined
    return (await bytesOf(blob.chunks)).toString().trim() || undefined
  }

  async #blobOf(row: Row, budget: UnpackBudget): ReturnType<Cluster> {
    const number = row.cluster as number
    if (this.#open?.number !== number) {
      const sql = `SELECT start, coalesce((SELECT min(start) FROM clusters WHERE start > this.start), ?) AS "end"
        FROM clusters AS this WHERE id = ?`
      const place = this.index.get(sql, [this.header.checksumAt, number]) as { start: number; end: number }
      this.#open = { number, cluster: await openCluster(this.parts, place, this.workers, budget) }
    }
    return this.#open.cluster(row.blob)
  }
}

/** ZIM files name languages in three letters, and may list several. */
function languageOf(codes = ''): string | undefined {
  const [code] = /^[a-z]{2,3}\b/i.exec(codes) ?? []
  return code && new Intl.Locale(code).baseName
}
