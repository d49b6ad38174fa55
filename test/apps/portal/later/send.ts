import { once } from 'node:events'
import { request } from 'node:http'
import { buffer } from 'node:stream/consumers'

/** A request with exactly these headers, from a loopback address of choice. With a `form`, it is a POST. */
export async function send(url, { form = undefined, headers = {}, from = undefined } = {}) {
  const method = form ? 'POST' : 'GET'
  const sent = request(url, { method, headers, localAddress: from, agent: false })
  const [response] = await once(sent.end(form && String(new URLSearchParams(form))), 'response')
  const body = await buffer(response)
  return { status: response.statusCode, headers: response.headers, body, text: body.toString() }
}
