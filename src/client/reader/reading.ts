import type { Client, Page } from '../types.ts'
import { formatTime } from './elements.ts'
import { openPage } from './storage.ts'
import { words } from './words.ts'

/** A checked page, from peers or from this device. */
export interface Reading {
  /** The address that was asked for. */
  url: string
  page: Page
  /** When it was saved, if this is the saved copy. */
  savedAt?: number
  /** Another version of it is saved. */
  hasSavedCopy?: boolean
  notice?: string
  html(id: string): Promise<string>
  /** Reads another page from the same peers. */
  open(url: string): Promise<Reading>
}

/** No block is fetched twice, or at all if it is saved. */
export async function readFromPeers(client: Client, url: string, signal?: AbortSignal): Promise<Reading> {
  const page = await client.page(url, { signal })
  const saved = await openPage(url).catch(() => undefined)
  const blocks = saved?.blocks ?? new Map<string, string>()
  const html = async (id: string): Promise<string> => {
    const text = blocks.get(id) ?? (await client.block(id)).html
    blocks.set(id, text)
    return text
  }
  return {
    ...{ url, page, html, open: (other) => readFromPeers(client, other) },
    hasSavedCopy: saved !== undefined && saved.page.snapshot !== page.snapshot,
    ...(page.stale && {
      notice: words.say('reader.stale', { time: formatTime(page.fetchedAt) }),
    }),
  }
}

export async function readSaved(client: Client, url: string): Promise<Reading | undefined> {
  const saved = await openPage(url)
  return (
    saved && {
      ...saved,
      html: async (id) => saved.blocks.get(id) ?? '',
      open: (other) => readFromPeers(client, other),
    }
  )
}
