/** What the publisher of a collection needs to fetch it again. */
export const COLLECT_TABLES = `
  -- Where each of this node's collections comes from, as JSON, and when that origin was last read to the end.
  CREATE TABLE collect_plans (name TEXT PRIMARY KEY, plan TEXT NOT NULL, checked_at INTEGER NOT NULL) WITHOUT ROWID;

  -- An add or a refresh that is not finished, with its frontier and the counts by which it knows a trap.
  CREATE TABLE collect_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, plan TEXT NOT NULL, state TEXT NOT NULL
  );
  CREATE TABLE collect_visits (
    id INTEGER PRIMARY KEY, run INTEGER NOT NULL, key TEXT NOT NULL, url TEXT NOT NULL, host TEXT NOT NULL,
    rank INTEGER NOT NULL, depth INTEGER NOT NULL, hops INTEGER NOT NULL, state TEXT NOT NULL, reason TEXT,
    UNIQUE (run, key)
  );
  CREATE INDEX collect_queue ON collect_visits (run, rank, depth, host) WHERE state = 'queued';
  CREATE TABLE collect_tallies (
    run INTEGER NOT NULL, name TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (run, name)
  ) WITHOUT ROWID
`
