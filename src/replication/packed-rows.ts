import { W2mError } from '../model/errors.ts'
import type { BlockId } from '../model/snapshot/ids.ts'
import { type BodyEncoding, decodeBody, type PackedBody, packQuickly } from '../model/snapshot/packed-body.ts'
import type { Row } from '../model/snapshot/snapshot.ts'
import { MAX_ROW_BYTES } from './messages.ts'

/** A row with the form in which it was stored or sent, so that no node on its way packs it again. */
export interface PackedRow extends Row {
  packed?: Omit<PackedBody, 'digest'> | undefined
}

/** A row in a message. */
export interface SentRow {
  id: BlockId
  body: Uint8Array
  encoding?: BodyEncoding | undefined
}

export function packRow(row: PackedRow): SentRow {
  // The digest is not sent, since the outline above the row has it.
  row.packed ??= packQuickly(row.body, '')
  const { encoding, bytes } = row.packed
  return { id: row.id, body: bytes, encoding: encoding === 'identity' ? undefined : encoding }
}

/** Unpacks the rows of one message, to at most `maxBytes` in all. Their digests are not checked yet. */
export function rowUnpacker(maxBytes: number): (row: SentRow) => PackedRow {
  let left = maxBytes
  return ({ id, body: bytes, encoding = 'identity' }) => {
    const body = decodeBody({ digest: id, encoding, bytes }, MAX_ROW_BYTES)
    left -= body.length
    if (left < 0) throw new W2mError('bad-message', `a message unpacks to more than ${maxBytes} bytes`)
    // Brotli can carry padding, which would be stored and passed on.
    if (bytes.length > body.length)
      throw new W2mError('bad-message', `row ${id} is larger packed than unpacked`)
    return { id, body, packed: { encoding, bytes } }
  }
}
