import CachePolicy from 'http-cache-semantics'
import type { OriginHeaders } from './headers.ts'

/** For an answer that states no lifetime. One that states any, zero included, is believed. */
export const FRESHNESS_FLOOR_MS = 5 * 60_000

/** Bounds the guess of RFC 9111 section 4.2.2: a tenth of the time since the last change. */
const MAX_GUESSED_FRESHNESS_MS = 24 * 3600_000

export interface Freshness {
  /** How long from now the answer may be reused without asking the origin. */
  freshForMs: number
  /** False for `no-store` and `private`: such an answer must reach no disk and no owner. */
  shared: boolean
  noTransform: boolean
}

export function freshnessOf(headers: OriginHeaders, now: number): Freshness {
  const directives = (headers['cache-control'] ?? '').toLowerCase().split(',')
  const has = (pattern: RegExp): boolean => directives.some((directive) => pattern.test(directive.trim()))
  const shared = !has(/^(no-store|private)\b/)
  const noTransform = has(/^no-transform\b/)
  if (!shared) return { freshForMs: 0, shared, noTransform }

  // Set-Cookie is left out: no cookie is passed on, so it does not make the answer personal.
  // So is proxy-revalidate, which the library takes for a lifetime of zero.
  const { age, expires, pragma, vary } = headers
  const kept = directives.filter((directive) => directive.trim() !== 'proxy-revalidate').join(',')
  const date = headers.date ?? new Date(now).toUTCString()
  const policy = new CachePolicy(
    { headers: {} },
    {
      headers: {
        ...{ age, date, expires, pragma, vary },
        'cache-control': kept || undefined,
        'last-modified': headers['last-modified'],
      },
    },
  ) as CachePolicy & { maxAge(): number; age(): number }
  const leftMs = Math.max(0, Math.round(policy.maxAge() - policy.age())) * 1000

  const isStated =
    has(/^(max-age|s-maxage|no-cache)\b/) ||
    expires !== undefined ||
    vary === '*' ||
    (kept === '' && /no-cache/.test(pragma ?? ''))
  const guessMs = Math.min(Math.max(leftMs, FRESHNESS_FLOOR_MS), MAX_GUESSED_FRESHNESS_MS)
  return { freshForMs: isStated ? leftMs : guessMs, shared, noTransform }
}
