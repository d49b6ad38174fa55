import { W2mError } from '../../../model/errors.ts'
import type { Database } from '../../../storage/sqlite.ts'
import { differencesOf, type Job } from '../job.ts'
import { IS_PAGE, openCrawlDatabase, readFact, writeFact } from './database.ts'

/** Opens the file of a new crawl, or of this job's earlier one. Another job's file is refused as it is. */
export function openCrawlFile(path: string, job: Job, { retryErrors = false } = {}): Database {
  const db = openCrawlDatabase(path)
  try {
    const stored = readFact<Job>(db, 'job')
    const differences = stored === undefined ? [] : differencesOf(stored, job)
    if (differences.length > 0) {
      throw new W2mError(
        'bad-file',
        `${path} holds another crawl, from ${stored?.sources[0]?.start}: this one differs in ${differences.join(' and ')}. ` +
          'Only the limits, the delay and adapting may change on a resume; give a new file to --db',
      )
    }
    db.transaction(() => {
      writeFact(db, 'job', job)
      const states = ["'refused'"]
      if (retryErrors) states.push("'failed'", "'forbidden'")
      else if (outageOf(db) !== undefined) states.push("'failed'")
      db.run(
        `UPDATE urls SET state = 'queued', tries = 0, not_before = 0, reason = NULL, status = NULL WHERE state IN (${states.join()})`,
      )
    })
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

/** Why the crawl has no page at all, if that may pass: no host could be reached, or none would serve. */
export function outageOf(db: Database): string | undefined {
  return db.get<{ reason: string }>(
    `SELECT reason FROM urls WHERE state IN ('failed', 'refused') AND (status IS NULL OR status = 429 OR status >= 500)
    AND NOT EXISTS (SELECT 1 FROM urls WHERE state = 'fetched' AND redirect IS NULL AND ${IS_PAGE})`,
  )?.reason
}
