import type { Collection } from '../../../collections/collection.ts'
import type { Collections } from '../../../collections/collections.ts'
import { API_HEADERS, JSON_TYPE, sendAnswer } from '../../../http/answer.ts'
import { type Routes, signalOf } from '../../../http/handler.ts'
import { wordsOf } from '../../../http/language.ts'
import type { Words } from '../../../i18n/words.ts'
import { EARLIEST_TIME } from '../../../model/clock.ts'
import { shorten } from '../../../model/snapshot/snapshot.ts'
import { type Content, type Html, html } from '../../../render/html.ts'
import { type ImageChoice, parseImageChoice, pathOf, readPath } from '../links.ts'
import { ownPage } from '../own-page.ts'

/** With titles and addresses cut to these lengths, a screen of the list stays within TCP's first flight. */
const ON_SCREEN = 25
const ON_HOME_PAGE = 12
const MAX_TITLE_CHARS = 80
const MAX_URL_CHARS = 150

/** `/collections` and `/api/collections`. Browsers must ask again, since the list can change at any time. */
export function catalogueRoutes(collections: Collections): Routes {
  const asked = { freshUntil: 0, mustAsk: true }
  return {
    async '/api/collections'(request, response) {
      const body = JSON.stringify({ collections: await collections.summaries(signalOf(response)) })
      await sendAnswer(request, response, { contentType: JSON_TYPE, headers: API_HEADERS, body, ...asked })
    },
    async '/collections'(request, response) {
      const parameters = new URLSearchParams(request.url?.split('?')[1])
      const [words, images] = [wordsOf(request), parseImageChoice(parameters.get('images'))]
      const from = Math.max(0, Number.parseInt(parameters.get('from') ?? '', 10) || 0)
      const all = await collections.catalogue(signalOf(response))
      const next = pathOf('/collections', { from: from + ON_SCREEN, images })
      const body = html`<main><h1>${words.say('collections')}</h1>
        ${all.length === 0 ? html`<p>${words.say('collections.none')}</p>` : renderList(collections, all.slice(from, from + ON_SCREEN), words, images)}
        ${all.length > from + ON_SCREEN && html`<a class="w-go" rel="next" href="${next}">${words.say('nextPage')}</a>`}
        </main><p class="w-small"><a href="${pathOf('/', { images })}">${words.say('site.home')}</a></p>`
      await sendAnswer(request, response, { ...ownPage(words, words.say('collections'), body), ...asked })
    },
  }
}

/** For the home page, which waits for no peer. */
export function renderCatalogue(
  collections: Collections,
  words: Words,
  images: ImageChoice | undefined,
): Content {
  const all = collections.known()
  const link = html`<a href="${pathOf('/collections', { images })}">${words.say('collections.all')}</a>`
  if (all.length === 0) return html`<p>${link}</p>`
  return html`<h2>${words.say('collections')}</h2>${renderList(collections, all.slice(0, ON_HOME_PAGE), words, images)}<p>${link}</p>`
}

function renderList(
  collections: Collections,
  shown: Collection[],
  words: Words,
  images: ImageChoice | undefined,
): Html {
  const items = shown.map(({ root, isHeld }) => {
    const collection = collections.refOf(root)
    const url = root.start.length <= MAX_URL_CHARS ? root.start : undefined
    const facts = [
      html`<bdi>${root.name}</bdi>`,
      // The end of a peer ID is enough to tell two publishers of one name apart.
      collection !== root.name && words.say('collections.by', { publisher: `…${root.publisher.slice(-8)}` }),
      words.say('collections.pages', { count: root.pages }),
      words.size(root.bytes),
      root.updatedAt >= EARLIEST_TIME && words.date(root.updatedAt),
      !isHeld && words.say('collections.onPeer'),
    ].filter(Boolean)
    return html`<li><a href="${readPath({ url, collection, images })}"><b><bdi${root.language !== '' && html` lang="${root.language}"`}>${shorten(root.title || root.name, MAX_TITLE_CHARS)}</bdi></b></a>
      <p class="w-small">${facts.map((fact, index) => [index > 0 && ' · ', fact])}</p></li>`
  })
  return html`<ul class="items">${items}</ul>`
}
