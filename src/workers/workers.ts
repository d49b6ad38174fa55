import { extname } from 'node:path'
import type { Piscina } from 'piscina'
import { fromPlainError, messageOf, W2mError } from '../model/errors.ts'
import type { Call, Outcome } from './worker-entry.ts'

const TASK_TIMEOUT_MS = 20_000
/** For a new thread to start and load its code, which a busy machine makes slow through no fault of the task. */
const START_TIMEOUT_MS = 60_000
/** With the main thread and what a worker holds outside its heap, a node then stays under 512 MB. */
const WORKER_HEAP_MB = 256

/** An idle thread holds about 50 MB, and a new one takes a third of a second to load the engine. */
const IDLE_MS = 30_000

/** Half of V8's default. On real pages, a node with two workers takes about 60 MB less for it. */
const WORKER_YOUNG_HEAP_MB = 24

/** `.ts` when running from source, `.js` when built. */
const EXTENSION = extname(import.meta.url)

/** A function that runs in a worker: the URL of its module, and its exported name. */
export interface Task<Input, Output> {
  module: string
  name: string
  /** Never set. It carries the function's type. */
  signature?: (input: Input) => Output
}

/**
 * Names an exported function, which takes one value that can be cloned and returns another.
 *
 * @example const adaptTask = task<typeof adaptPage>(import.meta.url, './tasks', 'adaptPage')
 */
export function task<F extends (input: never) => unknown>(
  base: string,
  path: string,
  name: string,
): Task<Parameters<F>[0], Awaited<ReturnType<F>>> {
  return { module: new URL(path + EXTENSION, base).href, name }
}

export interface RunOptions {
  signal?: AbortSignal | undefined
  /** Waits until no other task does. */
  background?: boolean | undefined
  /** Waits until no reader's page does. Its `spent` bytes are freed as it ends. */
  isPicture?: boolean | undefined
  /** It may fill a worker's heap. Such tasks run one at a time, however many workers there are. */
  isLarge?: boolean | undefined
  /** Counted from when a worker has loaded the task's code. Default 20 s. */
  timeoutMs?: number | undefined
  /** Bytes in the input that the caller has done with. They may be moved to the worker, which saves two copies. */
  spent?: Uint8Array | undefined
}

interface Waiter {
  isLarge: boolean
  start(): void
}

/** Runs CPU work in threads that can be ended, so that no page can stall or hang the node. */
export class Workers {
  readonly size: number
  /** By whether they are for large tasks. Each is made for its first task. */
  readonly #pools = new Map<boolean, Piscina<Call, Outcome>>()
  /** In the order in which they are served. */
  readonly #waiting = { pages: new Set<Waiter>(), pictures: new Set<Waiter>(), background: new Set<Waiter>() }
  #busy = 0
  #isLargeRunning = false
  #isStopped = false

  constructor(size: number) {
    this.size = size
  }

  /** Tasks that run or wait. */
  get load(): number {
    return this.pageLoad + this.#waiting.pictures.size + this.#waiting.background.size
  }

  /** The tasks that a reader's page would have to wait for. */
  get pageLoad(): number {
    return this.#busy + this.#waiting.pages.size
  }

