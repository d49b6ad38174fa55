import type { Page } from '../types.ts'
import { ReaderError } from './words.ts'

/** Of the settings and of the database. What a later release wrote is refused untouched. */
const STORAGE_VERSION = 1
const NAME = 'w2m-reader'

export interface Settings {
  peers: string[]
  /** Peer IDs, or `any`. */
  trust: string[]
}

export interface SavedPage {
  /** The address that was asked for. */
  url: string
  savedAt: number
  page: Page
  /** The addresses of the article's next pages, which were saved with this one. */
  following?: string[]
  /** It was saved only as a next page. */
  isContinuation?: boolean
}

export interface WholePage extends SavedPage {
  /** Each block's HTML by its ID. */
  blocks: Map<string, string>
}

export function loadSettings(): Settings | undefined {
  const { version, peers, trust } = JSON.parse(localStorage.getItem(NAME) ?? '{}')
  if (version > STORAGE_VERSION) throw new ReaderError('reader.newer')
  return version === undefined ? undefined : { peers, trust }
}

export function saveSettings(settings: Settings): void {
  loadSettings()
  localStorage.setItem(NAME, JSON.stringify({ version: STORAGE_VERSION, ...settings }))
}

/** The first page stands for the article in the list. Either all of the pages are saved or none. */
export async function saveArticle(article: WholePage[]): Promise<void> {
  await change((saved, bodies) => {
    for (const [index, { blocks, ...page }] of article.entries()) {
      const held = saved.get(page.url) ?? { isContinuation: true }
      const following = article.slice(1).map(({ url }) => url)
      saved.set(page.url, index === 0 ? { ...page, following } : { ...held, ...page })
      bodies.put(blocks, page.url)
    }
  })
  // Without this, a browser may clear the pages when it runs short of room.
  void navigator.storage?.persist?.()
}

export async function removeArticle(url: string): Promise<void> {
  await change((saved) => {
    const page = saved.get(url)
    if (page) saved.set(url, { ...page, following: [], isContinuation: true })
  })
}

/** The first page of each, the latest first. */
export async function savedArticles(): Promise<SavedPage[]> {
  const saved = await transact<SavedPage[]>('readonly', (pages) => pages.getAll())
  return saved.filter(({ isContinuation }) => !isContinuation).sort((a, b) => b.savedAt - a.savedAt)
}

/** Edits the list of pages, and drops those that no article holds any more. Two articles may share a page. */
async function change(edit: (saved: Map<string, SavedPage>, bodies: IDBObjectStore) => void): Promise<void> {
  await transact('readwrite', (pages, bodies) => {
    const request: IDBRequest<SavedPage[]> = pages.getAll()
    request.onsuccess = () => {
      const saved = new Map(request.result.map((page) => [page.url, page]))
      const unchanged = new Set(request.result)
      edit(saved, bodies)
      const followed = new Set([...saved.values()].flatMap(({ following = [] }) => following))
      for (const [url, page] of saved) {
        if (page.isContinuation && !followed.has(url)) for (const store of [pages, bodies]) store.delete(url)
        else if (!unchanged.has(page)) pages.put(page, url)
      }
    }
    return request
  })
}

export async function openPage(url: string): Promise<WholePage | undefined> {
  let blocks: IDBRequest | undefined
  const saved = await transact<SavedPage | undefined>('readonly', (pages, bodies) => {
    blocks = bodies.get(url)
    return pages.get(url)
  })
  return saved && { ...saved, blocks: blocks?.result }
}

function transact<Result>(
  mode: IDBTransactionMode,
  work: (pages: IDBObjectStore, bodies: IDBObjectStore) => IDBRequest<Result>,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stores = ['pages', 'bodies']
    const opening = indexedDB.open(NAME, STORAGE_VERSION)
    opening.onupgradeneeded = () => {
      for (const store of stores) opening.result.createObjectStore(store)
    }
    opening.onerror = () => reject(explain(opening.error))
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(stores, mode)
      const request = work(transaction.objectStore('pages'), transaction.objectStore('bodies'))
      transaction.oncomplete = () => resolve(request.result)
      transaction.onabort = () => reject(explain(transaction.error))
      opening.result.close()
    }
  })
}

function explain(error: DOMException | null): Error {
  if (error?.name === 'VersionError') return new ReaderError('reader.newer')
  if (error?.name === 'QuotaExceededError') return new ReaderError('reader.noRoom')
  return new ReaderError('reader.storageFailed', error ?? undefined)
}
