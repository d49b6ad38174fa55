import { extname } from 'node:path'
import { Piscina } from 'piscina'
import { fromPlainError, messageOf, W2mError } from '../model/errors.ts'
import type { Call, Outcome } from './worker-entry.ts'

const TASK_TIMEOUT_MS = 20_000
/** For a new thread to start and load its code, which a busy machine makes slow through no fault of the task. */
const START_TIMEOUT_MS = 60_000
const WORKER_HEAP_MB = 1536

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
  /** Counted from when a worker has loaded the task's code. Default 20 s. */
  timeoutMs?: number | undefined
  /** Bytes in the input that the caller has done with. They may be moved to the worker, which saves two copies. */
  spent?: Uint8Array | undefined
}

/** Runs CPU work in threads that can be ended, so that no page can stall or hang the node. */
export class Workers {
  readonly size: number
  readonly #pool: Piscina<Call, Outcome>
  readonly #waiting = { readers: new Set<() => void>(), background: new Set<() => void>() }
  #busy = 0

  constructor(size: number) {
    this.size = size
    this.#pool = new Piscina({
      filename: new URL(`./worker-entry${EXTENSION}`, import.meta.url).href,
      execArgv: EXTENSION === '.ts' ? ['--import', sourceLoader()] : [],
      minThreads: 0,
      maxThreads: size,
      idleTimeout: 120_000,
      resourceLimits: {
        maxOldGenerationSizeMb: WORKER_HEAP_MB,
        maxYoungGenerationSizeMb: WORKER_YOUNG_HEAP_MB,
      },
      recordTiming: false,
    })
  }

  /** Tasks that run or wait. */
  get load(): number {
    return this.#busy + this.#waiting.readers.size + this.#waiting.background.size
  }

  async run<Input, Output>(
    job: Task<Input, Output>,
    input: Input,
    options: RunOptions = {},
  ): Promise<Output> {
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
      // The caller's signal is not passed on: ending a worker costs more than letting a task finish.
      outcome = await this.#pool.run(
        { module: job.module, name: job.name, input, startedAt },
        { signal: deadline.signal, transferList: movable(options.spent) },
      )
    } catch (error) {
      throw deadline.signal.aborted
        ? new W2mError('adapt-timeout', `adapting took longer than the limit of ${timeoutMs / 1000} s`)
        : new W2mError('adapt-failed', `adapting failed: ${messageOf(error)}`, { cause: error })
    } finally {
      clearTimeout(timer)
      this.#passTurn()
    }
    if ('error' in outcome) throw fromPlainError(outcome.error)
    return outcome.output as Output
  }

  async stop(): Promise<void> {
    await this.#pool.destroy()
  }

  async #takeTurn({ signal, background }: RunOptions): Promise<void> {
    signal?.throwIfAborted()
    if (this.#busy < this.size) return void this.#busy++
    const queue = background ? this.#waiting.background : this.#waiting.readers
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        queue.delete(start)
        reject(signal?.reason)
      }
      const start = (): void => {
        queue.delete(start)
        signal?.removeEventListener('abort', leave)
        resolve()
      }
      queue.add(start)
      signal?.addEventListener('abort', leave, { once: true })
    })
  }

  #passTurn(): void {
    const [next] = this.#waiting.readers.size > 0 ? this.#waiting.readers : this.#waiting.background
    if (next === undefined) this.#busy--
    else next()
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
