import type { Problem, Role } from '../model/snapshot/outline.ts'

export interface ClientOptions {
  /** HTTP addresses of nodes, such as `http://a.example:8080`. */
  peers: readonly string[]
  /** The peer IDs whose records are believed, or `'any'`. */
  trust: readonly string[] | 'any'
  /** How long a silent peer is waited for before the next is asked as well. Default 3,000. */
  patienceMs?: number
  /** When a peer is given up. Default 60,000, which a slow origin can need. */
  timeoutMs?: number
}

export interface ReadOptions {
  signal?: AbortSignal | undefined
}

/** What a snapshot says of its page. */
export interface PageFacts {
  /** Where the page was found, after redirects. */
  url: string
  snapshot: string
  title: string
  /** A BCP 47 tag, or empty. */
  language: string
  direction: 'ltr' | 'rtl'
  author?: string
  /** ISO 8601. */
  date?: string
  /** The next page of a paged article. */
  next?: string
}

/** Every field comes from signed or hashed bytes, but for `stale` and `peer`, which the client itself knows. */
export interface Page extends PageFacts {
  /** Of a file, which has no blocks, or of the PDF or feed that the page was made from. */
  mediaType?: string
  /** That PDF's or feed's size in bytes. */
  size?: number
  /** Why some or all of it could not be read. */
  problem?: Problem
  /** ISO 8601. */
  fetchedAt: string
  /** Of two versions of a page, the later has the higher number, whatever their signers' clocks said. */
  sequence: number
  signer: string
  /** No peer had a record that is still fresh. */
  stale: boolean
  /** In the page's order. */
  blocks: Array<{ id: string; role: Role; label: string; bytes: number }>
  /** The address that answered. */
  peer: string
}

export interface Block {
  id: string
  /** The block URL, as a path on any peer. */
  url: string
  /** What the signer vouched for. That does not make it safe: sanitise it before it is shown. */
  html: string
}

export interface Client {
  page(url: string, options?: ReadOptions): Promise<Page>
  block(id: string, options?: ReadOptions): Promise<Block>
}
