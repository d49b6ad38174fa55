import { once } from 'node:events'
import type { Writable } from 'node:stream'
import type { Database } from '../../../storage/sqlite.ts'
import { csvHeader, csvLines } from './csv.ts'
import { IS_PAGE, openCrawlDatabase, selectJson } from './database.ts'

export const TABLES = ['records', 'pages', 'links', 'errors', 'skipped', 'dropped'] as const
export type Table = (typeof TABLES)[number]
export type Format = 'csv' | 'jsonl'

type Row = Record<string, unknown>

interface Query {
  /** Each column's name, and its SQL. */
  columns: Record<string, string>
  from: string
  /** The column by whose ranges the rows are read. */
  id: string
}

const time = "strftime('%Y-%m-%dT%H:%M:%fZ', fetched_at / 1000.0, 'unixepoch')"
const reasons = (condition: string): Query => ({
  columns: { url: 'url', reason: 'reason' },
  from: `urls WHERE ${condition}`,
  id: 'id',
})
const record = {
  url: 'url',
  title: 'title',
  price: 'price',
  currency: 'currency',
  image: 'image',
  category:
    'json(CASE WHEN subcategory NOTNULL THEN json_array(category, subcategory) WHEN category NOTNULL THEN json_array(category) ELSE json_array() END)',
  fetchedAt: time,
  shop: 'shop',
  priceMax: 'price_max',
  priceText: 'price_text',
  priceAmbiguous: 'price_doubt',
  fields: 'json(fields)',
}

const QUERIES: Record<Table, Query> = {
  records: { columns: record, from: 'records WHERE dropped IS NULL', id: 'id' },
  dropped: { columns: { reason: 'dropped', ...record }, from: 'records WHERE dropped NOTNULL', id: 'id' },
  pages: {
    columns: {
      url: 'url',
      status: 'status',
      depth: 'depth',
      title: 'title',
      mediaType: 'media_type',
      bytes: 'bytes',
      fetchedAt: time,
      peer: 'peer',
    },
    from: `urls WHERE status NOTNULL AND ${IS_PAGE}`,
    id: 'id',
  },
  links: {
    columns: { from: 'here.url', to: 'there.url' },
    from: 'links CROSS JOIN urls AS here CROSS JOIN urls AS there WHERE here.id = from_id AND there.id = to_id',
    id: 'from_id',
  },
  errors: reasons("state IN ('failed', 'refused')"),
  skipped: reasons("(state = 'forbidden' OR (state = 'seen' AND reason NOTNULL))"),
}

const IDS_AT_A_TIME = 500

/** Streams a table of a crawl as it is now, even while the crawl goes on. */
export async function exportTable(
  path: string,
  table: Table,
  format: Format,
  output: Writable,
): Promise<void> {
  const db = openCrawlDatabase(path, { readOnly: true })
  try {
    db.exec('BEGIN')
    const query = QUERIES[table]
    const write = async (text: string): Promise<unknown> =>
      text === '' || output.write(text) || once(output, 'drain')
    const columns = format === 'csv' ? csvColumns(db, query) : []
    if (format === 'csv') await write(csvHeader(columns.map(({ name }) => name)))
    for (const rows of chunksOf(db, query)) {
      await write(
        format === 'csv'
          ? csvLines(rows.map((row) => columns.map(({ read }) => read(row))))
          : rows.map((row) => `${JSON.stringify(row)}\n`).join(''),
      )
    }
  } finally {
    db.close()
  }
}

function* chunksOf(db: Database, { columns, from, id }: Query): Generator<Row[]> {
  const pairs = Object.entries(columns).map(([name, sql]) => `'${name}', ${sql}`)
  const sql = `SELECT json_group_array(json_object(${pairs.join(', ')})) AS json FROM ${from} AND ${id} BETWEEN ? AND ?`
  const last =
    db.get<{ id: number | null }>(`SELECT max(id) AS id FROM ${'fields' in columns ? 'records' : 'urls'}`)
      ?.id ?? 0
  for (let first = 1; first <= last; first += IDS_AT_A_TIME)
    yield selectJson<Row>(db, sql, [first, first + IDS_AT_A_TIME - 1])
}

/** A spreadsheet has no nesting: the category takes two columns, and each of the job's fields one. */
function csvColumns(
  db: Database,
  { columns, from }: Query,
): Array<{ name: string; read(row: Row): unknown }> {
  return Object.keys(columns).flatMap((name) => {
    if (name === 'category') {
      return ['category', 'subcategory'].map((level, index) => ({
        name: level,
        read: (row: Row) => (row.category as string[])[index],
      }))
    }
    if (name !== 'fields') return [{ name, read: (row: Row) => row[name] }]
    const fields = selectJson<string>(
      db,
      `SELECT json_group_array(DISTINCT key) AS json FROM (SELECT fields FROM ${from}), json_each(fields)`,
    )
    return fields.map((field) => ({
      name: Object.hasOwn(columns, field) || field === 'subcategory' ? `fields.${field}` : field,
      read: (row: Row) => (Object.hasOwn(row.fields as Row, field) ? (row.fields as Row)[field] : undefined),
    }))
  })
}
