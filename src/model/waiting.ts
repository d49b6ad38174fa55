/** Gives `promise`'s value, or undefined once `ms` have passed. The work itself goes on. */
export async function within<Value>(ms: number, promise: Promise<Value>): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined
  const late = new Promise<undefined>((resolve) => {
    // After a stall, timers run before the sockets are read: let an answer that has arrived go first.
    timer = setTimeout(() => setImmediate(() => resolve(undefined)), ms)
  })
  try {
    return await Promise.race([promise, late])
  } finally {
    clearTimeout(timer)
  }
}

/**
 * Runs work with a signal that aborts with `signal`, or after `ms`. Never combine `AbortSignal.timeout` with
 * `AbortSignal.any` for this: Node holds such a timeout only weakly, and after a garbage collection it never fires.
 */
export async function withTimeLimit<Value>(
  ms: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const limit = new AbortController()
  const abort = (): void => limit.abort(signal.reason)
  const timer = setTimeout(() => limit.abort(new DOMException(`it took over ${ms} ms`, 'TimeoutError')), ms)
  if (signal.aborted) abort()
  signal.addEventListener('abort', abort)
  try {
    return await work(limit.signal)
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', abort)
  }
}

/** Lets one caller stop waiting for work that others share. */
export function unlessAborted<Value>(
  promise: Promise<Value>,
  signal: AbortSignal | undefined,
): Promise<Value> {
  if (signal === undefined) return promise
  return new Promise((resolve, reject) => {
    const leave = (): void => reject(signal.reason)
    if (signal.aborted) leave()
    else signal.addEventListener('abort', leave, { once: true })
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave))
  })
}

/** Callers that want the same key at the same time share one piece of work. */
export class SingleFlight<Value> {
  readonly #running = new Map<string, Promise<Value>>()

  get size(): number {
    return this.#running.size
  }

  get(key: string): Promise<Value> | undefined {
    return this.#running.get(key)
  }

  join(key: string, start: () => Promise<Value>): Promise<Value> {
    const running = this.#running.get(key)
    if (running) return running
    const work = start().finally(() => this.#running.delete(key))
    this.#running.set(key, work)
    return work
  }
}
