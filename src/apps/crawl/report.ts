import type { Chart } from '../../render/charts.ts'
import type { Cell, Report, ReportPart } from '../../render/report.ts'
import type { Database } from '../../storage/sqlite.ts'
import { IS_PAGE, readFact, selectJson } from './database/database.ts'
import type { Job } from './job.ts'

const MAX_TABLE_ROWS = 200
const MAX_CHARTS = 24
const MAX_EXAMPLES = 10

const KEPT = 'FROM records WHERE dropped IS NULL'
const CATEGORY = "coalesce(category || coalesce(' › ' || subcategory, ''), 'No category')"

type Section = Report['sections'][number]

/** What a crawl did, and why it left things out. */
export function summaryOf(db: Database): Report {
  const sections = [fetchedSection(db), recordsSection(db), errorsSection(db)]
  return { title: `Crawl of ${startsOf(db)}`, sections: sections.filter(({ parts }) => parts.length > 0) }
}

/** The summary, with counts and price distributions by category and by shop. */
export function recordsReportOf(db: Database): Report {
  const sections = [
    recordsSection(db),
    groupSection(db, 'By category', { Category: CATEGORY }),
    groupSection(db, 'By shop', { Shop: 'shop' }),
    groupSection(db, 'By category and shop', { Category: CATEGORY, Shop: 'shop' }),
    fetchedSection(db),
    errorsSection(db),
  ]
  const hasRecords = count(db, KEPT) > 0
  return {
    title: `Records from ${startsOf(db)}`,
    summary: hasRecords
      ? 'Prices are compared within one currency only. A range counts at its lower end.'
      : 'The crawl kept no records.',
    sections: sections.filter(({ parts }) => parts.length > 0),
  }
}

function startsOf(db: Database): string {
  const sources = readFact<Job>(db, 'job')?.sources ?? []
  const names = [...new Set(sources.map(({ shop, start }) => shop ?? URL.parse(start)?.host))]
  return names.length > 3 ? `${names.slice(0, 2).join(', ')} and ${names.length - 2} more` : names.join(', ')
}

function fetchedSection(db: Database): Section {
  const pages = `FROM urls WHERE state = 'fetched' AND ${IS_PAGE}`
  const sometimes: Array<[string, number]> = [
    ['Saved for readers', count(db, 'FROM urls WHERE saved')],
    ['Pictures saved', count(db, 'FROM pictures')],
    ['Still queued', count(db, "FROM urls WHERE state = 'queued'")],
  ]
  const facts: Array<[string, Cell]> = [
    ['Pages', count(db, pages)],
    ['Hosts', count(db, `FROM (SELECT DISTINCT host ${pages})`)],
    ['Links', count(db, 'FROM links')],
    ['Errors', count(db, "FROM urls WHERE state IN ('failed', 'refused')")],
    ...sometimes.filter(([, amount]) => amount > 0),
  ]
  const skipped = `SELECT reason, count(*) FROM urls WHERE state = 'forbidden' OR (state = 'seen' AND reason NOTNULL)
    GROUP BY reason ORDER BY 2 DESC LIMIT ${MAX_EXAMPLES}`
  const peers = table(
    db,
    ['Peer', 'Pages'],
    `SELECT peer, count(*) ${pages} GROUP BY peer ORDER BY 2 DESC LIMIT ${MAX_TABLE_ROWS}`,
    2,
  )
  return {
    heading: 'Pages',
    parts: [{ facts }, ...table(db, ['Skipped because', 'Addresses'], skipped), ...peers],
  }
}

function recordsSection(db: Database): Section {
  const lists = "FROM urls WHERE kind = 'list' AND page_number = 1 AND state = 'fetched' AND redirect IS NULL"
  const barren = table(
    db,
    ['List with no records', 'Reason'],
    `SELECT url, coalesce(reason, 'no structured data and no cards were found') ${lists}
    AND (reason NOTNULL OR NOT EXISTS (SELECT 1 FROM records)) LIMIT ${MAX_EXAMPLES}`,
  )
  if (count(db, 'FROM records') === 0) return { heading: 'Records', parts: barren }
  const facts: Array<[string, Cell]> = [
    ['Records kept', count(db, KEPT)],
    ['With a price', count(db, `${KEPT} AND price NOTNULL`)],
    ['Ambiguous prices', count(db, 'FROM records WHERE price_doubt NOTNULL')],
    ['Shops', count(db, `FROM (SELECT DISTINCT shop ${KEPT})`)],
  ]
  const dropped = `SELECT dropped, count(*) FROM records WHERE dropped NOTNULL GROUP BY dropped
    UNION ALL SELECT 'duplicate', sum(duplicates) FROM records HAVING sum(duplicates) > 0`
  const doubts = `SELECT price_text, price_doubt, url FROM records WHERE price_doubt NOTNULL LIMIT ${MAX_EXAMPLES}`
  const unplaced = `SELECT fields->>'category', count(*) ${KEPT} AND category IS NULL AND fields->>'category' NOTNULL
    GROUP BY 1 ORDER BY 2 DESC LIMIT ${MAX_EXAMPLES}`
  return {
    heading: 'Records',
    parts: [
      { facts },
      ...table(db, ['Dropped because', 'Records'], dropped),
      ...table(db, ['Ambiguous price', 'Reason', 'Record'], doubts),
      ...table(db, ['Category that the job lacks', 'Records'], unplaced),
      ...barren,
    ],
  }
}

