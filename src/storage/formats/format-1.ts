import { USAGE_TABLES } from '../usage-table.ts'

/** Keeps `senders` true inside the transaction that changes a table, so a start need not add anything up. */
function tally(table: string, bytes: string, blocks: string): string {
  const change = (row: 'new' | 'old', sign: string): string => `
    INSERT INTO senders VALUES (${row}.sender, ${sign}(${bytes.replaceAll('$', row)}), ${sign}(${blocks.replaceAll('$', row)}))
      ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes, blocks = blocks + excluded.blocks;
    DELETE FROM senders WHERE id = ${row}.sender AND bytes = 0;`
  return `
    CREATE TRIGGER ${table}_added AFTER INSERT ON ${table} BEGIN ${change('new', '+')} END;
    CREATE TRIGGER ${table}_removed AFTER DELETE ON ${table} BEGIN ${change('old', '-')} END;`
}

/** Times are Unix milliseconds. `sum` is a digest of a record's text and signature, which shows damage. */
export const FORMAT_1 = `
  -- The Blocks Table. A row's ID starts with its snapshot's.
  CREATE TABLE rows (
    id TEXT PRIMARY KEY, digest TEXT NOT NULL, is_outline INTEGER NOT NULL, sender TEXT NOT NULL,
    body BLOB NOT NULL
  );
  CREATE INDEX outlines ON rows (id) WHERE is_outline;

  -- One for each snapshot that has rows here: its lease, and a record that vouches for it.
  CREATE TABLE snapshots (
    id TEXT PRIMARY KEY, expires_at INTEGER NOT NULL, read_at INTEGER NOT NULL,
    may_have_spare INTEGER NOT NULL, sender TEXT NOT NULL, host TEXT NOT NULL, final_host TEXT,
    text TEXT NOT NULL, signature BLOB NOT NULL, sum TEXT NOT NULL
  );
  CREATE INDEX snapshots_by_lease ON snapshots (expires_at);
  CREATE INDEX snapshots_by_read ON snapshots (read_at);
  CREATE INDEX snapshots_by_sender ON snapshots (sender, read_at);
  CREATE INDEX snapshots_with_spare ON snapshots (read_at) WHERE may_have_spare;

  -- Records that this node owns or signed, by the digest of their key. A retired page has no snapshot.
  CREATE TABLE records (
    key TEXT NOT NULL, signer TEXT NOT NULL, snapshot TEXT, expires_at INTEGER NOT NULL,
    sender TEXT NOT NULL, host TEXT NOT NULL, text TEXT NOT NULL, signature BLOB NOT NULL, sum TEXT NOT NULL,
    PRIMARY KEY (key, signer)
  );
  CREATE INDEX records_by_snapshot ON records (snapshot, expires_at);

  CREATE TABLE senders (id TEXT PRIMARY KEY, bytes INTEGER NOT NULL, blocks INTEGER NOT NULL) WITHOUT ROWID;
  ${tally('rows', 'length($.body) + 200', '1 - $.is_outline')}
  ${tally('snapshots', '1000', '0')}
  ${tally('records', 'length($.text) + 400', '0')}

  -- Peers to dial after a restart. Addresses are separated by spaces.
  CREATE TABLE contacts (id TEXT PRIMARY KEY, addresses TEXT NOT NULL, seen_at INTEGER NOT NULL) WITHOUT ROWID;
  ${USAGE_TABLES};
`
