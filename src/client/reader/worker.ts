// The service worker keeps the reader's own files, so that it opens with no connection. Pages are not its job.

/** A digest of those files, set by the bundler. A new one installs them all at once, never a mixture. */
declare const READER_BUILD: string

interface WorkerEvent {
  request: Request
  waitUntil(work: Promise<unknown>): void
  respondWith(response: Promise<Response>): void
}

/** TypeScript's library for workers cannot be loaded beside the DOM's. */
const worker = self as unknown as {
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void
  skipWaiting(): Promise<void>
}

const CACHE_PREFIX = 'w2m-reader-'
const CACHE = CACHE_PREFIX + READER_BUILD
/** The reader names its language in this worker's query, unless that is English, which is in its script. */
const WORDS = location.search === '' ? [] : [`words/${location.search.slice(1)}.js`]
const FILES = ['./', 'reader.js', 'reader.css', ...WORDS].map((name) => new URL(name, location.href).href)

async function install(): Promise<void> {
  const cache = await caches.open(CACHE)
  await cache.addAll(FILES.map((url) => new Request(url, { cache: 'no-cache' })))
  await worker.skipWaiting()
}

async function dropOlderBuilds(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(CACHE_PREFIX) && name !== CACHE) await caches.delete(name)
  }
}

worker.addEventListener('install', (event) => event.waitUntil(install()))
worker.addEventListener('activate', (event) => event.waitUntil(dropOlderBuilds()))
worker.addEventListener('fetch', (event) => {
  const url = event.request.url.replace(/(?:index\.html)?(?:[?#].*)?$/, '')
  if (!FILES.includes(url)) return
  event.respondWith(caches.match(url, { cacheName: CACHE }).then((held) => held ?? fetch(event.request)))
})
