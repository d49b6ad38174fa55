import type { Collections } from '../../collections/collections.ts'
import { sendAnswer } from '../../http/answer.ts'
import type { Handler } from '../../http/handler.ts'
import { choiceCookie, wordsOf } from '../../http/language.ts'
import { LANGUAGE_NAMES, LANGUAGES, languageInCookies, languageOf } from '../../i18n/languages.ts'
import type { Words } from '../../i18n/words.ts'
import { type Html, html } from '../../render/html.ts'
import { addressBox } from './address-box.ts'
import { renderCatalogue } from './collections/catalogue.ts'
import { type ImageChoice, parseImageChoice, pathOf } from './links.ts'
import { ownPage } from './own-page.ts'
import type { UplinkState } from './uplink-state.ts'

/** `/`. With `lang`, it also keeps the reader's choice of language. */
export function homePage(name: string, uplink: UplinkState, collections: Collections): Handler {
  return (request, response) => {
    const parameters = new URLSearchParams((request.url as string).slice(1))
    const [asked, images] = [parameters.get('lang'), parseImageChoice(parameters.get('images'))]
    const setCookie = asked === null ? undefined : choiceCookie(languageOf(asked))
    const cookie = setCookie ?? request.headers.cookie ?? ''
    const words = wordsOf({ headers: { ...request.headers, cookie } })
    const page = ownPage(
      words,
      name,
      html`<main><h1><bdi>${name}</bdi></h1>
        ${uplink.render(words)}
        ${addressBox(words, '', renderImageChoice(words, images))}
        ${renderCatalogue(collections, words, images)}</main>
        <footer class="w-small">
          ${renderLanguages(words, languageInCookies(cookie) !== undefined, images)}
          <p>${words.say('home.about')} ${words.say('home.privacy')}</p>
          <p><a href="${pathOf('/later', { images })}">${words.say('later.title')}</a> · <a href="/reader/">${words.say('home.reader')}</a> · <a href="/status">${words.say('home.status')}</a></p>
        </footer>`,
    )
    if (setCookie) page.headers = { ...page.headers, 'Set-Cookie': setCookie }
    // The uplink can go down at any time, so a browser must ask whether its copy holds.
    return sendAnswer(request, response, { ...page, freshUntil: setCookie ? undefined : 0, mustAsk: true })
  }
}

function renderImageChoice(words: Words, choice: ImageChoice | undefined): Html {
  const options = ([undefined, 'none', 'small', 'normal'] as const).map(
    (value) =>
      html`<option value="${value}"${value === choice && html` selected`}>${words.say(`images.${value ?? 'automatic'}`)}</option>`,
  )
  return html`<p><label>${words.say('images')} <select name="images">${options}</select></label></p>`
}

/** Each language is named in itself, for a reader who cannot read the one on show. */
function renderLanguages(words: Words, isChosen: boolean, images: ImageChoice | undefined): Html {
  const links = LANGUAGES.map((lang, index) => {
    const name = html`<bdi lang="${lang}">${LANGUAGE_NAMES[lang]}</bdi>`
    return [
      index > 0 && ' · ',
      lang === words.language
        ? html`<b>${name}</b>`
        : html`<a href="${pathOf('/', { lang, images })}">${name}</a>`,
    ]
  })
  const forget = html` · <a href="${pathOf('/', { lang: 'auto', images })}">${words.say('home.browserLanguage')}</a>`
  return html`<nav aria-label="${words.say('language')}"><p>${links}${isChosen && forget}</p></nav>`
}
