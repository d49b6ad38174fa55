import { asFailure, failurePage, sendFailure } from '../../../http/failure.ts'
import { type ErrorCode, W2mError } from '../../../model/errors.ts'
import { html } from '../../../render/html.ts'
import type { Exchange } from './exchange.ts'

/** How far a write got. */
export type Delivery = 'unsent' | 'unknown' | 'answered'

const DELIVERIES: Record<Delivery, string> = {
  unsent: 'Your request was not sent to the site, so nothing has changed. It is safe to send it again.',
  unknown: 'Your request was sent, and the site may have acted on it. Check before you send it again.',
  answered: 'Your request was sent, and the site has received it. Do not send it again.',
}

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
  const advice = delivery && html`<p>${DELIVERIES[delivery]}</p>`
  return sendFailure(request, response, failurePage(new W2mError(code, cause, { retryAfterSeconds }), advice))
}
