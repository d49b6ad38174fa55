import { hasCode, messageOf } from '../../model/errors.ts'
import { parsePageUrl } from '../../model/page-url.ts'
import { createClient } from '../client.ts'
import type { Client } from '../types.ts'
import { actionButton, fill, formatTime, make, note, readerLink, small } from './elements.ts'
import { homeView } from './home-view.ts'
import { PageView, type Reading } from './page-view.ts'
import { settingsView } from './settings-view.ts'
import { loadSettings, openPage } from './storage.ts'

// The reader's routes are fragments: none, #settings, #url=ADDRESS and #saved=ADDRESS.

const main = document.querySelector('main') as HTMLElement

let client: Client | undefined
let visit = new AbortController()
let shown: { view: PageView; hash: string; urls: string[] } | undefined

async function route(): Promise<void> {
  const query = new URLSearchParams(location.hash.slice(1))
  const address = query.get('url') ?? query.get('saved')
  const [, url, anchor] = /^([^#]*)#?(.*)$/s.exec(address ?? '') as unknown as [string, string, string]
  if (anchor && shown?.urls.includes(url)) {
    const { view } = shown
    return view.goTo(decodeAnchor(anchor)).catch((error) => complain(view, error))
  }
  // Going back from an anchor must not lose the blocks that were read.
  if (shown?.hash === location.hash) return

  visit.abort()
  visit = new AbortController()
  const { signal } = visit
  shown = undefined
  const show = (element: HTMLElement, title = 'w2m reader'): void => {
    if (signal.aborted) return
    document.title = title
    fill(main, element)
    scrollTo(0, 0)
  }
  try {
    const settings = loadSettings()
    if (settings === undefined || ['settings', 'peers', 'trust'].some((name) => query.has(name))) {
      return show(settingsView(query, () => leaveSettings(address)))
    }
    if (address === null) return show(await homeView())
    client ??= createClient(settings)
    show(small('Asking peers…'))
    const asked = parsePageUrl(url)
    const reading = await (query.has('saved') ? readSaved(asked) : read(client, asked, signal))
    const view = new PageView(reading)
    await view.showMore()
    if (signal.aborted) return
    show(view.element, reading.page.title || asked)
    shown = { view, hash: location.hash, urls: [asked, reading.page.url] }
    if (anchor) await route()
  } catch (error) {
    show(failureView(error, url))
  }
}

async function read(from: Client, url: string, signal: AbortSignal): Promise<Reading> {
  try {
    const page = await from.page(url, { signal })
    const html = async (id: string): Promise<string> => (await from.block(id, { signal })).html
    const notice = `No peer has a fresh copy. This one is from ${formatTime(page.fetchedAt)}.`
    return { url, page, html, ...(page.stale && { notice }) }
  } catch (error) {
    const saved = await readSaved(url).catch(() => Promise.reject(error))
    return { ...saved, notice: 'No peer gave this page, so this is your saved copy.' }
  }
}

async function readSaved(url: string): Promise<Reading> {
  const saved = await openPage(url)
  if (saved === undefined) throw new Error('This page is not saved on this device.')
  return { ...saved, html: async (id) => saved.blocks.get(id) ?? '' }
}

function leaveSettings(address: string | null): void {
  client = undefined
  history.replaceState(null, '', address === null ? '#' : `#url=${encodeURIComponent(address)}`)
  void route()
}

function failureView(error: unknown, url: string): HTMLElement {
  // An error is not signed, so a peer's word alone must not move a reader from https to http.
  const plain = hasCode(error, 'origin-unreachable') && /^https:/i.test(url) && `http${url.slice(5)}`
  return make(
    'div',
    {},
    make('h1', {}, 'The page cannot be shown'),
    note(messageOf(error)),
    hasCode(error, 'untrusted') && small('If you know that signer, add it under "Peers and trust".'),
    actionButton('Try again', route),
    plain && make('a', { className: 'wide', href: readerLink(plain) }, 'Try the site over plain http'),
  )
}

function complain(view: PageView, error: unknown): void {
  view.element.prepend(note(messageOf(error)))
  scrollTo(0, 0)
}

function decodeAnchor(anchor: string): string {
  try {
    return decodeURIComponent(anchor)
  } catch {
    return anchor
  }
}

addEventListener('hashchange', route)
void route()
// Only a secure context has service workers. The home view says so elsewhere.
void navigator.serviceWorker?.register('worker.js')
