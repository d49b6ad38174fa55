import { type Answer, HTML_TYPE, PAGE_HEADERS } from '../../http/answer.ts'
import { VARY_LANGUAGE } from '../../http/language.ts'
import type { Words } from '../../i18n/words.ts'
import { type Content, type Html, html } from '../../render/html.ts'
import { openShell } from '../../render/shell.ts'
import { type StyleRules, styleFor } from '../../render/style.ts'

/** One of the portal's own pages, in the reader's language, with only the style that it needs. */
export function ownPage(words: Words, title: string, body: Content, rules?: StyleRules): Answer {
  const markup = html`${body}`.toString()
  const shell = { title, language: words.language, direction: words.direction }
  return {
    contentType: HTML_TYPE,
    headers: PAGE_HEADERS,
    vary: VARY_LANGUAGE,
    body: `${openShell(shell, styleFor(markup, rules))}${markup}`,
  }
}

/** The attributes that mark an element's words as the portal's, inside a page that has a language of its own. */
export function inLanguage({ language, direction }: Words): Html {
  return html`lang="${language}" dir="${direction}"`
}
