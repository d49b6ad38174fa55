import { type PlainError, toPlainError, W2mError } from '../blocks/errors.ts'

export interface Call {
  module: string
  name: string
  input: unknown
}

/** A thrown error loses its class between threads, so one with a code is returned. */
export type Outcome = { output: unknown } | { error: PlainError }

export default async function call({ module, name, input }: Call): Promise<Outcome> {
  try {
    return { output: await (await import(module))[name](input) }
  } catch (error) {
    if (error instanceof W2mError) return { error: toPlainError(error) }
    throw error
  }
}
