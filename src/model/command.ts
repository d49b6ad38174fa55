import type { z } from 'zod'

/**
 * Something that the command line asks of a node. Its values must fit CBOR, since they may pass between processes.
 * It is defined here, below the apps, so that any part can offer commands.
 */
export interface NodeCommand<Input = unknown, Output = unknown, Progress = unknown> {
  /** `GROUP-VERB`, such as `crawl-lease`. The handlers of a group are loaded together. */
  name: string
  input: z.ZodType<Input>
  output: z.ZodType<Output>
  /** What it reports while it runs, if anything. */
  progress?: z.ZodType<Progress>
}

/** Infers a command's types from its schemas. */
export function defineCommand<Input, Output, Progress = never>(
  command: NodeCommand<Input, Output, Progress>,
): NodeCommand<Input, Output, Progress> {
  return command
}

export interface CommandContext<Progress> {
  /** Aborts when the caller cancels or goes away, and when the node stops. */
  signal: AbortSignal
  report(progress: Progress): void
}

export interface CommandHandlers {
  handle<Input, Output, Progress>(
    command: NodeCommand<Input, Output, Progress>,
    handler: (input: Input, context: CommandContext<Progress>) => Output | Promise<Output>,
  ): void
}

export interface RunOptions<Progress> {
  /** Asks the handler to stop. The call still waits for it, so whatever it cleans up is done by then. */
  signal?: AbortSignal | undefined
  onProgress?: ((progress: Progress) => void) | undefined
}

/** A node, in this process or another. A handler's error keeps its code and message. */
export interface CommandRunner {
  run<Input, Output, Progress>(
    command: NodeCommand<Input, Output, Progress>,
    input: Input,
    options?: RunOptions<Progress>,
  ): Promise<Output>
}
