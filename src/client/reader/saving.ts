import { hasCode } from '../../model/errors.ts'
import { parsePageUrl } from '../../model/page-url.ts'
import type { Reading } from './reading.ts'
import { saveArticle, type WholePage } from './storage.ts'
import { ReaderError, words } from './words.ts'

const PARALLEL_BLOCKS = 3
/** A forum or an archive can have a next page without end. */
const MAX_PAGES = 50

/** Saving a long page can outrun a node's rate for one client, which is counted by the second. */
const RATE_WAIT_MS = 1000
const RATE_TRIES = 10

/** Saves a page and the next pages of its article, and says how much that was. What came before a failure is kept. */
export async function save(first: Reading, onProgress: (text: string) => void): Promise<string> {
  const pages: WholePage[] = []
  const nextUrl = (): string | undefined => {
    const next = pages[pages.length - 1]?.page.next
    const url = next && parsePageUrl(next)
    return pages.some((held) => held.url === url || held.page.url === url) ? undefined : url
  }
  const add = async (reading: Reading): Promise<void> => {
    const page = pages.length + 1
    const tell = (progress: string): void =>
      onProgress(page === 1 ? progress : words.say('reader.progressOnPage', { page, progress }))
    pages.push(await fetchWhole(reading, tell))
  }

  await add(first)
  try {
    for (let url = nextUrl(); url && pages.length < MAX_PAGES; url = nextUrl()) {
      const address = url
      await add(await patiently(() => first.open(address)))
    }
  } catch (error) {
    throw new ReaderError('reader.savedPart', error, { page: pages.length })
  } finally {
    await saveArticle(pages)
  }
  const saved = words.say('reader.saved')
  if (pages.length === 1) return saved
  const count = { pages: words.say('reader.pages', { count: pages.length }) }
  return `${saved} ${words.say(nextUrl() ? 'reader.savedSome' : 'reader.savedAll', count)}`
}

async function fetchWhole(
  { url, page, html }: Reading,
  onProgress: (text: string) => void,
): Promise<WholePage> {
  const blocks = new Map<string, string>()
  const queue = page.blocks.values()
  const fetchRest = async (): Promise<void> => {
    for (const { id } of queue) {
      blocks.set(id, await patiently(() => html(id)))
      onProgress(words.say('reader.progress', { number: blocks.size, total: page.blocks.length }))
    }
  }
  await Promise.all(Array.from({ length: PARALLEL_BLOCKS }, fetchRest))
  return { url, page, blocks, savedAt: Date.now() }
}

async function patiently<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await work()
    } catch (error) {
      if (tries === RATE_TRIES || !hasCode(error, 'rate-limited')) throw error
      await new Promise((resolve) => setTimeout(resolve, RATE_WAIT_MS))
    }
  }
}
