import type { PageUrl } from '../../model/page-url.ts'
import type { Database } from '../../storage/sqlite.ts'

/** What `collection add` was asked for. Every refresh does the same again. */
export interface Plan {
  url: PageUrl
  maxPages?: number | undefined
  depth?: number | undefined
  delayMs: number
  everyMs?: number | undefined
}

/** The plans of the collections that this node publishes. */
export class Plans {
  constructor(private readonly db: Database) {}

  /** That of the published version, or else of a first `add` that is not finished. */
  get(name: string): Plan | undefined {
    return this.all().find((one) => one.name === name)?.plan
  }

  /** `checkedAt` is absent where the first `add` is not finished. */
  all(): Array<{ name: string; plan: Plan; checkedAt: number | undefined }> {
    const sql = `SELECT name, plan, checked_at FROM collect_plans
      UNION ALL SELECT name, plan, NULL FROM collect_runs WHERE name NOT IN (SELECT name FROM collect_plans)`
    return this.db
      .all<{ name: string; plan: string; checked_at: number | null }>(sql)
      .map(({ name, plan, checked_at }) => ({
        name,
        plan: JSON.parse(plan),
        checkedAt: checked_at ?? undefined,
      }))
  }

  put(name: string, plan: Plan, checkedAt: number): void {
    const values = [name, JSON.stringify(plan), Math.floor(checkedAt)]
    this.db.run('INSERT OR REPLACE INTO collect_plans VALUES (?, ?, ?)', values)
  }

  delete(name: string): void {
    this.db.run('DELETE FROM collect_plans WHERE name = ?', [name])
  }
}
