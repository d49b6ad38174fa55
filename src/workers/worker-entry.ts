import { getPriority, setPriority } from 'node:os'
import { MessageChannel } from 'node:worker_threads'
import { type PlainError, toPlainError, W2mError } from '../model/errors.ts'

// On Linux a priority is a thread's own, so cached reads on the main thread go before adapting.
try {
  if (process.platform === 'linux') setPriority(Math.min(19, getPriority() + 10))
} catch {
  // A sandbox may forbid it, and the work is done all the same.
}

export interface Call {
  module: string
  name: string
  input: unknown
  /** Shared with the caller. The worker writes the time here. */
  startedAt: Float64Array
  /** Buffers of the input that the output cannot refer to. */
  disposable: ArrayBuffer[]
}

/** A thrown error loses its class between threads, so one with a code is returned. */
export type Outcome = { output: unknown } | { error: PlainError }

/** `import` would resolve the URL again for each task. */
const modules = new Map<string, Record<string, unknown>>()

/** What is moved to a closed port is freed at once. V8 would let 64 MB of dead buffers gather first. */
const drain = new MessageChannel().port1
drain.close()

export default async function call({ module, name, input, startedAt, disposable }: Call): Promise<Outcome> {
  try {
    if (!modules.has(module)) modules.set(module, await import(module))
    const task = modules.get(module)?.[name] as (input: unknown) => unknown
    startedAt[0] = Date.now()
    return { output: await task(input) }
  } catch (error) {
    if (error instanceof W2mError) return { error: toPlainError(error) }
    throw error
  } finally {
    if (disposable.length > 0) drain.postMessage(null, disposable)
  }
}
