import { digestOf } from '../../../model/snapshot/digest.ts'
import { crawlUrl, routedUrl, routeOf } from '../../../origin/crawling/crawl-url.ts'
import type { Database } from '../../../storage/sqlite.ts'
import { selectJson, tally } from '../database/database.ts'
import type { UrlRow } from '../database/frontier.ts'
import type { Job } from '../job.ts'
import type { Fields } from '../peers/messages.ts'
import type { Source } from '../source.ts'
import { Categories } from './categories.ts'
import { productOf } from './product.ts'

/** What a record leads to. `image` is given only for one that is kept. */
export interface Leads {
  link: string | undefined
  image: string | undefined
  source: number
  depth: number
}

/** The records of a list that its source had not given before. */
export interface Harvest {
  kept: number
  incomplete: number
}

interface Stored {
  id: number
  source: number
  listed: string
  dropped: string | null
}

/**
 * Keeps one row for each product, by its link or else its content. An incomplete one keeps its row, with
 * the reason, since the item's own page or another list may yet complete it, in whatever order they come.
 */
export class RecordTable {
  readonly #db: Database
  readonly #sources: Source[]
  readonly #categories: Categories
  readonly #onLeads: (leads: Leads) => void

  constructor(db: Database, job: Job, onLeads: (leads: Leads) => void) {
    this.#db = db
    this.#sources = job.sources
    this.#categories = new Categories(job.categories)
    this.#onLeads = onLeads
  }

  add(page: UrlRow, records: Fields[]): Harvest {
    const harvest = { kept: 0, incomplete: 0 }
    const source = this.#sources[page.source] as Source
    for (const fields of records.map((each) => withRouteOf(page, each))) {
      const key =
        routedUrl(fields.link ?? '')?.key ??
        digestOf(JSON.stringify([source.shop ?? page.host, Object.entries(fields).sort()]))
      const stored = this.#db.get<Stored>('SELECT id, source, listed, dropped FROM records WHERE key = ?', [
        key,
      ])
      const id = stored === undefined ? this.#insert(key, page, fields) : this.#merge(stored, fields)
      const isKept = this.#interpret(id)
      // A list of offers may repeat another source's records, and must still be paged to its end.
      const isNew =
        stored === undefined ||
        (stored.source !== page.source && tally(this.#db, `${page.source} ${id}`, 1) === 1)
      // What a list lacks may stand on the item's own page.
      if (isNew) harvest[isKept || source.itemPage ? 'kept' : 'incomplete']++
    }
    return harvest
  }

  /** Interprets again the records whose link is this page, or redirects to it. */
  reviseFrom(urlId: number): void {
    const ids = selectJson<number>(
      this.#db,
      `WITH RECURSIVE way (id) AS (SELECT ? UNION SELECT urls.id FROM way JOIN urls ON redirect = way.id)
      SELECT json_group_array(records.id) AS json FROM way CROSS JOIN urls USING (id) CROSS JOIN records USING (key)`,
      [urlId],
    )
    for (const id of ids) this.#interpret(id)
  }

  #insert(key: string, page: UrlRow, fields: Fields): number {
    return this.#db.run(
      `INSERT INTO records (key, source, found_on, listed, shop, url, fields, fetched_at)
      SELECT ?, source, id, ?, '', '', '', fetched_at FROM urls WHERE id = ?`,
      [key, JSON.stringify(fields), page.id],
    ).lastInsertRowid
  }

  /** The first sighting stands, and a later one only fills its gaps, unless the first was incomplete. */
  #merge({ id, listed, dropped }: Stored, fields: Fields): number {
    const merged =
      dropped === null ? { ...fields, ...JSON.parse(listed) } : { ...JSON.parse(listed), ...fields }
    this.#db.run('UPDATE records SET listed = ?, duplicates = duplicates + 1 WHERE id = ?', [
      JSON.stringify(merged),
      id,
    ])
    return id
  }

  /** Says whether the record is kept. */
  #interpret(id: number): boolean {
    type Row = {
      source: number
      listed: string
      url: string
      language: string | null
      depth: number
      details: string | null
    }
    const row = this.#db.get<Row>(
      `SELECT records.source, listed, urls.url, language, depth, (
        WITH RECURSIVE way (redirect, details) AS (
          SELECT redirect, details FROM urls WHERE key = records.key
          UNION SELECT urls.redirect, urls.details FROM way JOIN urls ON urls.id = way.redirect)
        SELECT details FROM way WHERE details IS NOT NULL) AS details
      FROM records JOIN urls ON urls.id = found_on WHERE records.id = ?`,
      [id],
    ) as Row
    const source = this.#sources[row.source] as Source
    const listed: Fields = JSON.parse(row.listed)
    const own: Fields = JSON.parse(row.details ?? '{}')
    // The item's own page knows best, but what a rule of the job took outranks what was found without one.
    const listWins = (source.records ?? source.json) !== undefined && source.itemPage?.fields === undefined
    const taken = listWins
      ? { ...own, ...listed }
      : { ...listed, ...own, ...(listed.link && { link: listed.link }) }
    const product = productOf(taken, row, source, this.#categories)
    const { shop, url, title, price, priceMax, currency, priceText, priceDoubt, image, category, dropped } =
      product
    const values = [
      shop,
      url,
      title,
      price,
      priceMax,
      currency,
      priceText,
      priceDoubt,
      image,
      category[0],
      category[1],
      dropped,
    ]
    this.#db.run(
      `UPDATE records SET shop = ?, url = ?, title = ?, price = ?, price_max = ?, currency = ?, price_text = ?,
        price_doubt = ?, image = ?, category = ?, subcategory = ?, dropped = ?, fields = ? WHERE id = ?`,
      [...values.map((value) => value ?? null), JSON.stringify(product.fields), id],
    )
    this.#onLeads({
      link: listed.link,
      image: dropped ? undefined : image,
      source: row.source,
      depth: row.depth,
    })
    return dropped === undefined
  }
}

/** A page is read without its `#!/route`, so its own product links to the address that all routes share. */
function withRouteOf({ url }: UrlRow, fields: Fields): Fields {
  const isOwn = routeOf(url) !== '' && routedUrl(fields.link ?? '')?.key === crawlUrl(url)?.key
  return isOwn ? { ...fields, link: url } : fields
}
