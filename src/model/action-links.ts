// A GET can log out, unsubscribe or delete, whatever HTTP says. These tests guess at that from the address.
// No list knows every language, which is why prefetch follows no ordinary link by default.

import { percentDecoded } from './page-url.ts'

/** Verbs that are seldom the subject of a page. A space stands for any break between words, or none. */
const PLAIN_ACTIONS =
  anyOf(`(?:log|sign) (?:out|off), un subscribe, unsub, opt out, delete, destroy, deactivate,
  (?:up|down|un) vote, unfollow, add to \\w+, abmeld(?:en|ung), ausloggen, abbestellen, austragen, l(?:o|oe)schen,
  deconne(?:xion|cter), desinscri(?:re|ption), desabonne(?:r|ment), supprimer, cerrar sesion, darse de baja,
  eliminar, borrar, excluir, disiscriviti, uitloggen, afmelden, verwijderen, wyloguj, выйти, выход, удалить,
  отписаться, 退出, 注销, 删除, 退订, ログアウト, 削除`)

/** Verbs that titles and product names hold too, as in `/news/vote-count`. */
const DOUBTFUL_ACTIONS =
  anyOf(`confirm, verify, validate, activate, reset, cancel, approve, reject, accept, decline,
  revoke, disable, del, remove, trash, purge, subscribe, vote, like, unlike, follow, flag, mark (?:as )?read, toggle,
  buy now, bestaetigen, bestatigen, aktivieren, entfernen, stornieren, confirmer, annuler, confirmar,
  cancelar, conferma, bevestigen`)

/** These lead to a form or a file. A crawl may want them, and they are not worth a reader's uplink. */
const DETOURS =
  anyOf(`(?:log|sign) (?:in|on|up), register, edit, reply, share, print, download, redirect, goto, cart,
  basket, checkout, buy, pay, anmelden, connexion`)

/** A longer part of a path is a title, as in `/how-to-delete-a-file`. */
const MAX_COMMAND_WORDS = 4

const COMMAND_PARAMETER = /^(?:action|act|do|cmd|op|mode|task|method|func|a|r|route)$/i
const ONE_TIME_PARAMETER = /^token$|nonce$|csrf/i
const SESSION_PARAMETER = /^(?:action|act|do|cmd|op|sid)$|(?:token|sess(?:ion)?_?id)$/i

/** Manuals and tag lists have a page for each verb, and a static file does nothing. */
const REFERENCE =
  /^(?:docs|help|wiki)\.|\/(?:docs?|documentation|manual|reference|wiki|help|guides?|tags?)\/|\.html?$/i

/** The narrow test, for crawls, where a wrong guess loses a page. */
export function isAction(url: string): boolean {
  const { hostname, pathname, search, searchParams } = new URL(url)
  if ([...searchParams.keys()].some((name) => ONE_TIME_PARAMETER.test(name))) return true
  const path = REFERENCE.test(hostname + pathname) && search === '' ? [] : pathname.split('/')
  const hasObject = search !== '' || /\/[^/]*\d[^/]*\/?$/.test(pathname)
  return [...path, ...commandsIn(searchParams)].some((part) => {
    const words = commandWordsOf(part)
    // Titles are written with hyphens, and the names of a program's functions are not.
    const isTitle = part.includes('-') && (!hasObject || /[a-z]-.*\d|\d.*-[a-z]/i.test(part))
    return PLAIN_ACTIONS.test(words) || (!isTitle && DOUBTFUL_ACTIONS.test(words))
  })
}

/** The wide test, for prefetch, where a wrong guess only makes a reader wait as usual. */
export function mayBeAction(url: string): boolean {
  const { pathname, searchParams } = new URL(url)
  const names = [...searchParams.keys()]
  if (names.some((name) => ONE_TIME_PARAMETER.test(name) || SESSION_PARAMETER.test(name))) return true
  return [...pathname.split('/'), ...names, ...searchParams.values()]
    .map(commandWordsOf)
    .some((words) => [PLAIN_ACTIONS, DOUBTFUL_ACTIONS, DETOURS].some((list) => list.test(words)))
}

/** `?delete=3` and `?action=delete` are commands. `?q=delete` is not. */
function commandsIn(parameters: URLSearchParams): string[] {
  return [...parameters].map(([name, value]) => (COMMAND_PARAMETER.test(name) ? value : name))
}

/** Cuts at punctuation, digits and a change of case, and drops accents. A title gives no words. */
function commandWordsOf(part: string): string {
  const text = percentDecoded(part).replace(/\.\w{2,6}$/, (ending) =>
    /php|aspx?|html?|jsp|cgi/.test(ending) ? '' : ending,
  )
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').toLowerCase()
  const words = withoutAccents(spaced).match(/\p{L}+/gu) ?? []
  return words.length > MAX_COMMAND_WORDS ? '' : words.join(' ')
}

function withoutAccents(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '')
}

function anyOf(list: string): RegExp {
  const phrases = withoutAccents(list).split(/,\s+/)
  return new RegExp(`(?:^| )(?:${phrases.join('|').replaceAll(' ', ' ?')})(?: |$)`)
}
