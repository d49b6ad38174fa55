import { Readable } from 'node:stream'
import type { Clock } from '../model/clock.ts'
import { messageOf, W2mError } from '../model/errors.ts'
import { type PageUrl, parsePageUrl } from '../model/page-url.ts'
import { freshnessOf } from './freshness.ts'
import { locationOf } from './headers.ts'
import type { GetOptions, Opened, OpenOptions } from './request.ts'

const MAX_REDIRECTS = 10
export const REDIRECTS = new Set([301, 302, 303, 307, 308])

export type Request = GetOptions & OpenOptions & { signal: AbortSignal }

/** One answer, with its body unread. */
export interface HopAnswer extends Opened {
  body: Readable & { dump(): Promise<unknown> }
}

/** The last answer of a chain of redirects. */
export interface Answer extends HopAnswer {
  /** The least that a temporary redirect on the way stays fresh. */
  routeFreshForMs: number
}

/** Every hop goes through `ask`, and so through the guard. Header names must be in lower case. */
export async function followRedirects(
  start: PageUrl,
  first: Request,
  ask: (url: PageUrl, request: Request) => Promise<HopAnswer>,
  clock: Clock,
): Promise<Answer> {
  const { previous } = first
  const validators = { 'if-none-match': previous?.etag, 'if-modified-since': previous?.lastModified }
  const visited = new Set<string>()
  let [url, request] = [start, { ...first, method: first.method ?? 'GET' }]
  let routeFreshForMs = Number.POSITIVE_INFINITY

  for (;;) {
    visited.add(`${request.method} ${url}`)
    const isHeld = url === (previous?.url ?? start)
    const answer = await ask(
      url,
      isHeld ? { ...request, headers: { ...validators, ...request.headers } } : request,
    )
    const { status, headers } = answer
    const location = first.redirect !== 'manual' && REDIRECTS.has(status) && locationOf(headers)
    // A body that was streamed cannot be sent a second time.
    if (!location || (status >= 307 && request.body instanceof Readable))
      return { ...answer, routeFreshForMs }
    await answer.body.dump()

    if (status !== 301 && status !== 308) {
      routeFreshForMs = Math.min(routeFreshForMs, freshnessOf(headers, clock.now()).freshForMs)
    }
    const next = redirectTarget(location, url)
    request = redirected(request, status, new URL(next).origin === new URL(url).origin)
    const isLoop = visited.has(`${request.method} ${next}`)
    if (isLoop || visited.size > MAX_REDIRECTS) {
      const how = isLoop ? 'in a loop' : `more often than the limit of ${MAX_REDIRECTS} times`
      throw new W2mError('redirect-loop', `${new URL(url).host} redirects ${how}`)
    }
    url = next
  }
}

function redirected<R extends Request>(request: R, status: number, isSameOrigin: boolean): R {
  const becomesGet = status <= 303 && request.method !== 'HEAD'
  const headers = { ...request.headers }
  if (becomesGet) for (const name of ['content-type', 'content-length']) delete headers[name]
  if (!isSameOrigin) for (const name of ['host', 'cookie', 'authorization']) delete headers[name]
  return { ...request, headers, target: undefined, ...(becomesGet && { method: 'GET', body: undefined }) }
}

function redirectTarget(location: string, from: PageUrl): PageUrl {
  try {
    return parsePageUrl(location, from)
  } catch (error) {
    const message = `${new URL(from).host} redirects to an address that cannot be followed: ${messageOf(error)}`
    throw new W2mError('origin-error', message)
  }
}
