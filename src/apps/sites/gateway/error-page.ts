import { asFailure, failurePage, sendFailure } from '../../../http/failure.ts'
import { wordsOf } from '../../../http/language.ts'
import { type ErrorCode, W2mError } from '../../../model/errors.ts'
import { html } from '../../../render/html.ts'
import type { Exchange } from './exchange.ts'

/** How far a write got. */
export type Delivery = 'unsent' | 'unknown' | 'answered'

/** An error's own message may name the back end, so it goes to the log, and the visitor gets one of these. */
const CAUSES: Partial<Record<ErrorCode, string>> = {
  'origin-unreachable': "the site's server gave no answer",
  'origin-timeout': "the site's server gave no answer in time",
  'bad-encoding': "the site's server gave an answer that cannot be read",
  'too-large': "the site's answer is larger than the limit for its kind",
  overloaded: 'too many requests are waiting; try again in a moment',
  'quota-exceeded': 'the limit on its traffic has been reached; try again later',
}

/** Tells a visitor what failed and, after a write, whether it is safe to send again. */
export function sendErrorPage(
  { request, response }: Exchange,
  error: unknown,
  delivery?: Delivery,
): Promise<void> {
  const { code, retryAfterSeconds } = asFailure(error)
  const cause = CAUSES[code] ?? "the cause is in the log of the site's owner"
  // No page has come that could tell the site's language.
  const words = wordsOf(request)
  const advice = delivery !== undefined && html`<p>${words.say(`site.${delivery}`)}</p>`
  return sendFailure(
    request,
    response,
    failurePage(words, new W2mError(code, cause, { retryAfterSeconds }), advice),
  )
}
