import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import type { CommandRunner, NodeCommand, RunOptions } from '../../model/command.ts'
import { fromPlainError, messageOf, W2mError } from '../../model/errors.ts'
import { readEndpoint } from './endpoint.ts'
import { handshake, type Reply, receive, replySchema, send } from './wire.ts'

/** Connects to the node that runs on a data folder. Undefined if none does. */
export async function connectToNode(data: string): Promise<ControlClient | undefined> {
  const endpoint = readEndpoint(data)
  if (endpoint === undefined) return undefined
  const socket = connect(endpoint.path).on('error', () => {})
  try {
    await once(socket, 'connect')
    await handshake(socket, endpoint.secret, 'caller')
    return new ControlClient(socket, data)
  } catch (cause) {
    socket.destroy()
    // A node that crashed leaves its address behind. Whoever has taken that since is not the folder's node.
    const { code = '' } = cause as { code?: string }
    if (['ENOENT', 'ECONNREFUSED', 'untrusted'].includes(code)) return undefined
    throw new W2mError('peer-unreachable', `the node on ${data} does not answer: ${messageOf(cause)}`, {
      cause,
    })
  }
}

interface Call {
  onReply(reply: Reply): void
  reject(error: unknown): void
}

/** Runs commands on a node in another process. */
export class ControlClient implements CommandRunner {
  readonly #calls = new Map<number, Call>()
  #nextId = 0
  #closeReason: W2mError | undefined

  constructor(
    private readonly socket: Socket,
    private readonly data: string,
  ) {
    void this.#listen()
  }

  async run<Input, Output, Progress>(
    command: NodeCommand<Input, Output, Progress>,
    input: Input,
    { signal, onProgress }: RunOptions<Progress> = {},
  ): Promise<Output> {
    if (this.#closeReason) throw this.#closeReason
    signal?.throwIfAborted()
    const id = this.#nextId++
    const cancel = (): void => send(this.socket, { type: 'cancel', id })
    signal?.addEventListener('abort', cancel)
    try {
      return await new Promise<Output>((resolve, reject) => {
        const onReply = (reply: Reply): void => {
          if (reply.type === 'done') resolve(command.output.parse(reply.value))
          else if (reply.type === 'failed') reject(fromPlainError(reply.error))
          else if (reply.type === 'cancelled') reject(signal?.reason)
          else if (command.progress) onProgress?.(command.progress.parse(reply.value))
        }
        this.#calls.set(id, { onReply, reject })
        send(this.socket, { type: 'run', id, name: command.name, input })
      })
    } finally {
      this.#calls.delete(id)
      signal?.removeEventListener('abort', cancel)
    }
  }

  /** The node cancels whatever still runs. */
  close(): void {
    this.socket.destroy()
  }

  async #listen(): Promise<void> {
    let cause: unknown
    try {
      for await (const reply of receive(this.socket, replySchema)) this.#deliver(reply)
    } catch (error) {
      cause = error
    }
    const message = `the node on ${this.data} stopped before the command was done`
    this.#closeReason = new W2mError('peer-unreachable', message, { cause })
    for (const { reject } of this.#calls.values()) reject(this.#closeReason)
  }

  #deliver(reply: Reply): void {
    const call = this.#calls.get(reply.id)
    try {
      call?.onReply(reply)
    } catch (error) {
      send(this.socket, { type: 'cancel', id: reply.id })
      call?.reject(error)
    }
  }
}
