import { hasCode, messageOf } from '../../model/errors.ts'
import { parsePageUrl, percentDecoded } from '../../model/page-url.ts'
import { createClient } from '../client.ts'
import type { Client } from '../types.ts'
import { actionButton, fill, make, note, readerLink, small } from './elements.ts'
import { homeView } from './home-view.ts'
import { PageView } from './page-view.ts'
import { followPlace, forgetViews, lastPlace } from './places.ts'
import { type Reading, readFromPeers, readSaved } from './reading.ts'
import { settingsView } from './settings-view.ts'
import { loadSettings } from './storage.ts'

// The reader's routes are fragments: none, #settings, #url=ADDRESS and #saved=ADDRESS.

const main = document.querySelector('main') as HTMLElement

let client: Client | undefined
let visit = new AbortController()
let shown: PageView | undefined

async function route(): Promise<void> {
  const query = new URLSearchParams(location.hash.slice(1))
  const address = query.get('url') ?? query.get('saved')
  const [, url, anchor] = /^([^#]*)#?(.*)$/s.exec(address ?? '') as unknown as [string, string, string]
  const { place, view: kept } = lastPlace()
  followPlace()
  visit.abort()
  visit = new AbortController()
  const { signal } = visit
  const left = shown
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
    const asked = parsePageUrl(url)
    const isOnShow = anchor !== '' && [left?.reading.url, left?.reading.page.url].includes(asked)
    let view = kept ?? (isOnShow ? left : undefined)
    if (view === undefined) {
      client ??= createClient(settings)
      show(small('Asking peers…'))
      view = await openView(client, asked, query.has('saved'), signal)
      // A block that cannot be had now leaves its button, to try again.
      if (place) await view.showBlocks(place.blocks).catch(() => {})
    }
    if (signal.aborted) return
    if (!view.element.isConnected) show(view.element, view.reading.page.title || asked)
    shown = view
    if (place) scrollTo(0, place.scrollY)
    else if (anchor) await view.goTo(percentDecoded(anchor)).catch((error) => complain(view, error))
    if (!signal.aborted) followPlace(view)
  } catch (error) {
    show(failureView(error, url))
  }
}

/** The saved copy stands in when the first block fails too: a browser may keep a page's list of blocks for longer. */
async function openView(
  from: Client,
  url: string,
  wantsSaved: boolean,
  signal: AbortSignal,
): Promise<PageView> {
  try {
    const saved = wantsSaved ? await readSaved(from, url) : undefined
    return await viewOf(saved ?? (await readFromPeers(from, url, signal)))
  } catch (error) {
    const saved = await readSaved(from, url).catch(() => undefined)
    if (saved === undefined) throw error
    return viewOf({ ...saved, notice: 'No peer gave this page, so this is your saved copy.' })
  }
}

async function viewOf(reading: Reading): Promise<PageView> {
  const view = new PageView(reading)
  await view.showMore()
  return view
}

function leaveSettings(address: string | null): void {
  client = undefined
  forgetViews()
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

addEventListener('hashchange', route)
void route()
// Only a secure context has service workers. The home view says so elsewhere.
void navigator.serviceWorker?.register('worker.js')
