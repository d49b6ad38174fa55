/** A key's place is the first 48 bits of its SHA-256 hash, which a JavaScript number holds exactly. */
export const PLACE_BITS = 48

/** Sums are kept for the ranges that share this many first bits. */
export const SUM_LEVELS = [8, 16]

const tally = (row: string, sign: string): string =>
  SUM_LEVELS.map((bits) => {
    const start = `${row}.place >> ${PLACE_BITS - bits} << ${PLACE_BITS - bits}`
    return `
      INSERT INTO key_sums VALUES (${bits}, ${start}, ${sign}1, ${sign}${row}.mark)
        ON CONFLICT DO UPDATE SET count = count + excluded.count, sum = sum + excluded.sum;
      ${sign === '-' ? `DELETE FROM key_sums WHERE bits = ${bits} AND place = ${start} AND count = 0;` : ''}`
  }).join('')

/** All three can be made again from the others, which happens whenever `keys_listed` is empty. */
export const DERIVED_KEY_TABLES = ['keys', 'key_sums', 'keys_listed']

export const KEY_TABLES = `
  -- The rows and records whose lease runs, in the order of the key space. A record's ID is its key and signer.
  CREATE TABLE keys (
    place INTEGER NOT NULL, mark INTEGER NOT NULL, id TEXT NOT NULL, is_owed INTEGER NOT NULL,
    PRIMARY KEY (place, mark)
  ) WITHOUT ROWID;
  CREATE INDEX keys_by_id ON keys (id);
  CREATE INDEX keys_owed ON keys (place) WHERE is_owed;
  CREATE INDEX records_by_lease ON records (expires_at);

  CREATE TABLE key_sums (
    bits INTEGER NOT NULL, place INTEGER NOT NULL, count INTEGER NOT NULL, sum INTEGER NOT NULL,
    PRIMARY KEY (bits, place)
  ) WITHOUT ROWID;

  -- One line: "keys" has all that expires after this time.
  CREATE TABLE keys_listed (id INTEGER PRIMARY KEY, after INTEGER NOT NULL);

  CREATE TRIGGER keys_added AFTER INSERT ON keys BEGIN ${tally('new', '+')} END;
  CREATE TRIGGER keys_removed AFTER DELETE ON keys BEGIN ${tally('old', '-')} END;
  CREATE TRIGGER rows_unlisted AFTER DELETE ON rows BEGIN DELETE FROM keys WHERE id = old.id; END;
  CREATE TRIGGER records_unlisted AFTER DELETE ON records
    BEGIN DELETE FROM keys WHERE id = old.key || ' ' || old.signer; END;
  CREATE TRIGGER snapshots_unlisted AFTER DELETE ON snapshots
    BEGIN DELETE FROM keys WHERE id >= old.id AND id < old.id || '/'; END
`
