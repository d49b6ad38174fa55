/** The end of a peer ID is 70 bits of its key: enough to tell senders apart, at a quarter of the size. */
const TAG_CHARS = 12

/** How `rows` and `senders` name a sender. */
export function tagOf(sender: string): string {
  return sender.slice(-TAG_CHARS)
}

/** The same in SQL. */
export const tagIn = (column: string): string => `substr(${column}, -${TAG_CHARS})`

/** The rows of a pinned snapshot, and no others, have this sender. So they are in no one's quota. */
export const PINNED = ''

/** SQL that counts a table's row (`$`) in, with the sign +, or out. */
type Tally = (sign: '+' | '-') => string

/** Keeps sums true inside the transaction that changes a table, so that nothing is ever added up. */
function triggers(table: string, tally: Tally, { changes = '', afterRemoval = '' } = {}): string {
  const [added, removed] = [tally('+').replaceAll('$', 'new'), tally('-').replaceAll('$', 'old')]
  return `
    CREATE TRIGGER ${table}_added AFTER INSERT ON ${table} BEGIN ${added} END;
    CREATE TRIGGER ${table}_removed AFTER DELETE ON ${table} BEGIN ${removed} ${afterRemoval} END;
    ${changes && `CREATE TRIGGER ${table}_changed AFTER UPDATE ON ${table} WHEN ${changes} BEGIN ${added} ${removed} END;`}`
}

const quota =
  (bytes: string, blocks = '0'): Tally =>
  (sign) =>
    `
    INSERT INTO senders VALUES (${tagIn('$.sender')}, ${sign}(${bytes}), ${sign}(${blocks}))
      ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes, blocks = blocks + excluded.blocks;
    ${sign === '-' ? `DELETE FROM senders WHERE id = ${tagIn('$.sender')} AND bytes = 0;` : ''}`

const use =
  (isPin: string): Tally =>
  (sign) =>
    `UPDATE bodies SET uses = uses ${sign} 1, pins = pins ${sign} (${isPin}) WHERE digest = $.digest;`

const total: Tally = (sign) => `
  INSERT INTO totals VALUES ($.pins > 0, ${sign}$.packed_size) ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes;`

const DROP_UNUSED_BODY = 'DELETE FROM bodies WHERE digest = old.digest AND uses = 0;'

/** Digests are their 20 bytes. `snapshots`, `records` and `senders` keep their columns. */
export const FORMAT_2 = `
  ${['rows', 'snapshots', 'records'].map((table) => `DROP TRIGGER ${table}_added; DROP TRIGGER ${table}_removed;`).join('')}
  DROP INDEX outlines;
  -- Emptied in steps by upgrade.ts. It stays, so that a salvage knows the tables of a store at any step.
  ALTER TABLE rows RENAME TO format_1_rows;

  -- The bytes of bodies. They are only appended, which fills the file's pages, and counts change elsewhere.
  CREATE TABLE packs (id INTEGER PRIMARY KEY AUTOINCREMENT, encoding INTEGER NOT NULL, bytes BLOB NOT NULL);

  -- "number" is a body's first pack, and never changes. "uses" counts its rows and stagings, "pins" those of holders.
  CREATE TABLE bodies (
    digest BLOB PRIMARY KEY, number INTEGER NOT NULL, pack INTEGER NOT NULL, size INTEGER NOT NULL,
    packed_size INTEGER NOT NULL, is_final INTEGER NOT NULL, uses INTEGER NOT NULL, pins INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX bodies_to_pack ON bodies (pack) WHERE NOT is_final;

  -- The Blocks Table. A row's ID starts with its snapshot's. Quotas count "size", which is unpacked.
  CREATE TABLE rows (
    id TEXT PRIMARY KEY, digest BLOB NOT NULL, is_outline INTEGER NOT NULL, size INTEGER NOT NULL,
    sender TEXT NOT NULL
  ) WITHOUT ROWID;

  -- A holder without a name was dropped, and what it held is being freed.
  CREATE TABLE holders (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE);
  CREATE TABLE pins (
    holder INTEGER NOT NULL, snapshot TEXT NOT NULL, is_whole INTEGER NOT NULL, PRIMARY KEY (holder, snapshot)
  ) WITHOUT ROWID;
  CREATE INDEX pins_by_snapshot ON pins (snapshot);
  -- Bodies that wait for the rest of their snapshot.
  CREATE TABLE staged (holder INTEGER NOT NULL, digest BLOB NOT NULL, PRIMARY KEY (holder, digest)) WITHOUT ROWID;

  -- The packed bytes of pinned bodies, and of the others.
  CREATE TABLE totals (is_pinned INTEGER PRIMARY KEY, bytes INTEGER NOT NULL);

  ${triggers('bodies', total, {
    changes: '(old.pins > 0) != (new.pins > 0) OR old.packed_size != new.packed_size',
    afterRemoval: 'DELETE FROM packs WHERE id = old.pack;',
  })}
  ${triggers(
    'rows',
    (sign) => quota('$.size + 200', '1 - $.is_outline')(sign) + use(`$.sender = '${PINNED}'`)(sign),
    { changes: 'old.sender != new.sender', afterRemoval: DROP_UNUSED_BODY },
  )}
  ${triggers('staged', use('1'), { afterRemoval: DROP_UNUSED_BODY })}
  ${triggers('snapshots', quota('1000'))}
  ${triggers('records', quota('length($.text) + 400'))}

  DELETE FROM senders;
  INSERT INTO senders SELECT ${tagIn('sender')}, sum(bytes), 0 FROM (
    SELECT sender, 1000 AS bytes FROM snapshots UNION ALL SELECT sender, length(text) + 400 FROM records
  ) GROUP BY 1
`