  async run<Input, Output>(
    job: Task<Input, Output>,
    input: Input,
    options: RunOptions = {},
  ): Promise<Output> {
    const { isLarge = false } = options
    await this.#takeTurn(options)
    const timeoutMs = options.timeoutMs ?? TASK_TIMEOUT_MS
    const deadline = new AbortController()
    const startedAt = new Float64Array(new SharedArrayBuffer(8))
    const askedAt = Date.now()
    const watch = (): void => {
      const leftMs =
        (startedAt[0] || Math.min(Date.now(), askedAt + START_TIMEOUT_MS)) + timeoutMs - Date.now()
      if (leftMs > 0) timer = setTimeout(watch, Math.min(leftMs, timeoutMs))
      else deadline.abort()
    }
    let timer = setTimeout(watch, timeoutMs)
    let outcome: Outcome
    try {
      const pool = await this.#poolFor(isLarge)
      const moved = movable(options.spent)
      // The caller's signal is not passed on: ending a worker costs more than letting a task finish.
      outcome = await pool.run(
        { module: job.module, name: job.name, input, startedAt, disposable: options.isPicture ? moved : [] },
        { signal: deadline.signal, transferList: moved },
      )
    } catch (error) {
      throw deadline.signal.aborted
        ? new W2mError('adapt-timeout', `adapting took longer than the limit of ${timeoutMs / 1000} s`)
        : new W2mError('adapt-failed', `adapting failed: ${messageOf(error)}`, { cause: error })
    } finally {
      clearTimeout(timer)
      if (isLarge) await this.#endLargeThread()
      this.#passTurn(isLarge)
    }
    if ('error' in outcome) throw fromPlainError(outcome.error)
    return outcome.output as Output
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    await Promise.all(Array.from(this.#pools.values(), (pool) => pool.destroy()))
  }

  async #poolFor(isLarge: boolean): Promise<Piscina<Call, Outcome>> {
    const { Piscina } = await import('piscina')
    if (this.#isStopped) throw new Error('the workers have stopped')
    const pool =
      this.#pools.get(isLarge) ??
      new Piscina<Call, Outcome>({
        filename: new URL(`./worker-entry${EXTENSION}`, import.meta.url).href,
        execArgv: EXTENSION === '.ts' ? ['--import', sourceLoader()] : [],
        minThreads: 0,
        maxThreads: isLarge ? 1 : this.size,
        idleTimeout: IDLE_MS,
        resourceLimits: {
          maxOldGenerationSizeMb: WORKER_HEAP_MB,
          maxYoungGenerationSizeMb: WORKER_YOUNG_HEAP_MB,
        },
        recordTiming: false,
      })
    this.#pools.set(isLarge, pool)
    return pool
  }

  /** Its heap has grown to match its task, and only its end gives all of that back. */
  async #endLargeThread(): Promise<void> {
    const pool = this.#pools.get(true)
    this.#pools.delete(true)
    await pool?.destroy()
  }

  async #takeTurn({ signal, background, isPicture, isLarge = false }: RunOptions): Promise<void> {
    signal?.throwIfAborted()
    const queue = this.#waiting[background ? 'background' : isPicture ? 'pictures' : 'pages']
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        queue.delete(waiter)
        reject(signal?.reason)
      }
      const start = (): void => {
        signal?.removeEventListener('abort', leave)
        resolve()
      }
      const waiter = { isLarge, start }
      queue.add(waiter)
      signal?.addEventListener('abort', leave, { once: true })
      this.#startWaiting()
    })
  }

  #passTurn(wasLarge: boolean): void {
    this.#busy--
    if (wasLarge) this.#isLargeRunning = false
    this.#startWaiting()
  }

  #startWaiting(): void {
    for (const queue of Object.values(this.#waiting)) {
      for (const waiter of queue) {
        if (this.#busy >= this.size) return
        if (waiter.isLarge && this.#isLargeRunning) continue
        queue.delete(waiter)
        this.#busy++
        this.#isLargeRunning ||= waiter.isLarge
        waiter.start()
      }
    }
  }
}

/** Small buffers are parts of a pool that others use. */
function movable(bytes: Uint8Array | undefined): ArrayBuffer[] {
  return bytes !== undefined && bytes.length > Buffer.poolSize && bytes.buffer instanceof ArrayBuffer
    ? [bytes.buffer]
    : []
}

/** Lets a worker run TypeScript. In a thread, a plain `--import tsx` registers nothing. */
function sourceLoader(): string {
  return `data:text/javascript,import{register}from${JSON.stringify(import.meta.resolve('tsx/esm/api'))};register()`
}
