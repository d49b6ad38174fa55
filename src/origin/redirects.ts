import { Readable } from 'node:stream'
import type { Clock } from '../model/clock.ts'
import { messageOf, W2mError } from '../model/errors.ts'
import { type Freshness, redirectFreshnessOf, throughRoute } from '../model/freshness.ts'
import { type PageUrl, parsePageUrl } from '../model/page-url.ts'
import { INSTANT_REFRESH_SECONDS } from '../model/refresh.ts'
import { FetchCookies } from './cookies.ts'
import { isAttachment } from './download-name.ts'
import { locationOf, refreshOf } from './headers.ts'
import type { GetOptions, Opened, OpenOptions } from './request.ts'

const MAX_REDIRECTS = 10
export const REDIRECTS = new Set([301, 302, 303, 307, 308])

export type Request = GetOptions & OpenOptions & { signal: AbortSignal; followsRefresh?: boolean }

/** One answer, with its body unread. */
export interface HopAnswer extends Opened {
  body: Readable & { dump(): Promise<unknown> }
}

/** The last answer of a chain of redirects. */
export interface Answer extends HopAnswer {
  /** The strictest of the rules that the redirects on the way came with. */
  route: Freshness
  fragment: string | undefined
}

/** Every hop goes through `send`, and so through the guard. Header names must be in lower case. */
export async function followRedirects(
  start: PageUrl,
  first: Request,
  send: (url: PageUrl, request: Request) => Promise<HopAnswer>,
  clock: Clock,
): Promise<Answer> {
  const { previous } = first
  const validators = { 'if-none-match': previous?.etag, 'if-modified-since': previous?.lastModified }
  const cookies = new FetchCookies()
  const visited = new Set<string>()
  let [url, request] = [start, { ...first, method: first.method ?? 'GET' }]
  let route: Freshness = { freshForMs: Number.POSITIVE_INFINITY, shared: true, noTransform: false }
  let fragment: string | undefined
  // To come back to an address with a new cookie is no loop.
  const keyOf = (to: PageUrl): string => `${request.method} ${to} ${cookies.headerFor(to)}`

  for (;;) {
    visited.add(keyOf(url))
    const isHeld = url === (previous?.url ?? start)
    const sent = { ...(isHeld && validators), cookie: cookies.headerFor(url), ...request.headers }
    const answer = await send(url, { ...request, headers: sent })
    const { status, headers } = answer
    const isFollowed = first.redirect !== 'manual' && (status >= 300 || first.followsRefresh)
    const location = isFollowed && onwardAddressOf(answer)
    // A body that was streamed cannot be sent a second time.
    if (!location || (status >= 307 && request.body instanceof Readable))
      return { ...answer, route, fragment }

    await cookies.take(url, headers)
    // A page that only reloads itself has something to show.
    if (status < 300 && visited.has(keyOf(parsePageUrl(location, url)))) return { ...answer, route, fragment }
    await answer.body.dump()

    route = throughRoute(redirectFreshnessOf(status, headers, clock.now()), route)
    const next = redirectTarget(location, url)
    // RFC 9110 section 10.2.2: a redirect that names no fragment keeps the one before.
    if (location.includes('#')) fragment = new URL(location, url).hash.slice(1) || undefined
    request = redirected(request, status, new URL(next).origin === new URL(url).origin)
    const isLoop = visited.has(keyOf(next))
    if (isLoop || visited.size > MAX_REDIRECTS) {
      const how = isLoop ? 'in a loop' : `more often than the limit of ${MAX_REDIRECTS} times`
      throw new W2mError('redirect-loop', `${new URL(url).host} redirects ${how}`)
    }
    url = next
  }
}

/** Where an answer sends a browser at once, by its status or its `Refresh` header. It may be relative. */
export function onwardAddressOf({ url, status, headers }: Omit<Opened, 'body'>): string | undefined {
  if (REDIRECTS.has(status)) return locationOf(headers)
  const refresh = status < 300 && !isAttachment(headers) ? refreshOf(headers) : undefined
  if (refresh === undefined || refresh.seconds > INSTANT_REFRESH_SECONDS) return undefined
  try {
    parsePageUrl(refresh.address, url)
    return refresh.address
  } catch {
    // It opens an app, say. The page itself can still be read.
    return undefined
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
