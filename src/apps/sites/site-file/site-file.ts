import { dirname } from 'node:path'
import type { KeyPath } from '../../../files/schema-faults.ts'
import { YamlFile } from '../../../files/yaml-file.ts'
import { digestOf } from '../../../model/snapshot/digest.ts'
import type { Site } from './site.ts'
import { originOf, type SiteFile, siteSchema } from './site-schema.ts'
import { TemplateFiles } from './template-files.ts'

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
  const add = (name: string | undefined, key: KeyPath): void => {
    if (name === undefined) return
    files.add(name, (cause) => yaml.error(key, cause))
    if (files.texts.get(name) === '') throw yaml.error(key, `the template "${name}" is empty`)
  }
  add(parsed.layout, ['layout'])
  for (const [index, { template }] of parsed.rules.entries()) add(template, ['rules', index, 'template'])
  const templates = Object.fromEntries(files.texts)
  const fingerprint = digestOf(JSON.stringify([settings, templates]))
  return { ...settings, file, templates, fingerprint, digest: digestOf(fingerprint) }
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
