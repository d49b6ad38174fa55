import { isIP } from 'node:net'
import { LRUCache } from 'lru-cache'
import { imageKey } from './gateway/image-key.ts'
import type { Site } from './site-file/site.ts'

export const OWN_PATH = '/.w2m/'
export const IMAGE_PATH = `${OWN_PATH}image`

const BLOCK_PARAMETER = /([?&])blockid=([^&]*)(&?)/

/** A visitor chooses the port in `Host`, so there may be any number. */
const MAX_ENTRANCES = 100

/** The mobile domain, scheme and port by which a visitor reached the site. */
export interface Entrance {
  scheme: 'http' | 'https'
  domain: string
  /** With its colon, or empty. */
  port: string
  /** Makes the keys of pictures on other hosts. A preview has none. */
  imageSecret?: string
}

/** A site's `Addresses` for each entrance, made once. */
export class AddressBook {
  readonly #known = new LRUCache<string, Addresses>({ max: MAX_ENTRANCES })

  constructor(
    private readonly site: Site,
    private readonly imageSecret: string,
  ) {}

  at(entrance: Entrance): Addresses {
    const key = rootOf(entrance)
    let addresses = this.#known.get(key)
    if (addresses === undefined) {
      addresses = new Addresses(this.site, { ...entrance, imageSecret: this.imageSecret })
      this.#known.set(key, addresses)
    }
    return addresses
  }
}

/** Turns a site's origin addresses into mobile ones and back, for one entrance. */
export class Addresses {
  /** Equal for two that give the same addresses. */
  readonly key: string
  /** The origin that the entrance's domain stands for. */
  readonly origin: string
  /** By origin host, with its port if that is not the default. */
  readonly domains = new Map<string, string>()

  constructor(
    private readonly site: Site,
    readonly entrance: Entrance,
  ) {
    this.key = site.digest + rootOf(entrance)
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
    const origin = url && originFor(this.site, url.hostname)
    // Another port of the same name is another origin, which must not pass for the site.
    if (url === undefined || origin === undefined || !this.#isOwnPort(url)) return undefined
    return origin + takeBlockId(afterHost(url)).target
  }

  /** The shortest address that leads there from a page of this entrance. */
  link(address: string): string {
    const mobile = this.toMobile(address)
    if (mobile === undefined) return address
    const here = rootOf(this.entrance)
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
    const query = new URLSearchParams({
      url: address,
      key: imageKey(this.entrance.imageSecret ?? '', address),
    })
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

function rootOf({ scheme, domain, port }: Entrance): string {
  return `${scheme}://${domain}${port}/`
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
