/** A collection's ID is `name@publisher`. What a version lists is in its listing, which is a pinned snapshot. */
export const COLLECTION_TABLES = `
  -- The signed root of the newest version. A removed one keeps its row, so that older versions stay refused.
  CREATE TABLE collections (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, is_held INTEGER NOT NULL,
    text TEXT NOT NULL, signature BLOB NOT NULL
  );
  CREATE TABLE collection_history (
    id TEXT NOT NULL, sequence INTEGER NOT NULL, text TEXT NOT NULL, signature BLOB NOT NULL,
    PRIMARY KEY (id, sequence)
  ) WITHOUT ROWID;

  -- The entries of this node's next version of a collection.
  CREATE TABLE draft_entries (
    name TEXT NOT NULL, hash INTEGER NOT NULL, url TEXT NOT NULL, kind TEXT NOT NULL, snapshot TEXT,
    text TEXT NOT NULL, PRIMARY KEY (name, hash, url, kind)
  ) WITHOUT ROWID;
  CREATE TABLE draft_counts (
    name TEXT NOT NULL, kind TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (name, kind)
  ) WITHOUT ROWID;
  CREATE TRIGGER draft_entries_added AFTER INSERT ON draft_entries BEGIN
    INSERT INTO draft_counts VALUES (new.name, new.kind, 1) ON CONFLICT DO UPDATE SET count = count + 1;
  END;
  CREATE TRIGGER draft_entries_removed AFTER DELETE ON draft_entries BEGIN
    UPDATE draft_counts SET count = count - 1 WHERE name = old.name AND kind = old.kind;
  END;

  -- Only the publisher needs these. In the listing, a site that stamps every answer anew would rewrite it all.
  CREATE TABLE collection_validators (
    name TEXT NOT NULL, snapshot TEXT NOT NULL, etag TEXT, last_modified TEXT, PRIMARY KEY (name, snapshot)
  ) WITHOUT ROWID
`
