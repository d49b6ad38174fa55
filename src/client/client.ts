import { W2mError } from '../model/errors.ts'
import { type PageUrl, parsePageUrl } from '../model/page-url.ts'
import { parseBlockId, snapshotOf } from '../model/snapshot/ids.ts'
import { proveBlock, provePage } from './answers.ts'
import { Peers } from './peers.ts'
import { publicKeyOf } from './signature.ts'
import type { Block, Client, ClientOptions, Page } from './types.ts'

const PATIENCE_MS = 3000
const TIMEOUT_MS = 60_000
/** A day. A timer of more than 25 days would fire at once. */
const MAX_TIME_MS = 86_400_000
const MAX_REMEMBERED = 1000

/**
 * Reads pages from whichever peer answers, and believes none of them.
 *
 * @example
 * const client = createClient({ peers: ['http://a.example:8080'], trust: [peerId] })
 * const page = await client.page('https://example.com/')
 * const block = await client.block(page.blocks[0].id)
 */
export function createClient(options: ClientOptions): Client {
  const trust = readTrust(options?.trust)
  const peers = new Peers(
    readPeers(options.peers),
    readTime('patienceMs', options.patienceMs ?? PATIENCE_MS),
    readTime('timeoutMs', options.timeoutMs ?? TIMEOUT_MS),
  )
  /** The address for which a trusted record gave each snapshot. */
  const known = new Map<string, PageUrl>()
  /** The newest version of each page that this client has given. */
  const given = new Map<PageUrl, Page>()

  return {
    async page(address, { signal } = {}) {
      const url = parsePageUrl(String(address))
      const isOutdated = ({ sequence }: Page): boolean => sequence < (given.get(url)?.sequence ?? 0)
      const pages = await peers.ask<Page>({
        path: `/api/page?url=${encodeURIComponent(url)}`,
        prove: (answer, peer) => ({ ...provePage(answer, url, { trust, now: Date.now() }), peer }),
        // An old record has a true signature too, so a peer that replays one must not have the last word.
        isFinal: (page) => !page.stale && !isOutdated(page),
        signal,
      })
      const best = pages.reduce((newest, other) => (other.sequence > newest.sequence ? other : newest))
      const page = isOutdated(best) ? { ...(given.get(url) as Page), stale: true } : best
      remember(known, page.snapshot, url)
      remember(given, url, page)
      return page
    },

    async block(text, { signal } = {}) {
      const id = parseBlockId(String(text))
      const [block] = await peers.ask<Block>({
        path: `/api/blocks/${id}`,
        prove: (answer) => proveBlock(answer, id, known.get(snapshotOf(id)), { trust, now: Date.now() }),
        signal,
      })
      return block as Block
    },
  }
}

function remember<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
  map.set(key, value)
  if (map.size > MAX_REMEMBERED) map.delete(map.keys().next().value as Key)
}

function readTrust(trust: unknown): ClientOptions['trust'] {
  if (trust === 'any') return trust
  if (!Array.isArray(trust) || trust.length === 0) throw wrong("trust must list peer IDs, or be 'any'")
  // As on a node, naming peers always narrows trust to them.
  const named = trust.filter((peerId) => peerId !== 'any')
  for (const peerId of named)
    if (!publicKeyOf(peerId)) throw wrong(`"${peerId}" is not a peer ID (12D3KooW…)`)
  return named.length > 0 ? named : 'any'
}

function readPeers(peers: unknown): string[] {
  if (!Array.isArray(peers) || peers.length === 0) throw wrong('peers must list the HTTP address of a node')
  const addresses = peers.map((peer) => {
    try {
      const { origin, pathname } = new URL(parsePageUrl(String(peer)))
      return origin + pathname.replace(/\/$/, '')
    } catch {
      throw wrong(`"${peer}" is not the HTTP address of a node (http://HOST:PORT)`)
    }
  })
  return [...new Set(addresses)]
}

function readTime(name: string, ms: unknown): number {
  if (typeof ms === 'number' && ms >= 0) return Math.min(ms, MAX_TIME_MS)
  throw wrong(`${name} must be a number of milliseconds`)
}

function wrong(message: string): W2mError {
  return new W2mError('bad-settings', message)
}
