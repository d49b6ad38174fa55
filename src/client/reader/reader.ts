import { hasCode } from '../../model/errors.ts'
import { parsePageUrl, percentDecoded } from '../../model/page-url.ts'
import { createClient } from '../client.ts'
import type { Client } from '../types.ts'
import { actionButton, failureNote, fill, make, readerLink, small } from './elements.ts'
import { homeView } from './home-view.ts'
import { PageView } from './page-view.ts'
import { followPlace, forgetViews, lastPlace } from './places.ts'
import { type Reading, readFromPeers, readSaved } from './reading.ts'
import { settingsView } from './settings-view.ts'
import { loadSettings } from './storage.ts'
import { language, loadWords, words } from './words.ts'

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
  const show = (element: HTMLElement, title = words.say('reader')): void => {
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
      show(small(words.say('reader.asking')))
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
    return viewOf({ ...saved, notice: words.say('reader.fallback') })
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
    make('h1', {}, words.say('error')),
    failureNote(error),
    actionButton(words.say('tryAgain'), route),
    plain && make('a', { className: 'wide', href: readerLink(plain) }, words.say('reader.plainHttp')),
  )
}

function complain(view: PageView, error: unknown): void {
  view.element.prepend(failureNote(error))
  scrollTo(0, 0)
}

void loadWords().then(() => {
  Object.assign(document.documentElement, { lang: words.language, dir: words.direction })
  fill(
    document.querySelector('nav') as HTMLElement,
    make('a', { href: '#' }, make('b', {}, words.say('reader'))),
    make('a', { href: '#settings' }, words.say('reader.settings')),
  )
  addEventListener('hashchange', route)
  return route()
})
// Only a secure context has service workers. The home view says so elsewhere.
void navigator.serviceWorker?.register(language === 'en' ? 'worker.js' : `worker.js?${language}`)
