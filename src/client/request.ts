import { fromPlainError, W2mError } from '../model/errors.ts'
import type { Answer } from './answers.ts'

/** Room for the outlines of the largest page, which an answer lists twice. */
const MAX_ANSWER_BYTES = 24 * 2 ** 20
const MAX_MESSAGE_CHARS = 500

/** Gets one answer of a peer's API. `onBytes` hears of each piece as it arrives. */
export async function requestAnswer(
  url: string,
  signal: AbortSignal,
  onBytes: (count: number) => void,
): Promise<Answer> {
  // A redirect would let a peer aim the reader's browser at any address.
  const response = await fetch(url, {
    signal,
    credentials: 'omit',
    redirect: 'error',
    referrerPolicy: 'no-referrer',
  })
  const reader = response.body?.getReader()
  const decoder = new TextDecoder()
  let text = ''
  let total = 0
  for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
    total += piece.value.length
    if (total > MAX_ANSWER_BYTES) throw new W2mError('bad-message', 'the answer is too large')
    text += decoder.decode(piece.value, { stream: true })
    onBytes(piece.value.length)
  }
  const answer = parseJson(text)
  if (response.ok && answer) return answer
  const { code, message } = answer?.error ?? {}
  if (typeof code !== 'string' || typeof message !== 'string') {
    throw new W2mError('bad-message', `the answer (HTTP ${response.status}) is not from a w2m node`)
  }
  throw fromPlainError({ code, message: message.slice(0, MAX_MESSAGE_CHARS) })
}

function parseJson(text: string): (Answer & { error?: Record<string, unknown> }) | undefined {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
