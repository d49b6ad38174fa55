import { getDomain } from 'tldts'
import type { Addresses } from './addresses.ts'

/** Whether any of these `name=value` pairs has a name that the site does not ignore. `_ga*` is a prefix. */
export function hasCookies(pairs: string[], ignored: string[]): boolean {
  return pairs.some((pair) => {
    const name = pair.split(/[=;]/, 1)[0]?.trim() ?? ''
    const isIgnored = (rule: string): boolean =>
      rule.endsWith('*') ? name.startsWith(rule.slice(0, -1)) : name === rule
    return pair.trim() !== '' && !ignored.some(isIgnored)
  })
}

/** Makes an origin's `Set-Cookie` one that the visitor's browser takes. Its name and value are untouched. */
export function rewriteSetCookie(header: string, addresses: Addresses): string {
  const [pair, ...attributes] = header.split(';')
  const isPlain = addresses.entrance.scheme === 'http'
  const kept = attributes.flatMap((attribute) => {
    const domain = /^\s*domain\s*=\s*\.?(.*)$/is.exec(attribute)?.[1]?.trim().toLowerCase()
    if (domain !== undefined) {
      const mobile = cookieDomain(domain, addresses)
      return mobile === undefined ? [] : [` Domain=${mobile}`]
    }
    // Over plain HTTP a browser refuses a cookie that has any of these.
    return isPlain && /^\s*(?:secure|partitioned|samesite\s*=\s*none)\s*$/i.test(attribute) ? [] : [attribute]
  })
  return [pair, ...kept].join(';')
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
