import type { CollectionRoot } from './root.ts'

/** A collection as `/api/collections`, `collection list --json` and the library give it. */
export interface CollectionSummary {
  name: string
  title: string
  /** A peer ID. */
  publisher: string
  /** A snapshot ID. */
  version: string
  pages: number
  pictures: number
  files: number
  /** Its packed size. */
  bytes: number
  /** ISO 8601, on the publisher's clock. */
  updatedAt: string
  /** The `/read?…` path of its first page. */
  start: string
  /** False for one that is read from a peer. */
  held: boolean
}

/** `ref` is the name, or `NAME@PUBLISHER` where the name alone means another. */
export function collectionPath(ref: string, url: string): string {
  return `/read?url=${encodeURIComponent(url)}&collection=${encodeURIComponent(ref)}`
}

export function summaryOf(root: CollectionRoot, ref: string, held: boolean): CollectionSummary {
  const { name, title, publisher, version, pages, pictures, files, bytes } = root
  const [updatedAt, start] = [new Date(root.updatedAt).toISOString(), collectionPath(ref, root.start)]
  return { name, title, publisher, version, pages, pictures, files, bytes, updatedAt, start, held }
}
