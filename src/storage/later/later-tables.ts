/** What readers asked to have fetched later. Nothing lists or indexes these: a request is found by its ticket alone. */
export const LATER_TABLES = `
  CREATE TABLE later_requests (
    ticket TEXT PRIMARY KEY, client TEXT NOT NULL, url TEXT NOT NULL, fallback TEXT, state TEXT NOT NULL,
    cause TEXT, misses INTEGER NOT NULL, asked_at INTEGER NOT NULL, changed_at INTEGER NOT NULL
  );
  -- The signed record of each page and picture that a request keeps. Their snapshots are pinned.
  CREATE TABLE later_copies (
    ticket TEXT NOT NULL, url TEXT NOT NULL, variant TEXT NOT NULL, final_url TEXT NOT NULL,
    snapshot TEXT NOT NULL, bytes INTEGER NOT NULL, text TEXT NOT NULL, signature BLOB NOT NULL,
    UNIQUE (ticket, url, variant)
  );
  CREATE INDEX later_copies_by_url ON later_copies (url, variant);
  CREATE INDEX later_copies_by_snapshot ON later_copies (snapshot, bytes)
`
