// How long the portal may reuse an origin's answer, by RFC 9111. Sites have stricter rules of their own.

/** For an answer that states no lifetime. One that states any, zero included, is believed. */
export const FRESHNESS_FLOOR_MS = 5 * 60_000

/** Bounds the guess of section 4.2.2: a tenth of the time since the last change. */
const MAX_GUESSED_FRESHNESS_MS = 24 * 3600_000

/** Section 1.2.2. */
const MAX_SECONDS = 2 ** 31

/** A quoted value may hold commas, and words that look like directives. */
const DIRECTIVE = /([^\s,;="]+)(?:=(?:"([^"]*)"|([^\s,;]*)))?/g

export type CacheHeaders = {
  [Name in 'cache-control' | 'age' | 'date' | 'expires' | 'last-modified' | 'pragma' | 'vary']?:
    | string
    | undefined
}

export interface Freshness {
  /** How long from now the answer may be reused without asking the origin. */
  freshForMs: number
  /** False for `no-store` and `private`: such an answer must reach no disk and no owner. */
  shared: boolean
  noTransform: boolean
}

/** What is known of the rules that came with a copy that is held. */
export interface HeldFreshness {
  /** How long it was fresh for when it arrived. */
  freshForMs?: number | undefined
  noTransform?: boolean | undefined
}

type Directives = Map<string, string>

export function freshnessOf(headers: CacheHeaders, now: number): Freshness {
  return freshnessOr(guessedLifetimeMs(headers, now), headers, now)
}

/** Section 4.2.2: only a permanent redirect may be reused without a stated lifetime. */
export function redirectFreshnessOf(status: number, headers: CacheHeaders, now: number): Freshness {
  if (status < 300) return freshnessOf(headers, now)
  return freshnessOr(status === 301 || status === 308 ? Number.POSITIVE_INFINITY : 0, headers, now)
}

/** Section 4.3.4: a 304 replaces only the headers that it has, so the held copy's rules may go on. */
export function revalidatedFreshnessOf(headers: CacheHeaders, held: HeldFreshness, now: number): Freshness {
  if (headers['cache-control'] !== undefined || held.freshForMs === undefined) {
    return freshnessOf(headers, now)
  }
  const { freshForMs } = freshnessOr(held.freshForMs, headers, now)
  // A copy that was never fresh may have said `no-cache`, which a new `Expires` does not lift.
  return {
    freshForMs: held.freshForMs > 0 ? freshForMs : 0,
    shared: true,
    noTransform: held.noTransform === true,
  }
}

/** A page is only as fresh, and as public, as each redirect that led to it. */
export function throughRoute(page: Freshness, route: Omit<Freshness, 'noTransform'>): Freshness {
  return {
    freshForMs: Math.min(page.freshForMs, route.freshForMs),
    shared: page.shared && route.shared,
    noTransform: page.noTransform,
  }
}

/** `Set-Cookie` is not looked at: no cookie is passed on, so it does not make the answer personal. */
function freshnessOr(unstatedMs: number, headers: CacheHeaders, now: number): Freshness {
  const directives = directivesOf(headers['cache-control'])
  const shared = !directives.has('no-store') && !directives.has('private')
  const lifetimeMs = shared ? statedLifetimeMs(directives, headers, now) : 0
  return {
    freshForMs: lifetimeMs === undefined ? unstatedMs : Math.max(0, lifetimeMs - ageMs(headers, now)),
    shared,
    noTransform: directives.has('no-transform'),
  }
}

/** Of a directive that is repeated, the first counts (section 4.2.1). */
function directivesOf(header = ''): Directives {
  const found = [...header.toLowerCase().matchAll(DIRECTIVE)].reverse()
  return new Map(found.map(([, name = '', quoted, plain]) => [name, quoted ?? plain ?? '']))
}

/** Section 4.2.1. A lifetime that cannot be read counts as none left. */
function statedLifetimeMs(directives: Directives, headers: CacheHeaders, now: number): number | undefined {
  const variesByAnything = headers.vary?.split(',').some((name) => name.trim() === '*')
  const rules = directives.size > 0 ? directives : directivesOf(headers.pragma)
  if (variesByAnything || rules.has('no-cache')) return 0
  const maxAge = directives.get('s-maxage') ?? directives.get('max-age')
  if (maxAge !== undefined) return parseSeconds(maxAge) ?? 0
  if (headers.expires === undefined) return undefined
  return (timeOf(headers.expires) ?? 0) - (timeOf(headers.date) ?? now)
}

function guessedLifetimeMs(headers: CacheHeaders, now: number): number {
  const sent = timeOf(headers.date) ?? now
  const unchangedMs = sent - (timeOf(headers['last-modified']) ?? sent)
  const leftMs = Math.round(unchangedMs / 10) - ageMs(headers, now)
  return Math.min(Math.max(leftMs, FRESHNESS_FLOOR_MS), MAX_GUESSED_FRESHNESS_MS)
}

/** Section 4.2.3. `Date` has whole seconds, so an answer that is new can look one second old. */
function ageMs({ age = '', date }: CacheHeaders, now: number): number {
  const apparentSeconds = Math.floor((now - (timeOf(date) ?? now)) / 1000)
  return Math.max(apparentSeconds > 1 ? apparentSeconds * 1000 : 0, parseSeconds(age.split(',')[0]) ?? 0)
}

/** A count of seconds, in milliseconds. Gives nothing for any other text. */
export function parseSeconds(text = ''): number | undefined {
  return /^\s*\d+\s*$/.test(text) ? Math.min(Number(text), MAX_SECONDS) * 1000 : undefined
}

/** `Date.parse` alone would take "0" for a year, and a date with no zone for local time. */
function timeOf(text = ''): number | undefined {
  if (!/\d\d:\d\d:\d\d/.test(text)) return undefined
  const time = Date.parse(/:\d\d \d{4}$/.test(text) ? `${text} GMT` : text)
  return Number.isNaN(time) ? undefined : time
}
