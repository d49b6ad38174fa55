import { IS_PAGE, readCrawl, selectJson } from './database.ts'

export interface LinkGraphReader {
  /** `fetched` is true for a page that its origin gave, or redirected; false for one that failed or was only linked to. */
  page(id: number, url: string, fetched: boolean): void
  link(fromId: number, toId: number): void
}

const IDS_AT_A_TIME = 2000

/** Streams a crawl's addresses, then its links, each once. IDs are whole numbers from 1, with few gaps. */
export function readLinkGraph(path: string, reader: LinkGraphReader): void {
  readCrawl(path, (db) => {
    const lastId = db.get<{ id: number | null }>('SELECT max(id) AS id FROM urls')?.id ?? 0
    const each = <Row>(sql: string, take: (row: Row) => void): void => {
      for (let id = 1; id <= lastId; id += IDS_AT_A_TIME) {
        for (const row of selectJson<Row>(db, sql, [id, id + IDS_AT_A_TIME - 1])) take(row)
      }
    }
    each<[number, string, number]>(
      `SELECT json_group_array(json_array(id, url, state = 'fetched' AND status < 400 AND ${IS_PAGE})) AS json
      FROM urls WHERE id BETWEEN ? AND ?`,
      ([id, url, fetched]) => reader.page(id, url, fetched === 1),
    )
    each<[number, number]>(
      'SELECT json_group_array(json_array(from_id, to_id)) AS json FROM links WHERE from_id BETWEEN ? AND ?',
      ([from, to]) => reader.link(from, to),
    )
  })
}
