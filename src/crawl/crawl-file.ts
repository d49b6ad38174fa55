import { W2mError } from '../model/errors.ts'
import type { Database } from '../storage/sqlite.ts'
import { openCrawlDatabase, readFact, writeFact } from './database.ts'
import { differencesOf, type Job } from './job.ts'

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
      const states = retryErrors ? "'refused', 'failed', 'forbidden'" : "'refused'"
      db.run(
        `UPDATE urls SET state = 'queued', tries = 0, not_before = 0, reason = NULL, status = NULL WHERE state IN (${states})`,
      )
    })
    return db
  } catch (error) {
    db.close()
    throw error
  }
}
