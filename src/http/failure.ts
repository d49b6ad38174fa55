import type { IncomingMessage, ServerResponse } from 'node:http'
import { type ErrorCode, W2mError } from '../model/errors.ts'
import { type Content, html } from '../render/html.ts'
import { renderShell } from '../render/shell.ts'
import { type Answer, API_HEADERS, HTML_TYPE, JSON_TYPE, PAGE_HEADERS, sendAnswer } from './answer.ts'

/** A message can quote an address of 8 KB. */
const MAX_MESSAGE_CHARS = 500

const HEADINGS: Partial<Record<ErrorCode, string>> = {
  'bad-request': 'This request cannot be understood',
  'bad-url': 'That is not a web address',
  'bad-block-id': 'This link is broken',
  'url-too-long': 'The address is too long',
  'refused-address': 'This address cannot be read here',
  'refused-host': 'This site cannot be read here',
  'not-found': 'Not found',
  'origin-not-found': 'The site has no such page',
  'method-not-allowed': 'Pages can only be read here',
  'too-large': 'It is too large',
  'bad-image': 'The image cannot be shown',
  'rate-limited': 'Too many requests',
  'origin-unreachable': 'The site cannot be reached',
  'origin-error': 'The site answered with an error',
  'origin-busy': 'The site is busy',
  'origin-timeout': 'The site took too long',
  'redirect-loop': 'The site redirects without end',
  'bot-check': 'The site asks for proof that you are a person',
  'needs-script': 'The page is empty without scripts',
  overloaded: 'This node is too busy',
  'quota-exceeded': 'This node has reached its limit',
}

/** The message of an unforeseen error is for the log, not for a stranger. */
export function asFailure(error: unknown): W2mError {
  if (error instanceof W2mError) return error
  return new W2mError('internal', 'this node met a fault of its own; its log has the details', {
    cause: error,
  })
}

/** A page that names the cause. `more` tells the reader what to do next. */
export function failurePage(error: W2mError, more?: Content): Answer {
  const title = HEADINGS[error.code] ?? 'The page cannot be shown'
  const body = html`<main><h1>${title}</h1><p>${sentenceOf(error.message)}</p>${more}</main>`
  const headers = { ...PAGE_HEADERS, ...failureHeaders(error) }
  return { status: error.status, contentType: HTML_TYPE, headers, body: renderShell({ title }, body) }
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
