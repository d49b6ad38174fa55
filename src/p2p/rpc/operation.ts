import type { z } from 'zod'

/** One kind of request between peers: its name on the wire, and the shapes of its request and its reply. */
export interface Operation<Request extends z.ZodType = z.ZodType, Reply extends z.ZodType = z.ZodType> {
  readonly name: string
  readonly request: Request
  readonly reply: Reply
  /** It holds the network together, so it passes an upload limit, and does not count as use. */
  readonly isUpkeep?: boolean
}

/** The request as its handler gets it, after parsing. */
export type RequestOf<Op extends Operation> = z.output<Op['request']>

/** The reply as its handler returns it. */
export type ReplyToSend<Op extends Operation> = z.input<Op['reply']>

/** The reply as its caller gets it, after parsing. */
export type ReplyOf<Op extends Operation> = z.output<Op['reply']>

/** Someone waits for a `reader` request. A `background` one uses the link only while no such request needs it. */
export type Priority = 'reader' | 'background'

export interface Caller {
  peer: string
  /** The reply has it too. Pass it on to requests that are made for this one. */
  priority: Priority
  /** Aborts when the caller cancels the request, or is gone. */
  signal: AbortSignal
}

export type Handler<Op extends Operation> = (
  request: RequestOf<Op>,
  caller: Caller,
) => ReplyToSend<Op> | Promise<ReplyToSend<Op>>

export function defineOperation<Request extends z.ZodType, Reply extends z.ZodType>(
  name: string,
  request: Request,
  reply: Reply,
  { isUpkeep = false } = {},
): Operation<Request, Reply> {
  return { name, request, reply, isUpkeep }
}
