import { messageOf } from '../model/errors.ts'
import { type Amounts, DAY_MS, KEPT_DAYS, MEASURES, SCOPES, type UsageRow } from '../usage/days.ts'
import type { Count, Meter } from '../usage/meter.ts'
import type { Database } from './sqlite.ts'

/** A crash forgets at most this much usage. */
export const SAVE_EVERY_MS = 2000

export const HOUR_MS = 3_600_000
export const KEPT_HOURS = 48

/** Counts of older hours are added up in this one, so that totals last as long as the folder. */
const LONG_AGO = 0

/** Part of the store's format: a change here needs a new version of the store. */
export const USAGE_TABLES = `
  CREATE TABLE IF NOT EXISTS usage (
    day INTEGER NOT NULL, scope TEXT NOT NULL, who TEXT NOT NULL,
    ${MEASURES.map((measure) => `${measure} INTEGER NOT NULL`).join(', ')},
    PRIMARY KEY (day, scope, who)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS counts (
    hour INTEGER NOT NULL, name TEXT NOT NULL, amount REAL NOT NULL,
    PRIMARY KEY (hour, name)
  ) STRICT, WITHOUT ROWID`

const ADD_ON_CONFLICT = 'ON CONFLICT (hour, name) DO UPDATE SET amount = amount + excluded.amount'

export interface HourCount extends Count {
  /** Hours since 1970. */
  hour: number
}

export type DayTotal = Amounts & { day: number }

/**
 * Gives the meter today's usage from before a restart, and saves it from then on. Usage never stops a
 * node: while the disk is full or these tables are damaged, the limits hold from memory.
 */
export function keepUsage(
  db: Database,
  meter: Meter,
  log?: { warn(message: string): void },
): { stop(): void } {
  let isFailing = false
  let prunedHour = 0

  const attempt = (work: () => void): void => {
    try {
      work()
      isFailing = false
    } catch (error) {
      if (!isFailing) log?.warn(`usage is counted in memory only: ${messageOf(error)}`)
      isFailing = true
    }
  }

  const write = (rows: UsageRow[], counts: Count[]): void => {
    if (rows.length + counts.length === 0) return
    const hour = Math.floor(meter.now() / HOUR_MS)
    db.transaction(() => {
      if (hour !== prunedHour) prune(db, hour)
      for (const row of rows) {
        const amounts = MEASURES.map((measure) => Math.round(row[measure]))
        db.run('REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?)', [
          row.day,
          row.scope,
          row.who,
          ...amounts,
        ])
      }
      for (const { name, amount } of counts) {
        db.run(`INSERT INTO counts VALUES (?, ?, ?) ${ADD_ON_CONFLICT}`, [hour, name, amount])
      }
    })
    prunedHour = hour
  }

  attempt(() => {
    meter.restore(db.all<UsageRow>('SELECT * FROM usage WHERE day = ?', [meter.today().day]).filter(isSound))
  })
  const save = (): void => {
    if (db.isOpen) attempt(() => meter.save(write))
  }
  const timer = setInterval(save, SAVE_EVERY_MS).unref()
  return {
    stop() {
      clearInterval(timer)
      save()
    },
  }
}

/** Every count since the folder was made, with those that are not saved yet. An hour may come twice. */
export function readCounts(db: Database, meter: Meter): HourCount[] {
  const hour = Math.floor(meter.now() / HOUR_MS)
  const unsaved = meter.unsavedCounts().map((count) => ({ ...count, hour }))
  return [...readOrNone<HourCount>(db, 'SELECT * FROM counts'), ...unsaved]
}

/** The sums of each day that saw any use, oldest first, and of today. */
export function readDays(db: Database, meter: Meter): DayTotal[] {
  const today = meter.today()
  const sums = MEASURES.map((measure) => `total(${measure}) AS ${measure}`).join(', ')
  const sql = `SELECT day, ${sums} FROM usage WHERE day < ? GROUP BY day ORDER BY day`
  return [...readOrNone<DayTotal>(db, sql, [today.day]), today]
}

/** A volunteer needs the status page most when the store is in trouble, which `keepUsage` has logged. */
function readOrNone<Row>(db: Database, sql: string, values: number[] = []): Row[] {
  try {
    return db.all<Row>(sql, values)
  } catch {
    return []
  }
}

function prune(db: Database, hour: number): void {
  const old = `hour > ${LONG_AGO} AND hour <= ?`
  db.run('DELETE FROM usage WHERE day <= ?', [Math.floor((hour * HOUR_MS) / DAY_MS) - KEPT_DAYS])
  db.run(
    `INSERT INTO counts SELECT ${LONG_AGO}, name, total(amount) FROM counts WHERE ${old} GROUP BY name
    ${ADD_ON_CONFLICT}`,
    [hour - KEPT_HOURS],
  )
  db.run(`DELETE FROM counts WHERE ${old}`, [hour - KEPT_HOURS])
}

function isSound(row: UsageRow): boolean {
  return SCOPES.includes(row.scope) && MEASURES.every((measure) => row[measure] >= 0)
}
