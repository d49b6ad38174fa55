import { dirname } from 'node:path'
import { digestOf } from '../blocks/digest.ts'
import { YamlFile } from '../files/yaml-file.ts'
import { compilePattern } from '../rules/pattern.ts'
import { originOf, type Rule, type SiteFile, siteSchema } from './site-schema.ts'
import { TemplateFiles } from './template-files.ts'

/** A checked site file with its templates. It is plain data, so that it can go to a worker. */
export interface Site extends SiteFile {
  file: string
  /** From an origin, with its scheme, to a mobile domain. */
  replaceDomains: Record<string, string>
  /** The text of each template that the site can reach, by the name that it is asked for by. */
  templates: Record<string, string>
  /** Equal on two nodes whose files mean the same, however they were saved. */
  digest: string
}

/**
 * Reads a site file and its templates. Throws `bad-file`, as `file:line: cause`.
 *
 * @param onRead Told of each template's path before it is read, whether or not it exists.
 */
export function loadSite(file: string, onRead: (path: string) => void = () => {}): Site {
  const yaml = new YamlFile(file)
  const parsed = yaml.parse(siteSchema)
  const settings = { ...parsed, replaceDomains: checkDomains(yaml, parsed) }
  const files = new TemplateFiles(dirname(file), onRead)
  if (parsed.layout !== undefined) files.add(parsed.layout, (cause) => yaml.error(['layout'], cause))
  parsed.rules.forEach(({ template }, index) => {
    if (template !== undefined)
      files.add(template, (cause) => yaml.error(['rules', index, 'template'], cause))
  })
  const templates = Object.fromEntries(files.texts)
  return { ...settings, file, templates, digest: digestOf(JSON.stringify([settings, templates])) }
}

/** What the site is called in logs and in the usage figures. */
export function nameOf(site: Site): string {
  return site.domains[0] as string
}

export function servedDomains({ domains, replaceDomains }: Site): string[] {
  return [...new Set([...domains, ...Object.values(replaceDomains)])]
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

/** Gives `replaceDomains` with each key as a whole origin. */
function checkDomains(yaml: YamlFile, site: SiteFile): Record<string, string> {
  const { protocol, host } = new URL(site.origin)
  if (site.domains.includes(host)) {
    throw yaml.error(['domains'], `domains: ${host} is the origin itself, so the node would ask itself`)
  }
  const replaced: Record<string, string> = {}
  for (const [key, domain] of Object.entries(site.replaceDomains)) {
    const refuse = (cause: string): Error => yaml.error(['replaceDomains', key], `replaceDomains: ${cause}`)
    const origin = originOf(key, protocol)
    if (origin === undefined) throw refuse(`"${key}" is not a host, such as news.example.com`)
    if (new URL(origin).host === domain) throw refuse(`${domain} is replaced by itself`)
    if (!site.domains.includes(domain) && Object.values(replaced).includes(domain)) {
      throw refuse(`${domain} stands for two hosts, so a request to it could mean either`)
    }
    replaced[origin] = domain
  }
  const hosts = [site.origin, ...Object.keys(replaced)].map((origin) => new URL(origin).hostname)
  const stray = site.rules.findIndex((rule) => rule.host !== undefined && !hosts.includes(rule.host))
  if (stray !== -1) {
    const cause = `must be one of the origin's hosts: ${hosts.join(', ')}`
    throw yaml.error(['rules', stray, 'host'], `rules[${stray + 1}].host: ${cause}`)
  }
  return replaced
}