function errorsSection(db: Database): Section {
  const sql = `SELECT count(*), reason, min(url) FROM urls WHERE state IN ('failed', 'refused') GROUP BY reason ORDER BY 1 DESC LIMIT ${MAX_EXAMPLES}`
  return { heading: 'Errors', parts: table(db, ['Count', 'Reason', 'For example'], sql) }
}

/** `by` gives the heading and the SQL of each column that names a group. */
function groupSection(db: Database, heading: string, by: Record<string, string>): Section {
  const names = `json_array(${Object.values(by).join(', ')})`
  const groups = selectJson<{ names: string[]; currency: string | null; count: number; prices: number[] }>(
    db,
    `SELECT json_group_array(json_object('names', json(names), 'currency', currency, 'count', count, 'prices', json(prices))) AS json
    FROM (SELECT ${names} AS names, currency, count(*) AS count, json_group_array(price) FILTER (WHERE price NOTNULL) AS prices
      ${KEPT} GROUP BY 1, 2 ORDER BY 3 DESC)`,
  )
  if (groups.length === 0) return { heading, parts: [] }
  const totals = new Map<string, number>()
  for (const { names, count, prices } of groups) {
    totals.set(names.join(', '), (totals.get(names.join(', ')) ?? 0) + count)
    prices.sort((a, b) => a - b)
  }
  const rows = groups
    .slice(0, MAX_TABLE_ROWS)
    .map(({ names, currency, count, prices }) => [
      ...names,
      currency ?? (prices.length > 0 ? 'unknown' : 'no price'),
      count,
      ...[0, 0.25, 0.5, 0.75, 1].map((share) => quantile(prices, share)),
    ])
    .sort((a, b) => a.join('\n').localeCompare(b.join('\n')))
  const parts: ReportPart[] = [
    {
      table: {
        columns: [...Object.keys(by), 'Currency', 'Records', 'Lowest', '25%', 'Median', '75%', 'Highest'],
        rows,
      },
    },
  ]
  if (groups.length > rows.length)
    parts.push({ text: `These are the largest ${rows.length} of ${groups.length} groups.` })
  if (Object.keys(by).length > 1) return { heading, parts }

  const bars = Array.from(totals, ([label, value]) => ({ label, value }))
    .sort((a, b) => b.value - a.value)
    .slice(0, MAX_CHARTS)
  const histograms = groups
    .filter(({ prices }) => prices.length > 1)
    .slice(0, MAX_CHARTS)
    .map(({ names, currency, prices }): Chart => {
      const log = (prices.at(-1) ?? 0) > 20 * (prices.find((price) => price > 0) ?? 0)
      return {
        kind: 'histogram',
        title: `${names.join(', ')}, ${currency ?? 'unknown currency'}`,
        x: log ? 'Price, log scale' : 'Price',
        y: 'Records',
        values: prices,
        log,
      }
    })
    .sort((a, b) => a.title.localeCompare(b.title))
  return { heading, parts: [...parts, { charts: [{ kind: 'bar', title: 'Records', bars }, ...histograms] }] }
}

/** Interpolated, as a spreadsheet's QUARTILE is. */
function quantile(sorted: number[], share: number): Cell {
  const place = (sorted.length - 1) * share
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]]
  if (below === undefined || above === undefined) return '-'
  return (below + (above - below) * (place % 1)).toLocaleString('en', {
    minimumFractionDigits: 2,
    maximumFractionDigits: 2,
  })
}

function count(db: Database, from: string): number {
  return db.get<{ count: number }>(`SELECT count(*) AS count ${from}`)?.count ?? 0
}

/** A table of a query's rows, or nothing where it has fewer than `least`. */
function table(db: Database, columns: string[], sql: string, least = 1): ReportPart[] {
  const rows = db.all<Record<string, Cell>>(sql).map((row) => Object.values(row))
  return rows.length < least ? [] : [{ table: { columns, rows } }]
}

/** Why the nodes' settings let them fetch nothing at all, if that is so. */
export function refusalOfStarts(db: Database): string | undefined {
  return db.get<{ reason: string }>(
    "SELECT reason FROM urls WHERE state = 'refused' AND NOT EXISTS (SELECT 1 FROM urls WHERE tries > 0 OR state = 'queued')",
  )?.reason
}
