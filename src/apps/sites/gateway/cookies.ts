import { getDomain } from 'tldts'
import type { Addresses } from '../addresses.ts'

/** Whether any of these `name=value` pairs has a name that the site does not ignore. `_ga*` is a prefix. */
export function hasCookies(pairs: string[], ignored: string[]): boolean {
  return pairs.some((pair) => {
    const name = pair.split(/[=;]/, 1)[0]?.trim() ?? ''
    const isIgnored = (rule: string): boolean =>
      rule.endsWith('*') ? name.startsWith(rule.slice(0, -1)) : name === rule
    return pair.trim() !== '' && !ignored.some(isIgnored)
  })
}

/**
 * Makes an origin's `Set-Cookie` one that the visitor's browser takes. Its name and value are untouched.
 * Gives nothing for one that a browser would have refused from the origin's `host`.
 *
 * @param isPlain The visitor is known to be on plain HTTP.
 */
export function rewriteSetCookie(
  header: string,
  addresses: Addresses,
  { host, isPlain }: { host: string; isPlain: boolean },
): string | undefined {
  const [pair = '', ...attributes] = header.split(';')
  const domain = attributes.map(domainIn).findLast(Boolean)
  if (domain && (/^\s*__Host-/i.test(pair) || !maySet(host, domain, addresses))) return undefined
  // Over plain HTTP a browser refuses a cookie that has any of these. With such a prefix it does either way.
  const isWeakened = isPlain && !/^\s*__(?:Host|Secure)-/i.test(pair)
  const mobile = domain && cookieDomain(domain, addresses)
  const kept = attributes.flatMap((attribute) => {
    if (domainIn(attribute) !== undefined) return mobile ? ` Domain=${mobile}` : []
    return isWeakened && /^\s*(?:secure|partitioned|samesite\s*=\s*none)\s*$/i.test(attribute)
      ? []
      : attribute
  })
  return [pair, ...kept].join(';')
}

function domainIn(attribute: string): string | undefined {
  return /^\s*domain\s*=\s*\.?(.*)$/is.exec(attribute)?.[1]?.trim().toLowerCase()
}

/** RFC 6265 section 5.3. An application that was told its mobile address names that domain instead. */
function maySet(host: string, domain: string, { entrance }: Addresses): boolean {
  const isPublicSuffix = getDomain(domain, { allowPrivateDomains: true }) === null
  return [host, entrance.domain].some((name) => name === domain || (isUnder(name, domain) && !isPublicSuffix))
}

/** The narrowest domain over the mobile twins of the hosts that the cookie was for. None: this host alone. */
function cookieDomain(domain: string, { domains, entrance }: Addresses): string | undefined {
  const registered = getDomain(entrance.domain, { allowPrivateDomains: true })
  const twins = [...domains]
    .filter(([host]) => isUnder(host.replace(/:\d+$/, ''), domain))
    .map(([, twin]) => twin)
    .filter((twin) => twin !== entrance.domain && registered !== null && isUnder(twin, registered))
  if (twins.length === 0) return undefined
  let shared = entrance.domain
  while (!twins.every((twin) => isUnder(twin, shared))) shared = shared.slice(shared.indexOf('.') + 1)
  return shared
}

function isUnder(host: string, domain: string): boolean {
  return host === domain || host.endsWith(`.${domain}`)
}
