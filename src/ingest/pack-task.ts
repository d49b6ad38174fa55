import { type PackedBody, packHard } from '../model/snapshot/packed-body.ts'

/** Runs in a worker. */
export function packAllHard(bodies: PackedBody[]): PackedBody[] {
  // A small result is a view of a larger buffer, all of which would be copied to the caller.
  return bodies.map(packHard).map((packed) => ({ ...packed, bytes: new Uint8Array(packed.bytes) }))
}
