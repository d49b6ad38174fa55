import { once } from 'node:events'
import type {
  CommandContext,
  CommandHandlers,
  CommandRunner,
  NodeCommand,
  RunOptions,
} from '../../model/command.ts'
import { W2mError } from '../../model/errors.ts'

type Handler = (input: unknown, context: CommandContext<unknown>) => unknown

/** The commands that a node answers. The control socket and callers in the node's own process both come here. */
export class CommandRegistry implements CommandHandlers, CommandRunner {
  readonly #handlers = new Map<string, Handler>()
  readonly #groups = new Map<string, () => Promise<void>>()
  readonly #running = new Map<AbortController, Promise<unknown>>()
  #stopReason: W2mError | undefined

  handle<Input, Output, Progress>(
    command: NodeCommand<Input, Output, Progress>,
    handler: (input: Input, context: CommandContext<Progress>) => Output | Promise<Output>,
  ): void {
    this.#handlers.set(command.name, (input, context) => {
      const { data, error } = command.input.safeParse(input)
      if (error === undefined) return handler(data, context)
      const { path = [], message = '' } = error.issues[0] ?? {}
      throw new W2mError('bad-request', `${[command.name, ...path].join('.')} is wrong: ${message}`)
    })
  }

  /** `load` adds the handlers of `GROUP-…` when the first is called, so an idle node does not hold their code. */
  handleGroup(group: string, load: () => Promise<void>): void {
    let loading: Promise<void> | undefined
    this.#groups.set(group, () => (loading ??= load()))
  }

  run<Input, Output, Progress>(
    command: NodeCommand<Input, Output, Progress>,
    input: Input,
    options?: RunOptions<Progress>,
  ): Promise<Output> {
    return this.runByName(command.name, input, options as RunOptions<unknown>) as Promise<Output>
  }

  async runByName(name: string, input: unknown, options: RunOptions<unknown> = {}): Promise<unknown> {
    if (this.#stopReason) throw this.#stopReason
    const { signal, onProgress = () => {} } = options
    const cancellation = new AbortController()
    const cancel = (): void => cancellation.abort(signal?.reason)
    if (signal?.aborted) cancel()
    signal?.addEventListener('abort', cancel)
    const running = this.#call(name, input, { signal: cancellation.signal, report: onProgress })
    this.#running.set(cancellation, running)
    try {
      return await running
    } catch (error) {
      // Whatever a cancelled handler was waiting for throws its own error, which would hide the cause.
      throw cancellation.signal.aborted ? cancellation.signal.reason : error
    } finally {
      this.#running.delete(cancellation)
      signal?.removeEventListener('abort', cancel)
    }
  }

  /** Resolves when no command runs, or when `signal` aborts. */
  async untilIdle(signal: AbortSignal): Promise<void> {
    while (this.#running.size > 0 && !signal.aborted) {
      await Promise.race([Promise.allSettled(this.#running.values()), once(signal, 'abort')])
    }
  }

  /** Cancels the commands that run, and waits for them, so that none outlives the parts that it uses. */
  async stop(): Promise<void> {
    this.#stopReason = new W2mError('peer-unreachable', 'the node stopped before the command was done')
    for (const cancellation of this.#running.keys()) cancellation.abort(this.#stopReason)
    await Promise.allSettled(this.#running.values())
  }

  async #call(name: string, input: unknown, context: CommandContext<unknown>): Promise<unknown> {
    await this.#groups.get(name.split('-')[0] as string)?.()
    const handler = this.#handlers.get(name)
    if (handler === undefined) {
      throw new W2mError('declined', `the node has no command "${name}": restart it with this version of w2m`)
    }
    context.signal.throwIfAborted()
    return handler(input, context)
  }
}
