import { setImmediate } from 'node:timers/promises'
import type { Logger } from 'pino'
import { messageOf } from '../model/errors.ts'
import type { SnapshotId } from '../model/snapshot/ids.ts'
import type { QuickBody } from '../storage/bodies/bodies.ts'
import type { Store } from '../storage/store.ts'
import { task, type Workers } from '../workers/workers.ts'
import type { packAllHard } from './pack-task.ts'

const packTask = task<typeof packAllHard>(import.meta.url, './pack-task', 'packAllHard')

/** A task cannot be interrupted, and a reader may wait behind it. This much takes about 0.1 s. */
const TASK_BYTES = 64_000
/** A larger body stays as it was quickly packed. */
const MAX_HARD_BYTES = 1_000_000
const TASK_TIMEOUT_MS = 120_000
const LOOK_EVERY_MS = 60_000
const BODIES_IN_ROUND = 200

export interface PackOptions {
  signal?: AbortSignal | undefined
  onProgress?: ((snapshotsDone: number) => void) | undefined
}

/** Packs hard what was packed quickly for a waiting reader: by itself while the workers are idle, or on demand. */
export class Packer {
  readonly #store: Store
  readonly #workers: Workers
  readonly #stopped = new AbortController()
  readonly #timer: NodeJS.Timeout
  #jobs = 0

  constructor(store: Store, workers: Workers, log: Logger) {
    this.#store = store
    this.#workers = workers
    const look = (): void => {
      if (this.#jobs > 0) return
      this.packWhileIdle().catch((error) =>
        log.debug(`packing waits for the next round: ${messageOf(error)}`),
      )
    }
    this.#timer = setInterval(look, LOOK_EVERY_MS).unref()
  }

  stop(): void {
    clearInterval(this.#timer)
    this.#stopped.abort()
  }

  /** Returns once these snapshots' bodies have their final size on the disk. Readers' tasks still go first. */
  async packNow(snapshots: Iterable<SnapshotId>, { signal, onProgress }: PackOptions = {}): Promise<void> {
    const { bodies } = this.#store
    function* quickBodies(): Generator<QuickBody | undefined> {
      let done = 0
      for (const snapshot of snapshots) {
        yield* bodies.quickOf(snapshot)
        onProgress?.(++done)
        yield undefined
      }
    }
    await this.#packAll(quickBodies(), this.#workers.size, signal)
    await this.#store.shrink()
  }

  /** Packs the oldest quick bodies, until none is left or the workers have other tasks. */
  async packWhileIdle(): Promise<void> {
    let hasPacked = false
    while (this.#workers.load === 0) {
      const round = this.#store.bodies.quick(BODIES_IN_ROUND)
      if (round.length === 0) break
      await this.#packAll(round.values(), 1)
      hasPacked = true
    }
    if (hasPacked) await this.#store.shrink()
  }

  async #packAll(
    bodies: Iterator<QuickBody | undefined>,
    lanes: number,
    signal?: AbortSignal,
  ): Promise<void> {
    const tasks = inTasks(bodies)
    const lane = async (): Promise<void> => {
      for (const bodiesOfTask of tasks) {
        this.#stopped.signal.throwIfAborted()
        signal?.throwIfAborted()
        await this.#pack(bodiesOfTask)
      }
    }
    this.#jobs++
    try {
      await Promise.all(Array.from({ length: lanes }, lane))
    } finally {
      this.#jobs--
    }
  }

  async #pack(quick: QuickBody[]): Promise<void> {
    const { bodies, disk } = this.#store
    const read = (list: QuickBody[]) => list.flatMap(({ digest }) => bodies.packed(digest) ?? [])
    const small = read(quick.filter(({ size }) => size <= MAX_HARD_BYTES))
    const options = { background: true, timeoutMs: TASK_TIMEOUT_MS }
    const hard = small.length > 0 ? await this.#workers.run(packTask, small, options) : await setImmediate([])
    const results = [...hard, ...read(quick.filter(({ size }) => size > MAX_HARD_BYTES))]
    if (results.length === 0) return
    bodies.replace(results)
    disk.noteWrite(results.reduce((sum, { bytes }) => sum + bytes.length, 0))
  }
}

/** `undefined` stands for a look that took time, so that a long run without quick bodies still pauses. */
function* inTasks(bodies: Iterator<QuickBody | undefined>): Generator<QuickBody[]> {
  let batch = new Map<string, QuickBody>()
  let bytes = 0
  for (let next = bodies.next(); !next.done; next = bodies.next()) {
    if (next.value) batch.set(next.value.digest, next.value)
    bytes += next.value?.size ?? TASK_BYTES / 100
    if (bytes < TASK_BYTES) continue
    yield [...batch.values()]
    batch = new Map()
    bytes = 0
  }
  yield [...batch.values()]
}
