import { compilePattern } from '../../../rules/pattern.ts'
import type { Rule, SiteFile } from './site-schema.ts'

/** A checked site file with its templates. It is plain data, so that it can go to a worker. */
export interface Site extends SiteFile {
  file: string
  /** From an origin, with its scheme, to a mobile domain. */
  replaceDomains: Record<string, string>
  /** The text of each template that the site can reach, by the name that it is asked for by. */
  templates: Record<string, string>
  /** Equal on two nodes whose files mean the same, however they were saved. */
  digest: string
  /** Like the digest, but never shown. A node proves with it that it has the file. */
  fingerprint: string
}

/** What the site is called in logs and in the usage figures. */
export function nameOf(site: Site): string {
  return site.domains[0] as string
}

export function servedDomains({ domains, replaceDomains }: Site): string[] {
  return [...new Set([...domains, ...Object.values(replaceDomains)])]
}

/** Whether the site's own pages lie at this address, which is in its normal form. */
export function isOwn({ origin, replaceDomains }: Site, address: string): boolean {
  return address.startsWith(`${origin}/`) || Object.hasOwn(replaceDomains, new URL(address).origin)
}

/** What the site file says of how long an address is kept. A rule's own lifetimes replace the site's. */
export function lifetimesFor(site: Site, url: string): Pick<Rule, 'cacheSeconds' | 'overrideCacheSeconds'> {
  const hasOwn = (rule: Rule): boolean => (rule.cacheSeconds ?? rule.overrideCacheSeconds) !== undefined
  const rule = site.rules.some(hasOwn) && isOwn(site, url) ? ruleFor(site, url) : undefined
  return rule && hasOwn(rule) ? rule : site
}

/** The first rule that matches an address of the origin, with its number from 1. */
export function ruleFor(site: Site, address: string): (Rule & { number: number }) | undefined {
  const url = new URL(address)
  const index = site.rules.findIndex(
    (rule) => (rule.host ?? url.hostname) === url.hostname && matchesTarget(rule.url, url),
  )
  const rule = site.rules[index]
  return rule && { ...rule, number: index + 1 }
}

/** Tests a pattern on the path and query, both as sent and as an address bar shows them. */
export function matchesTarget(pattern: string, { pathname, search }: URL): boolean {
  const target = pathname + search
  if (compilePattern(pattern).test(target)) return true
  try {
    return target.includes('%') && compilePattern(pattern).test(decodeURI(target))
  } catch {
    return false
  }
}
