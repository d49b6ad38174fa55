import type { Readable } from 'node:stream'
import type { Dispatcher } from 'undici'
import { W2mError } from '../model/errors.ts'
import { type Lookup, refusalOf, refusalOfLocalName, refusalOfUrl } from './address-guard.ts'
import { deniedError, HostList, refusalOfHost } from './host-list.ts'
import type { Pools, Route } from './pools.ts'
import type { ProxySettings } from './proxy/settings.ts'

export interface ReachSettings {
  allowPrivate: boolean
  allowHost: readonly string[]
  denyHost: readonly string[]
  fetch: boolean
  proxyResolves?: boolean
}

export interface Hop {
  url: URL
  target: string | undefined
  method: string
  headers: Record<string, string | string[] | undefined>
  body: Readable | Uint8Array | string | undefined
  signal: AbortSignal
  /** The request is a site's, to its own origin: the guard, `--allow-host` and proxies do not apply. */
  isOwn: boolean
}

/** Decides whom the node may connect to, and by which route. */
export class Connections {
  readonly #settings: ReachSettings
  readonly #allowed: HostList
  readonly #denied: HostList
  readonly #proxies: ProxySettings
  readonly #makePools: () => Promise<Pools>
  /** Made for the first request, since undici takes 10 MB. */
  #pools: Promise<Pools> | undefined
  #isStopped = false

  constructor(lookup: Lookup, proxies: ProxySettings, settings: ReachSettings, timeoutMs: number) {
    this.#settings = settings
    this.#allowed = new HostList(settings.allowHost)
    this.#denied = new HostList(settings.denyHost)
    this.#proxies = proxies
    this.#makePools = async () => new (await import('./pools.ts')).Pools(lookup, timeoutMs)
  }

  denies(url: string): boolean {
    return !this.#denied.isEmpty && this.#denied.holds(new URL(url))
  }

  checkHost(url: URL, isOwn = false): void {
    const refusal = refusalOfHost(url, isOwn ? undefined : this.#allowed, this.#denied)
    if (refusal) throw refusal
  }

  /** Throws at once, before any socket is opened, for whatever the URL alone rules out. */
  send({ url, target, method, headers, body, signal, isOwn }: Hop): Promise<Dispatcher.ResponseData> {
    this.checkHost(url, isOwn)
    if (!this.#settings.fetch) throw new W2mError('no-fetcher', 'this node contacts no origin (--no-fetch)')
    const route = this.#routeTo(url, isOwn)
    const path = target?.startsWith('/') ? target : url.href.slice(url.origin.length)
    const request = { origin: url.origin, path, method, headers, body: body ?? null, signal }
    // A site's request is never sent twice.
    const isRepeatable = !isOwn && (method === 'GET' || method === 'HEAD') && body === undefined
    this.#pools ??= this.#makePools()
    return this.#pools.then((pools) => {
      if (this.#isStopped) throw new W2mError('declined', 'the node is stopping')
      return pools.send(route, request, isRepeatable)
    })
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    await (await this.#pools)?.stop()
  }

  #routeTo(url: URL, isOwn: boolean): Route {
    const isGuarded = !isOwn && !this.#settings.allowPrivate
    const proxy = isOwn ? undefined : this.#proxies.for(url)
    const proxyResolves = proxy !== undefined && (!isGuarded || this.#settings.proxyResolves === true)
    const refusal = isGuarded && (refusalOfUrl(url) ?? (proxyResolves && refusalOfLocalName(url.hostname)))
    if (refusal) throw refusal
    const refuse: Route['refuse'] = (host, address) => {
      if (this.#denied.holdsAddress(address)) return deniedError(host)
      return isGuarded ? refusalOf(host, address) : undefined
    }
    return { name: isOwn ? 'own' : (proxy?.variable ?? 'direct'), refuse, proxy, proxyResolves }
  }
}
