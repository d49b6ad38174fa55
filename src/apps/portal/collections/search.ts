import { type Answer, API_HEADERS, JSON_TYPE, sendAnswer } from '../../../http/answer.ts'
import { sendFailure } from '../../../http/failure.ts'
import { type Routes, signalOf } from '../../../http/handler.ts'
import { wordsOf } from '../../../http/language.ts'
import type { Words } from '../../../i18n/words.ts'
import { W2mError } from '../../../model/errors.ts'
import type { BlockId } from '../../../model/snapshot/ids.ts'
import { shorten } from '../../../model/snapshot/snapshot.ts'
import { type Content, type Html, html } from '../../../render/html.ts'
import type { StyleRules } from '../../../render/style.ts'
import type { SearchAnswer, SearchResult } from '../../../search/commands.ts'
import { MAX_QUERY_CHARS, MAX_RESULTS } from '../../../search/query.ts'
import type { Search } from '../../../search/search.ts'
import { type ImageChoice, parseImageChoice, pathOf, readPath } from '../links.ts'
import { ownPage } from '../own-page.ts'
import { readFailure } from '../read-failure.ts'

/** With these bounds a screen stays within TCP's first flight. */
const ON_SCREEN = 10
const MAX_TITLE_CHARS = 100
const MAX_URL_CHARS = 150
const MAX_NAMED = 5

const STYLE: StyleRules = [
  [undefined, '.w-ask{display:flex;gap:.4em}.w-ask input{padding:.5em}.w-ask [name=q]{flex:1;min-width:0}'],
  [
    /<mark/,
    'mark{font-weight:bold;color:inherit;background:#ffe9a0}@media(prefers-color-scheme:dark){mark{background:#574500}}',
  ],
]

interface Asked {
  q: string
  collection: string | undefined
  images: ImageChoice | undefined
}

/** `/search` and `/api/search`. No cache keeps an answer: a query is the reader's own affair. */
export function searchRoutes(search: Search): Routes {
  return {
    async '/api/search'(request, response) {
      const parameters = parametersOf(request.url)
      const [query, limit] = [parameters.get('q'), parameters.get('limit')]
      if (query === null) throw new W2mError('bad-request', 'the parameter "q" is missing')
      const options = {
        collection: parameters.get('collection') || undefined,
        limit: limit ? Number(limit) : undefined,
      }
      const body = JSON.stringify(await search.search(query, options, signalOf(response)))
      await sendAnswer(request, response, { contentType: JSON_TYPE, headers: API_HEADERS, body })
    },
    async '/search'(request, response) {
      const [parameters, words] = [parametersOf(request.url), wordsOf(request)]
      const asked = {
        q: parameters.get('q')?.trim() ?? '',
        collection: parameters.get('collection') || undefined,
        images: parseImageChoice(parameters.get('images')),
      }
      const from = Math.min(
        MAX_RESULTS - ON_SCREEN,
        Math.max(0, Number.parseInt(parameters.get('from') ?? '', 10) || 0),
      )
      try {
        // One more tells whether there is a next screen.
        const options = { collection: asked.collection, limit: from + ON_SCREEN + 1 }
        const answer = await search.search(asked.q, options, signalOf(response))
        await sendAnswer(request, response, resultsPage(words, asked, answer, from))
      } catch (error) {
        if (!(error instanceof W2mError)) throw error
        await sendFailure(request, response, readFailure(words, error, { choice: asked.images }))
      }
    },
  }
}

function parametersOf(target = ''): URLSearchParams {
  return new URLSearchParams(target.split(/\?(.*)/s)[1])
}

function resultsPage(words: Words, asked: Asked, { results, leftOut }: SearchAnswer, from: number): Answer {
  const { q, collection, images } = asked
  const shown = results.slice(from, from + ON_SCREEN)
  const heading = collection
    ? words.parts('search.in', { name: html`<bdi>${collection}</bdi>` })
    : words.say('search.title')
  const next = pathOf('/search', { ...asked, from: from + ON_SCREEN })
  const hidden = Object.entries({ collection, images }).map(
    ([name, value]) => value && html`<input type="hidden" name="${name}" value="${value}">`,
  )
  const body = html`<main><h1>${heading}</h1>
    <form action="/search" role="search" class="w-ask"><input type="search" name="q" value="${q}" dir="auto" maxlength="${MAX_QUERY_CHARS}" aria-label="${words.say('search.box')}" autocapitalize="off" required>${hidden}<input type="submit" value="${words.say('search.go')}"></form>
    ${renderLeftOut(words, leftOut)}
    ${shown.length > 0 ? html`<ol class="items">${shown.map((result) => renderResult(words, result, asked))}</ol>` : html`<p>${words.say(q === '' ? 'search.about' : 'search.none')}</p>`}
    ${results.length > from + ON_SCREEN && html`<a class="w-go" rel="next" href="${next}">${words.say('search.more')}</a>`}
    ${collection && q !== '' && html`<p><a href="${pathOf('/search', { q, images })}">${words.say('search.everywhere')}</a></p>`}
    </main><p class="w-small"><a href="${pathOf('/', { images })}">${words.say('site.home')}</a> · <a href="${pathOf('/collections', { images })}">${words.say('collections')}</a></p>`
  const title = [shorten(q, MAX_TITLE_CHARS), words.say('search.title')].filter(Boolean).join(' – ')
  return ownPage(words, title, body, STYLE)
}

function renderLeftOut(words: Words, leftOut: SearchAnswer['leftOut']): Content {
  return (['no-answer', 'indexing'] as const).map((reason) => {
    const all = leftOut.filter((one) => one.reason === reason)
    const named = all
      .slice(0, MAX_NAMED)
      .map(({ collection }, index) => [index > 0 && ', ', html`<bdi>${nameOf(collection)}</bdi>`])
    const names = html`${named}${all.length > MAX_NAMED && ', …'}`
    const key = reason === 'indexing' ? 'search.indexing' : 'search.noAnswer'
    return all.length > 0 && html`<p class="w-note">${words.parts(key, { names })}</p>`
  })
}

function renderResult(words: Words, result: SearchResult, asked: Asked): Html {
  const { images } = asked
  const { url, title, snippet, marks, anchor, collection, language } = result
  const blockid = result.blockId as BlockId
  const path = readPath({ url: url.length <= MAX_URL_CHARS ? url : undefined, blockid, collection, images })
  const lang = /^[a-z]{2,3}(?:-\w{2,8}){0,2}$/i.test(language) && html` lang="${language}"`
  const marked = marks.map(([start, end], index) => [
    snippet.slice(marks[index - 1]?.[1] ?? 0, start),
    html`<mark>${snippet.slice(start, end)}</mark>`,
  ])
  return html`<li><a href="${path}${anchor && `#${encodeURIComponent(anchor.toWellFormed())}`}"><b><bdi${lang}>${shorten(title || url, MAX_TITLE_CHARS)}</bdi></b></a>
    <p dir="auto"${lang}>${marked}${snippet.slice(marks.at(-1)?.[1] ?? 0)}</p>
    ${!asked.collection && html`<p class="w-small"><a href="${pathOf('/search', { ...asked, collection })}">${words.parts('search.in', { name: html`<bdi>${nameOf(collection)}</bdi>` })}</a></p>`}</li>`
}

function nameOf(ref: string): string {
  return ref.split('@')[0] as string
}
