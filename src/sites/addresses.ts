import { createHmac } from 'node:crypto'
import { isIP } from 'node:net'
import { digestOf } from '../model/digest.ts'
import type { Site } from './site.ts'

export const OWN_PATH = '/.w2m/'
export const IMAGE_PATH = `${OWN_PATH}image`

const BLOCK_PARAMETER = /([?&])blockid=([^&]*)(&?)/

/** Not the site's digest, which peers are told. */
const secrets = new WeakMap<Site, string>()

/** Where a visitor came in. */
export interface Entrance {
  scheme: 'http' | 'https'
  domain: string
  /** With its colon, or empty. */
  port: string
}

/** Turns a site's origin addresses into mobile ones and back, for one entrance. */
export class Addresses {
  readonly entrance: Entrance
  /** The origin that the entrance's domain stands for. */
  readonly origin: string
  /** By origin host, with its port if that is not the default. */
  readonly domains = new Map<string, string>()
  readonly #site: Site

  constructor(site: Site, entrance: Entrance) {
    this.#site = site
    this.entrance = entrance
    this.origin = originFor(site, entrance.domain) ?? site.origin
    // A visitor stays under the domain that they chose: news.wap.example.com leads back to wap.example.com.
    const main =
      site.domains.find((domain) => domain === entrance.domain) ??
      site.domains.find((domain) => entrance.domain.endsWith(`.${domain}`)) ??
      (site.domains[0] as string)
    for (const host of namesOf(site.origin)) this.domains.set(host, main)
    for (const [origin, domain] of Object.entries(site.replaceDomains)) {
      this.domains.set(new URL(origin).host, site.domains.includes(domain) ? main : domain)
    }
  }

  /** The whole mobile address. Gives nothing for another site's. http and https links count alike. */
  toMobile(address: string): string | undefined {
    const url = parseWebUrl(address)
    const domain = url && this.domains.get(url.host)
    if (url === undefined || domain === undefined) return undefined
    return `${this.entrance.scheme}://${domain}${this.entrance.port}${afterHost(url)}`
  }

  /** For `Origin` and `Referer`. Gives nothing for another site's address. */
  toOrigin(address: string): string | undefined {
    const url = parseWebUrl(address)
    const origin = url && originFor(this.#site, url.hostname)
    // Another port of the same name is another origin, which must not pass for the site.
    if (url === undefined || origin === undefined || !this.#isOwnPort(url)) return undefined
    return origin + takeBlockId(afterHost(url)).target
  }

  /** The shortest address that leads there from a page of this entrance. */
  link(address: string): string {
    const mobile = this.toMobile(address)
    if (mobile === undefined) return address
    const { scheme, domain, port } = this.entrance
    const here = `${scheme}://${domain}${port}/`
    // A path that starts with two slashes would be read as a host.
    return mobile.startsWith(here) && mobile[here.length] !== '/' ? mobile.slice(here.length - 1) : mobile
  }

  /**
   * Where the scaled picture is. One on another host goes through the node's own route.
   *
   * @param isPersonal Its address may hold the visitor's token, so it must reach no cache and no peer.
   */
  image(address: string, isPersonal: boolean): string {
    if (this.toMobile(address) !== undefined) return this.link(address)
    const query = new URLSearchParams({ url: address, key: imageKey(this.#site, address) })
    return `${IMAGE_PATH}?${query}${isPersonal ? '&personal' : ''}`
  }

  #isOwnPort({ port }: URL): boolean {
    return this.entrance.port === '' || `:${port}` === this.entrance.port || port === ''
  }
}

export function originFor({ origin, domains, replaceDomains }: Site, domain: string): string | undefined {
  if (domains.includes(domain)) return origin
  return Object.keys(replaceDomains).find((key) => replaceDomains[key] === domain)
}

/** Whether the site's own pages lie at this address. */
export function isOwn(site: Site, address: string): boolean {
  const { origin } = new URL(address)
  return origin === site.origin || Object.hasOwn(site.replaceDomains, origin)
}

/** Shows that a page of the site named this picture. Every node with the same site file makes the same key. */
export function imageKey(site: Site, address: string): string {
  const secret =
    secrets.get(site) ?? digestOf(JSON.stringify([site.origin, site.domains, site.rules, site.channels]))
  secrets.set(site, secret)
  return createHmac('sha256', secret).update(address).digest('base64url').slice(0, 12)
}

/** Takes the `blockid` parameter out of a path and query, and leaves every other byte as it is. */
export function takeBlockId(target: string): { target: string; blockId?: string } {
  const queryAt = target.indexOf('?')
  const match = queryAt === -1 ? null : BLOCK_PARAMETER.exec(target.slice(queryAt))
  if (match === null) return { target }
  const [whole, opening = '', blockId = '', more] = match
  const at = queryAt + match.index
  return { target: target.slice(0, at) + (more ? opening : '') + target.slice(at + whole.length), blockId }
}

export function withBlockId(link: string, id: string): string {
  return `${link}${link.includes('?') ? '&' : '?'}blockid=${id}`
}

/** Sites link to themselves both with and without `www.`. */
function namesOf(origin: string): string[] {
  const { host, hostname } = new URL(origin)
  if (host.startsWith('www.')) return [host, host.slice(4)]
  return isIP(hostname) || hostname.startsWith('[') ? [host] : [host, `www.${host}`]
}

function parseWebUrl(address: string): URL | undefined {
  return /^https?:/i.test(address) && URL.canParse(address) ? new URL(address) : undefined
}

/** Unlike `pathname + search`, this keeps a `?` that nothing follows. */
function afterHost({ href, protocol }: URL): string {
  return href.slice(href.indexOf('/', protocol.length + 2))
}
