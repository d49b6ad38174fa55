import { setImmediate } from 'node:timers/promises'
import { writeWholeFile } from '../../files/whole-file.ts'
import type { CommandContext } from '../../model/command.ts'
import { W2mError } from '../../model/errors.ts'
import type { SnapshotId } from '../../model/snapshot/ids.ts'
import type { PackedBody } from '../../model/snapshot/packed-body.ts'
import type { Store } from '../../storage/store.ts'
import type { ArchiveProgress, ExportResult } from '../archives/commands.ts'
import type { Collection } from '../collection.ts'
import type { Collections } from '../collections.ts'
import { encodeFile } from './format.ts'

/** Fewer first characters of a version are more likely a slip than a choice. */
const MIN_VERSION_CHARS = 6

/** Writes the held version, whole or for a node that has the version `since`. */
export async function exportW2m(
  collections: Collections,
  store: Store,
  { name, file, since }: { name: string; file: string; since?: string | undefined },
  { signal, report }: CommandContext<ArchiveProgress>,
): Promise<ExportResult> {
  const collection = collections.getOne(name)
  const { root } = collection
  const { pages, pictures, files } = root
  const older = since === undefined ? undefined : findVersion(collections, collection, since)
  const counts = older ? { pages: 0, pictures: 0, files: 0 } : { pages, pictures, files }
  const incomplete = (): W2mError =>
    new W2mError(
      'store-failed',
      `"${root.name}" was refreshed or removed meanwhile, or the disk lost a part of it: refresh it, and export it again`,
    )

  /** Only the listing of an earlier version is kept, so a changed page goes whole. */
  async function* changed(older: Collection): AsyncGenerator<PackedBody> {
    const seen = new Set<string>()
    async function* unseen(snapshot: SnapshotId): AsyncGenerator<PackedBody> {
      await setImmediate()
      if (store.pins.lacks(snapshot).length > 0) throw incomplete()
      for (const id of store.rowIds(snapshot)) {
        const packed = store.packedRow(id)
        if (packed === undefined) throw incomplete()
        if (!seen.has(packed.digest)) yield packed
        seen.add(packed.digest)
      }
    }
    for await (const _ of unseen(older.root.version));
    yield* unseen(root.version)
    for await (const { before, after } of collection.changesSince(older)) {
      if (after === undefined || after.kind === 'redirect') continue
      if (before?.kind === after.kind && before.snapshot === after.snapshot) continue
      counts[`${after.kind}s`]++
      yield* unseen(after.snapshot)
    }
  }

  async function* bodies(): AsyncGenerator<PackedBody> {
    // After a salvage whole pins may be missing, which only the listing tells.
    for await (const entry of older ? [] : collection.entries()) {
      await setImmediate()
      if (entry.kind !== 'redirect' && !store.pins.has(collection.holder, entry.snapshot)) throw incomplete()
    }
    let done = 0
    for await (const body of older ? changed(older) : store.pins.bodiesOf(collection.holder)) {
      signal.throwIfAborted()
      yield body
      // How much has changed is known only at the end.
      report({ step: 'writing', done: Math.min(++done, root.bodies), total: older ? 0 : root.bodies })
    }
    if (!collections.isCurrent(collection)) throw incomplete()
  }

  const base = older && { version: older.root.version, sequence: older.root.sequence }
  const bytes = await writeWholeFile(file, () => encodeFile({ root, since: base }, bodies()))
  return { file, bytes, ...counts, version: root.version, since: base?.version }
}

function findVersion(collections: Collections, { id, root }: Collection, typed: string): Collection {
  const start = typed.trim().toLowerCase()
  const known = [root, ...collections.history(id)]
  const meant = known.filter(({ version }) => start.length >= MIN_VERSION_CHARS && version.startsWith(start))
  const found = meant.length === 1 && meant[0] ? collections.earlier(id, meant[0].version) : undefined
  if (found) return found
  const versions = known
    .slice(0, 6)
    .map(({ version, updatedAt }) => `${version} (${new Date(updatedAt).toISOString().slice(0, 10)})`)
  throw new W2mError(
    'not-found',
    `this node knows no version ${JSON.stringify(typed.slice(0, 40))} of "${root.name}": leave out --since, or name one such as ${versions.join(', ')}`,
  )
}
