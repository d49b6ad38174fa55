import { open } from 'node:fs/promises'
import { setImmediate } from 'node:timers/promises'
import { parseCollectionName, tidyName } from '../../model/collection/name.ts'
import { idOf } from '../../model/collection/root.ts'
import type { CommandContext } from '../../model/command.ts'
import { hasCode, messageOf, W2mError } from '../../model/errors.ts'
import { type PackedBody, unpackBody } from '../../model/snapshot/packed-body.ts'
import type { Trust } from '../../p2p/membership/trust.ts'
import { MAX_ROW_BYTES } from '../../replication/messages.ts'
import type { Store } from '../../storage/store.ts'
import { harmless } from '../../usage/harmless.ts'
import { formatBytes } from '../../usage/units.ts'
import { ArchiveFault } from '../archives/archive.ts'
import type { ArchiveProgress, ImportResult } from '../archives/commands.ts'
import type { Collection } from '../collection.ts'
import type { Collections } from '../collections.ts'
import type { Draft } from '../draft.ts'
import type { Incoming } from '../incoming.ts'
import { removedPublisher } from '../peers/choice.ts'
import type { Follower } from '../peers/follower.ts'
import { altered, type Header, W2mFile } from './format.ts'

/** A piece of a file that is nearly all zeros unpacks to 700 times what it takes here, with its line in an outline. */
const MAX_RATIO = 1000
const FREE_UNPACKED_BYTES = 32_000_000
/** What is checked or stored before readers get their turn. */
const STEP = { bodies: 100, unpackedBytes: 2_000_000, packedBytes: 256_000 }

type Context = CommandContext<ArchiveProgress>
type Options = { name?: string | undefined; force?: boolean | undefined }

/** Takes in a `.w2m` file under its own publisher. It is read twice, so that a bad one does not even evict cache. */
export class W2mImporter {
  constructor(
    private readonly collections: Collections,
    private readonly store: Store,
    private readonly trust: Trust,
    private readonly follower: Follower,
  ) {}

  async import(path: string, { name, force }: Options, context: Context): Promise<ImportResult> {
    const handle = await open(path)
    try {
      const file = await W2mFile.open(handle)
      const { root } = file.header
      if (this.trust.isRemoved(root.publisher)) throw removedPublisher(root.name)
      return await this.follower.exclusively(idOf(root), () =>
        name === undefined || tidyName(name) === root.name
          ? this.#take(file, context)
          : this.#takeAs(parseCollectionName(name), force === true, file, context),
      )
    } catch (error) {
      if (error instanceof Error && 'syscall' in error)
        throw new W2mError('bad-file', `${path} cannot be read (${error.message})`)
      throw error instanceof ArchiveFault
        ? new W2mError('bad-file', harmless(`${path} ${error.message}`))
        : error
    } finally {
      await handle.close()
    }
  }

