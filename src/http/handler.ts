import type { IncomingMessage, ServerResponse } from 'node:http'

/** Who asks, once `--trusted-proxy` has been applied. */
export interface Visit {
  address: string
  scheme: 'http' | 'https'
  /** The client is on this machine, asks by a loopback name, and did not come through an untrusted proxy. */
  isLocal: boolean
  /** The site whose usage the response counts towards. The server meters every byte that it sends. */
  site?: string
}

/** What it throws becomes an error page, or JSON under `/api/`. */
export type Handler = (
  request: IncomingMessage,
  response: ServerResponse,
  visit: Visit,
) => void | Promise<void>

/** By path. A path that ends in `/*` takes everything below it. Routes answer GET and HEAD. */
export type Routes = Record<string, Handler>

/** Aborts when the client leaves before the response is complete. */
export function signalOf(response: ServerResponse): AbortSignal {
  const controller = new AbortController()
  if (response.destroyed) controller.abort()
  response.once('close', () => {
    if (!response.writableFinished) controller.abort()
  })
  return controller.signal
}
