import type { Readable } from 'node:stream'
import { Agent, type Dispatcher } from 'undici'
import { W2mError } from '../model/errors.ts'
import { guardedLookup, type Lookup, refusalOf, refusalOfUrl } from './address-guard.ts'
import { MAX_HEADER_BYTES } from './answer-head.ts'
import { deniedError, HostList, refusalOfHost } from './host-list.ts'
import { isIdleClose, lenientConnector } from './sockets.ts'

/** Node gives up on all but a host's last address after 250 ms, which is less than a slow link's round trip. */
const ADDRESS_ATTEMPT_MS = 2500

/** Connecting gives up before the fetch does, so that the error tells a lost uplink from a slow origin. */
const MAX_CONNECT_MS = 10_000

export interface ReachSettings {
  allowPrivate: boolean
  allowHost: readonly string[]
  denyHost: readonly string[]
  fetch: boolean
}

export interface Hop {
  url: URL
  target: string | undefined
  method: string
  headers: Record<string, string | string[] | undefined>
  body: Readable | Uint8Array | string | undefined
  signal: AbortSignal
  /** The request is a site's, to its own origin: the guard and `--allow-host` do not apply. */
  isOwn: boolean
}

/** Decides whom the node may connect to, and holds the only sockets that go to origins. */
export class Connections {
  readonly #settings: ReachSettings
  readonly #allowed: HostList
  readonly #denied: HostList
  /** Keeps its sockets for the next request. */
  readonly #kept: Agent
  /** Opens a socket for each request, so that none can meet a socket that the origin has closed. */
  readonly #single: Agent
  /** As `#single`, but past the guard: a site's request is never sent twice. */
  readonly #own: Agent

  constructor(lookup: Lookup, settings: ReachSettings, timeoutMs: number) {
    this.#settings = settings
    this.#allowed = new HostList(settings.allowHost)
    this.#denied = new HostList(settings.denyHost)
    const pool = (isGuarded: boolean, keepsSockets: boolean): Agent =>
      new Agent({
        headersTimeout: timeoutMs,
        bodyTimeout: timeoutMs,
        maxHeaderSize: MAX_HEADER_BYTES,
        connect: lenientConnector(
          {
            timeout: Math.min(MAX_CONNECT_MS, 0.8 * timeoutMs),
            autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
            lookup: guardedLookup(lookup, (host, address) => {
              if (this.#denied.holdsAddress(address)) return deniedError(host)
              return isGuarded ? refusalOf(host, address) : undefined
            }),
          },
          keepsSockets,
        ),
      })
    this.#kept = pool(!settings.allowPrivate, true)
    this.#single = pool(!settings.allowPrivate, false)
    this.#own = pool(false, false)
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
    const isGuarded = !isOwn && !this.#settings.allowPrivate
    const refusal = isGuarded ? refusalOfUrl(url) : undefined
    if (refusal !== undefined) throw refusal
    const path = target?.startsWith('/') ? target : url.href.slice(url.origin.length)
    const request = { origin: url.origin, path, method, headers, body: body ?? null, signal }
    if (isOwn) return this.#own.request(request)
    const isRepeatable = (method === 'GET' || method === 'HEAD') && body === undefined
    if (!isRepeatable) return this.#single.request(request)
    // RFC 9112 section 9.3.1. The other kept sockets may be closed too, so the second try opens its own.
    return this.#kept.request(request).catch((error) => {
      if (!isIdleClose(error)) throw error
      return this.#single.request(request)
    })
  }

  async stop(): Promise<void> {
    await Promise.all([this.#kept.destroy(), this.#single.destroy(), this.#own.destroy()])
  }
}
