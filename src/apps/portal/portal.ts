import type { IncomingMessage } from 'node:http'
import { API_HEADERS, sendAnswer, TEXT_TYPE } from '../../http/answer.ts'
import { acceptsWebp } from '../../http/encoding.ts'
import type { Handler, Routes } from '../../http/handler.ts'
import { wordsOf } from '../../http/language.ts'
import type { CacheableAnswer, ResponseCache } from '../../http/response-cache.ts'
import type { Words } from '../../i18n/words.ts'
import { W2mError } from '../../model/errors.ts'
import { isSearch, searchPath } from './address-box.ts'
import type { Api } from './api.ts'
import { type Exchange, savesData } from './exchange.ts'
import type { FileProxy } from './file.ts'
import type { Images } from './image.ts'
import type { Later } from './later/later.ts'
import { parseFormPath, readQueryOf } from './links.ts'
import { type Reader, redirect } from './read.ts'
import { readFailure } from './read-failure.ts'

type Route = (exchange: Exchange) => Promise<void>

const PREFLIGHT_HEADERS = {
  ...API_HEADERS,
  'Access-Control-Allow-Methods': 'GET, HEAD',
  'Access-Control-Allow-Headers': '*',
  // Chromium asks this before a public page may reach a private address. Others were refused earlier.
  'Access-Control-Allow-Private-Network': 'true',
  'Access-Control-Max-Age': '86400',
}

/** Answers the requests that the HTTP server lets through to the portal. */
export function createPortal(
  cache: ResponseCache,
  reader: Reader,
  images: Images,
  files: FileProxy,
  api: Api,
  later: Later,
  extraRoutes: Routes,
): Handler {
  const cached =
    (answer: (exchange: Exchange, signal: AbortSignal) => Promise<CacheableAnswer>): Route =>
    (exchange) =>
      cache.answer(exchange.request, exchange.response, exchange.key, (signal) => answer(exchange, signal))
  const routes: Record<string, Route> = {
    '/read': async (exchange) => {
      const query = readQueryOf(exchange.parameters)
      const { url = '', images } = query
      const isWords = exchange.parameters.get('or') === 'search' && (await isSearch(url))
      return isWords ? redirect(exchange.response, searchPath(url, images)) : reader.read(exchange, query)
    },
    '/form/*': (exchange) => reader.read(exchange, parseFormPath(exchange.path, exchange.search)),
    '/image': cached(images.answer.bind(images)),
    '/file': (exchange) => files.send(exchange),
    '/later': (exchange) => later.answer(exchange),
    '/later/*': (exchange) => later.answer(exchange),
    '/api/page': cached(api.page.bind(api)),
    '/api/blocks/*': cached(api.block.bind(api)),
    '/api/owners/*': cached(api.ownersOf.bind(api)),
    // A crawler that got in would read the whole web at the volunteer's cost.
    '/robots.txt': ({ request, response }) =>
      sendAnswer(request, response, { contentType: TEXT_TYPE, body: 'User-agent: *\nDisallow: /\n' }),
  }

  return (request, response, visit) => {
    const isRead = request.method === 'GET' || request.method === 'HEAD'
    const words = wordsOf(request)
    const key = keyOf(request, words)
    if (isRead && cache.send(request, response, key)) return

    const [path, search] = splitTarget(request.url as string)
    if (request.method === 'OPTIONS' && path.startsWith('/api/')) {
      return void response.writeHead(204, PREFLIGHT_HEADERS).end()
    }
    const isLater = request.method === 'POST' && /^\/later(\/|$)/.test(path)
    if (!isRead && !isLater) throw new W2mError('method-not-allowed', 'the portal answers only GET and HEAD')
    const route = lookUp(routes, path)
    if (route)
      return route({
        request,
        response,
        visit,
        path,
        search,
        parameters: new URLSearchParams(search),
        key,
        words,
      })
    const extra = lookUp(extraRoutes, path)
    if (extra) return extra(request, response, visit)
    const error = new W2mError('not-found', `this node has nothing at ${path.slice(0, 200)}`)
    if (path.startsWith('/api/')) throw error
    return sendAnswer(request, response, readFailure(words, error, {}))
  }
}

/** The raw URL, and the request headers that change an answer. Images depend on `Accept`, and pages on the language. */
function keyOf(request: IncomingMessage, { language }: Words): string {
  const url = request.url as string
  const key = savesData(request) ? `s${url}` : `-${url}`
  if (url.startsWith('/image')) return acceptsWebp(request.headers.accept) ? `w${key}` : key
  return url.startsWith('/api/') ? key : language + key
}

function splitTarget(target: string): [path: string, search: string] {
  const index = target.indexOf('?')
  return index === -1 ? [target, ''] : [target.slice(0, index), target.slice(index + 1)]
}

/** Every key begins with a slash, so no path can name a property of `Object`. */
function lookUp<T>(routes: Record<string, T>, path: string): T | undefined {
  if (!path.startsWith('/')) return undefined
  return (
    routes[path] ??
    Object.entries(routes).find(([key]) => key.endsWith('/*') && path.startsWith(key.slice(0, -1)))?.[1]
  )
}
