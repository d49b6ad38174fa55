import { existsSync, readFileSync } from 'node:fs'
import { BODY_ENCODINGS, decodeBody } from '../../src/model/snapshot/packed-body.ts'
import { Database } from '../../src/storage/sqlite.ts'

/** Each body in a store, as it lies in the file and unpacked. `db` is a running node's, or a stopped one's path. */
export function storedBodies(db) {
  const opened = typeof db === 'string' ? new Database(db, undefined) : undefined
  const packs = (opened ?? db).all('SELECT encoding, bytes FROM packs')
  opened?.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  opened?.close()
  return packs.map(({ encoding, bytes }) => ({
    bytes,
    body: Buffer.from(decodeBody({ digest: '', encoding: BODY_ENCODINGS[encoding], bytes })),
  }))
}

/** Whether a text is anywhere in a store's files. Bodies are compressed, so they are searched unpacked. */
export function isOnDisk(db, text) {
  const path = db.path ?? db
  const files = [path, `${path}-wal`].filter(existsSync).map((file) => readFileSync(file))
  return [...files, ...storedBodies(db).map(({ body }) => body)].some((bytes) => bytes.includes(text))
}
