import { isUtf8 } from 'node:buffer'

// The driver aborts the whole process when a query gives text that is not UTF-8, as a damaged row's may be.
// So text leaves SQLite in hexadecimal, and is checked and decoded here.

export function isQuery(sql: string): boolean {
  return /^\s*(SELECT|WITH)\b/i.test(sql)
}

/** The same query, with each text in its results written in hexadecimal. */
export function withHexText(query: string, columns: string[]): string {
  const results = columns.map(
    (name, index) =>
      `iif(typeof(c${index}) = 'text', hex(c${index}), c${index}) AS "${name.replaceAll('"', '""')}"`,
  )
  return `WITH query(${columns.map((_, index) => `c${index}`)}) AS (${query}\n) SELECT ${results} FROM query`
}

/** Throws as SQLite does for a damaged file. */
export function decodeHexText(hex: string): string {
  const bytes = Buffer.from(hex, 'hex')
  if (isUtf8(bytes)) return bytes.toString()
  throw Object.assign(new Error('a stored text is not UTF-8'), { code: 'SQLITE_CORRUPT' })
}
