import { STATUS_CODES } from 'node:http'
import { parseSeconds } from '../../../model/freshness.ts'
import type { OriginHeaders } from '../../../origin/headers.ts'
import { type Directives, directivesOf, targetedDirectivesOf } from './directives.ts'
import { parseHttpDate } from './http-date.ts'

// What RFC 9111 lets a shared cache store, and when it may use it. Everything here is pure.

/** What the site file says of one address. */
export interface OwnerLifetimes {
  cacheSeconds?: number | undefined
  overrideCacheSeconds?: number | undefined
}

/** The terms on which a stored answer may be used. */
export interface Policy {
  lifetimeMs: number
  /** The age that it had at the origin, or in a cache on the way. */
  initialAgeMs: number
  /** The origin itself gave it a lifetime, and so meant it for everyone. */
  isPublic: boolean
  /** How long past its lifetime it may be used while it is being validated, and while the origin fails. */
  staleWhileRevalidateMs: number
  staleIfErrorMs: number
}

/** These may be stored though the origin states no lifetime. An error or a temporary redirect may not. */
const LASTING_STATUSES = new Set([200, 203, 301, 308])
/** These answer one request's range or condition, and say nothing to the next. */
const CONDITIONAL_STATUSES = new Set([206, 304, 412, 416])
const FORBID_STALE = ['no-cache', 'must-revalidate', 'proxy-revalidate', 's-maxage']

/** Gives nothing for an answer that a shared cache may not store: section 3. */
export function policyFor(
  { status, headers }: { status: number; headers: OriginHeaders },
  owner: OwnerLifetimes,
  now: number,
): Policy | undefined {
  const targeted = targetedDirectivesOf(headers)
  const directives = targeted ?? directivesOf(headers)
  const isForbidden = directives.has('must-understand')
    ? !(status in STATUS_CODES)
    : directives.has('no-store')
  if (isForbidden || directives.has('private') || CONDITIONAL_STATUSES.has(status)) return undefined

  const statedMs = statedLifetime(directives, targeted ? {} : headers, now)
  const isLasting = LASTING_STATUSES.has(status)
  if (!isLasting && !statedMs) return undefined
  const ownerSeconds = (statedMs === undefined ? owner.cacheSeconds : undefined) ?? owner.overrideCacheSeconds
  const ownerMs = isLasting && ownerSeconds !== undefined ? ownerSeconds * 1000 : undefined
  const staleFor = (name: string, otherwiseMs: number): number =>
    FORBID_STALE.some((word) => directives.has(word))
      ? 0
      : (parseSeconds(directives.get(name)) ?? otherwiseMs)
  return {
    lifetimeMs: ownerMs ?? statedMs ?? 0,
    // `Date` is not held against this node's clock, which may be wrong. Section 4.2.3 allows that.
    initialAgeMs: ownerMs === undefined ? (parseSeconds(headers.age?.split(',', 1)[0]) ?? 0) : 0,
    isPublic: Boolean(statedMs),
    staleWhileRevalidateMs: staleFor('stale-while-revalidate', 0),
    staleIfErrorMs: staleFor('stale-if-error', Number.MAX_SAFE_INTEGER),
  }
}

/** Section 4.2.1. A lifetime that cannot be read is over. */
function statedLifetime(
  directives: Directives,
  { expires, date }: OriginHeaders,
  now: number,
): number | undefined {
  if (directives.has('no-cache')) return 0
  const maxAge = directives.get('s-maxage') ?? directives.get('max-age')
  if (maxAge !== undefined) return parseSeconds(maxAge) ?? 0
  if (expires === undefined) return undefined
  return Math.max(0, (parseHttpDate(expires) ?? 0) - (parseHttpDate(date) ?? now))
}

/** A browser's reload, which only the origin can answer. */
export function isReload(asked: Directives): boolean {
  return asked.has('no-cache') || parseSeconds(asked.get('max-age')) === 0
}

/** Whether an answer of this age will do for a request, with no word from the origin: sections 4.2 and 5.2.1. */
export function isUsable({ lifetimeMs, staleIfErrorMs }: Policy, ageMs: number, asked: Directives): boolean {
  if (isReload(asked) || ageMs > (parseSeconds(asked.get('max-age')) ?? ageMs)) return false
  // `max-stale` must not reach an answer that the origin gave no lifetime, since it may be another visitor's.
  const maxStale = lifetimeMs > 0 ? asked.get('max-stale') : undefined
  const graceMs = maxStale === '' ? staleIfErrorMs : Math.min(parseSeconds(maxStale) ?? 0, staleIfErrorMs)
  return ageMs + (parseSeconds(asked.get('min-fresh')) ?? 0) < lifetimeMs + graceMs
}

/** RFC 5861 section 3. */
export function isUsableWhileValidating(policy: Policy, ageMs: number, asked: Directives): boolean {
  return isUsable({ ...policy, lifetimeMs: policy.lifetimeMs + policy.staleWhileRevalidateMs }, ageMs, asked)
}

/** Section 4.2.4, and RFC 5861 section 4. */
export function isUsableOnError(policy: Policy, ageMs: number, asked: Directives): boolean {
  return !asked.has('no-cache') && ageMs - policy.lifetimeMs < policy.staleIfErrorMs
}
