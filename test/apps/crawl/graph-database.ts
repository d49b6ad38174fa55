import { openCrawlDatabase } from '../../../src/apps/crawl/database/database.ts'

/** Writes a crawl's file in which `pages` were fetched. Any other end of a link was only seen. */
export function writeGraphDatabase(path: string, pages: string[], links: Array<[from: string, to: string]>) {
  const db = openCrawlDatabase(path)
  db.transaction(() => {
    for (const [index, url] of [...pages, ...links.flat()].entries()) {
      db.run(
        `INSERT OR IGNORE INTO urls (key, url, host, kind, source, depth, state, status)
        VALUES (?1, ?1, ?2, 'page', 0, 0, ?3, ?4)`,
        [url, new URL(url).hostname, ...(index < pages.length ? ['fetched', 200] : ['seen', null])],
      )
    }
    for (const link of links) {
      db.run(
        'INSERT OR IGNORE INTO links SELECT a.id, b.id, 1 FROM urls a, urls b WHERE a.key = ? AND b.key = ?',
        link,
      )
    }
  })
  db.close()
}
