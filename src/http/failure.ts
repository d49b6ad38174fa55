import type { IncomingMessage, ServerResponse } from 'node:http'
import { adviceFor, causeOf } from '../i18n/failures.ts'
import type { Words } from '../i18n/words.ts'
import { W2mError } from '../model/errors.ts'
import { type Content, html } from '../render/html.ts'
import { renderShell } from '../render/shell.ts'
import { type Answer, API_HEADERS, HTML_TYPE, JSON_TYPE, PAGE_HEADERS, sendAnswer } from './answer.ts'
import { VARY_LANGUAGE } from './language.ts'

/** A message can quote an address of 8 KB. */
const MAX_MESSAGE_CHARS = 500

/** The message of an unforeseen error is for the log, not for a stranger. */
export function asFailure(error: unknown): W2mError {
  if (error instanceof W2mError) return error
  return new W2mError('internal', 'this node met a fault of its own; its log has the details', {
    cause: error,
  })
}

/** A page that names the cause. `more` tells the reader what to do next. */
export function failurePage(words: Words, error: W2mError, more = adviceAfter(words, error)): Answer {
  const { language, direction } = words
  const title = causeOf(words, error.code)
  const message = sentenceOf(error.message)
  // An error's message is English wherever it was raised, so other readers get it last, and folded away.
  const body =
    language === 'en'
      ? html`<p>${message}</p>${more}`
      : html`${more}<details class="w-small"><summary>${words.say('error.details')}</summary><p lang="en" dir="ltr">${message}</p></details>`
  return {
    status: error.status,
    contentType: HTML_TYPE,
    headers: { ...PAGE_HEADERS, ...failureHeaders(error) },
    vary: VARY_LANGUAGE,
    body: renderShell({ title, language, direction }, html`<main><h1>${title}</h1>${body}</main>`),
  }
}

/** What the reader can do. It is left out where the English message already ends in advice. */
export function adviceAfter(words: Words, { code, message }: W2mError): Content {
  const isSaid = words.language === 'en' && /; (?:type|try) |^type /.test(message)
  const advice = !isSaid && adviceFor(words, code)
  return advice && html`<p>${advice}</p>`
}

export function failureJson(error: W2mError): Answer {
  const body = JSON.stringify({ error: { code: error.code, message: error.message } })
  const headers = { ...API_HEADERS, ...failureHeaders(error) }
  return { status: error.status, contentType: JSON_TYPE, headers, body }
}

/** Once a response has begun, only a broken connection can tell the client that it is not whole. */
export async function sendFailure(
  request: IncomingMessage,
  response: ServerResponse,
  answer: Answer,
): Promise<void> {
  if (response.headersSent) response.destroy()
  else if (!response.destroyed) await sendAnswer(request, response, answer)
}

function failureHeaders({ code, retryAfterSeconds }: W2mError): Record<string, string> {
  return {
    ...(code === 'method-not-allowed' && { Allow: 'GET, HEAD' }),
    ...(retryAfterSeconds !== undefined && { 'Retry-After': String(Math.ceil(retryAfterSeconds)) }),
  }
}

function sentenceOf(message: string): string {
  if (message.length > MAX_MESSAGE_CHARS) {
    const half = MAX_MESSAGE_CHARS / 2
    return sentenceOf(`${message.slice(0, half - 1)}…${message.slice(-half)}`)
  }
  // Only a plain word takes a capital: a host name or an address keeps its case.
  const text = message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase())
  return /[.?!]$/.test(text) ? text : `${text}.`
}
