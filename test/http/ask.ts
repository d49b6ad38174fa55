import { once } from 'node:events'
import { type IncomingHttpHeaders, type RequestOptions, request } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { brotliDecompressSync, gunzipSync } from 'node:zlib'

/** One request with no headers but those given, unlike `fetch`. `wireBytes` includes the response's headers. */
export async function ask(url: string, headers: Record<string, string> = {}, options: RequestOptions = {}) {
  const sent = request(url, {
    headers: { connection: 'keep-alive', ...headers },
    agent: false,
    ...options,
  }).end()
  const [response] = await once(sent, 'response')
  const { socket } = response
  const raw = await buffer(response)
  const decode = { br: brotliDecompressSync, gzip: gunzipSync }[
    response.headers['content-encoding'] as string
  ]
  const body = decode && raw.length > 0 ? decode(raw) : raw
  return {
    status: response.statusCode as number,
    headers: response.headers as IncomingHttpHeaders,
    body,
    text: body.toString(),
    bodyBytes: raw.length,
    wireBytes: socket.bytesRead as number,
  }
}
