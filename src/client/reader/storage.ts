import type { Page } from '../types.ts'

/** Of the settings and of the database. What a later release wrote is refused untouched. */
const STORAGE_VERSION = 1
const NAME = 'w2m-reader'
const NEWER = 'A newer version of this reader stored data here. Reload while online to get that version.'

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
}

export function loadSettings(): Settings | undefined {
  const { version, peers, trust } = JSON.parse(localStorage.getItem(NAME) ?? '{}')
  if (version > STORAGE_VERSION) throw new Error(NEWER)
  return version === undefined ? undefined : { peers, trust }
}

export function saveSettings(settings: Settings): void {
  loadSettings()
  localStorage.setItem(NAME, JSON.stringify({ version: STORAGE_VERSION, ...settings }))
}

/** `blocks` has each block's HTML by its ID. Either all of the page is saved or none. */
export async function savePage(saved: SavedPage, blocks: Map<string, string>): Promise<void> {
  await transact('readwrite', (pages, bodies) => {
    bodies.put(blocks, saved.url)
    return pages.put(saved, saved.url)
  })
  // Without this, a browser may clear the pages when it runs short of room.
  void navigator.storage?.persist?.()
}

export async function removePage(url: string): Promise<void> {
  await transact('readwrite', (pages, bodies) => {
    bodies.delete(url)
    return pages.delete(url)
  })
}

/** The latest first. */
export async function savedPages(): Promise<SavedPage[]> {
  const saved = await transact<SavedPage[]>('readonly', (pages) => pages.getAll())
  return saved.sort((a, b) => b.savedAt - a.savedAt)
}

export async function openPage(
  url: string,
): Promise<(SavedPage & { blocks: Map<string, string> }) | undefined> {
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
  if (error?.name === 'VersionError') return new Error(NEWER)
  if (error?.name === 'QuotaExceededError') return new Error('There is no room left. Remove a saved page.')
  return new Error(`The browser's storage failed: ${error?.message}`)
}