  /** The publisher has signed the name too, so under another it becomes this node's own collection. */
  async #takeAs(name: string, force: boolean, file: W2mFile, context: Context): Promise<ImportResult> {
    if (file.header.since)
      throw new ArchiveFault(
        `only updates "${file.header.root.name}": leave out --name, or import a whole file`,
      )
    const draft = await this.collections.emptyDraft(name)
    try {
      // Nothing tells whether the file is newer than what is held under that name, or even the same site.
      if (draft.last && !force)
        throw new W2mError(
          'declined',
          `this node already has a collection "${name}": add --force to replace it`,
        )
      return await this.#take(file, context, draft)
    } finally {
      await draft.discard()
    }
  }

  async #take(file: W2mFile, context: Context, copy?: Draft): Promise<ImportResult> {
    const { signal, report } = context
    const { root, since } = file.header
    const held = this.collections.find(idOf(root))?.root
    const incoming = this.collections.receive(root.signed)
    // What a cut `follow` has got of this version outlasts a bad file.
    const isResumed = this.store.pins.holders().includes(incoming.holder)
    try {
      if (since && (held?.sequence ?? -1) < since.sequence) throw lacksBase(file.header, held?.version)
      await incoming.checkRoom()
      const { bytes, bodies } = await this.#check(file, context)
      this.store.pins.checkRoom(bytes, bodies)
      await stageAll(file, incoming, context)
      const onProgress = (done: number, total: number): void => report({ step: 'importing', done, total })
      const collection = await incoming[copy ? 'complete' : 'install']({ signal, onProgress }).catch(
        (error) => {
          if (since && hasCode(error, 'bad-file') && held?.version !== since.version)
            throw lacksBase(file.header, held?.version)
          if (since && hasCode(error, 'bad-file'))
            throw new ArchiveFault(
              `does not complete what this node has (${error.message}): import a whole file`,
            )
          throw hasCode(error, 'bad-file', 'bad-message', 'too-large') ? altered(error.message) : error
        },
      )
      const kept = copy
        ? await publishCopy(collection, copy, signal)
        : { collection, isNew: held?.version !== root.version }
      return { ...kept, collection: this.collections.summaryOf(kept.collection), unused: 0, failures: [] }
    } finally {
      // This does nothing once it is installed.
      if (!isResumed) await incoming.discard()
      incoming.close()
    }
  }

  /** Checks every body, and measures those that are not held. */
  async #check(file: W2mFile, { signal, report }: Context): Promise<{ bytes: number; bodies: number }> {
    const lacking = { bytes: 0, bodies: 0 }
    let [count, unpacked, restedAt] = [0, 0, 0]
    for await (const { body, end } of file.bodies()) {
      // A longer file would fill the store with what its root does not list.
      if (++count > file.header.root.bodies) throw altered('it has more bodies than its publisher signed for')
      unpacked += sizeOf(body)
      if (unpacked > FREE_UNPACKED_BYTES + MAX_RATIO * end)
        throw new ArchiveFault(
          `is made to explode: its first ${formatBytes(end)} unpack to ${formatBytes(unpacked)}`,
        )
      if (!this.store.bodies.has(body.digest)) {
        lacking.bytes += body.bytes.length
        lacking.bodies++
      }
      if (count % STEP.bodies > 0 && unpacked < restedAt + STEP.unpackedBytes) continue
      restedAt = unpacked
      report({ step: 'checking', done: end, total: file.size })
      await setImmediate()
      signal.throwIfAborted()
    }
    return lacking
  }
}

async function publishCopy(
  original: Collection,
  copy: Draft,
  signal: AbortSignal,
): ReturnType<Draft['publish']> {
  for await (const entry of original.entries()) {
    await setImmediate()
    signal.throwIfAborted()
    if (!copy.carry(entry))
      throw new W2mError('store-failed', `the disk lost ${entry.url}: import the file again`)
  }
  return copy.publish(original.root, { signal })
}

function sizeOf(body: PackedBody): number {
  try {
    return unpackBody(body, MAX_ROW_BYTES).length
  } catch (error) {
    const cause = messageOf(error)
    throw cause.includes('unpacks to more')
      ? new ArchiveFault(`is made to explode: ${cause}`)
      : altered(cause)
  }
}

async function stageAll(file: W2mFile, incoming: Incoming, { signal, report }: Context): Promise<void> {
  let [batch, startedAt]: [PackedBody[], number] = [[], 0]
  for await (const { body, end } of file.bodies()) {
    if (batch.push(body) < STEP.bodies && end < startedAt + STEP.packedBytes) continue
    incoming.stage(batch)
    batch = []
    startedAt = end
    report({ step: 'storing', done: end, total: file.size })
    await setImmediate()
    signal.throwIfAborted()
  }
  incoming.stage(batch)
}

function lacksBase({ root, since }: Header, held: string | undefined): ArchiveFault {
  const mend = held
    ? `has version ${held}: export it again with --since ${held}`
    : 'does not hold it: import that version first, or a whole file'
  return new ArchiveFault(
    `has only what changed in "${root.name}" since version ${since?.version}, and this node ${mend}`,
  )
}
