import { parseDictionary } from 'structured-headers'
import type { OriginHeaders } from '../../../origin/headers.ts'

/** By name in lower case. A directive without an argument has an empty one. */
export type Directives = ReadonlyMap<string, string>

/** A member of a list, in which a quoted comma separates nothing. */
const MEMBER = /(?:[^,"]|"(?:[^"\\]|\\.)*"?)+/g

/** Reads `Cache-Control`. Of a repeated directive the first counts: RFC 9111 section 4.2.1. */
export function parseDirectives(header = ''): Directives {
  const directives = new Map<string, string>()
  for (const member of header.match(MEMBER) ?? []) {
    const [name = '', ...rest] = member.trim().split('=')
    const key = name.trim().toLowerCase()
    if (!directives.has(key)) directives.set(key, rest.join('=').replace(/^"(.*)"$/, '$1'))
  }
  return directives
}

/** `Pragma: no-cache` counts only where there is no `Cache-Control`. */
export function directivesOf({ 'cache-control': cacheControl, pragma }: OriginHeaders): Directives {
  return parseDirectives(cacheControl ?? (/\bno-cache\b/i.test(pragma ?? '') ? 'no-cache' : ''))
}

/**
 * Reads `CDN-Cache-Control`, which speaks to caches that work for the origin, in place of `Cache-Control` and
 * `Expires`: RFC 9213. Gives nothing if it is absent or malformed.
 */
export function targetedDirectivesOf(headers: OriginHeaders): Directives | undefined {
  const header = headers['cdn-cache-control']
  if (!header) return undefined
  try {
    const directives = new Map<string, string>()
    for (const [name, [value]] of parseDictionary(String(header))) {
      if (name === 'max-age' && !Number.isInteger(value)) return undefined
      if (value !== false) directives.set(name, value === true ? '' : String(value))
    }
    return directives
  } catch {
    return undefined
  }
}
