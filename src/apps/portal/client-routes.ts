import { readFile } from 'node:fs/promises'
import { type Answer, HTML_TYPE, type Prepared, prepare, sendPrepared } from '../../http/answer.ts'
import { chooseEncoding } from '../../http/encoding.ts'
import type { Handler, Routes } from '../../http/handler.ts'
import { LANGUAGES } from '../../i18n/languages.ts'

const SCRIPT_TYPE = 'text/javascript; charset=utf-8'

/** The rest of the reader's Content Security Policy is in its HTML, so that any web server can host it. */
const READER_HEADERS = { 'Content-Security-Policy': "frame-ancestors 'none'" }

const prepared = new Map<string, Prepared>()
let bundled: Promise<Map<string, Uint8Array>> | undefined

/** Serves `w2m/client`, and the reader that is built on it. */
export function clientRoutes(): Routes {
  const words = LANGUAGES.filter((language) => language !== 'en').map(
    (language) => `reader/words/${language}.js`,
  )
  return {
    ...Object.fromEntries(words.map((name) => [`/${name}`, serve(name, SCRIPT_TYPE)])),
    '/client.js': serve('index.js', SCRIPT_TYPE, { 'Access-Control-Allow-Origin': '*' }),
    '/reader': (_, response) => void response.writeHead(308, { Location: 'reader/' }).end(),
    '/reader/': serve('reader/index.html', HTML_TYPE, READER_HEADERS),
    '/reader/reader.css': serve('reader/reader.css', 'text/css; charset=utf-8'),
    '/reader/reader.js': serve('reader/reader.js', SCRIPT_TYPE),
    '/reader/worker.js': serve('reader/worker.js', SCRIPT_TYPE),
  }
}

function serve(name: string, contentType: string, headers?: Answer['headers']): Handler {
  return async (request, response) => {
    const encoding = chooseEncoding(request.headers['accept-encoding'])
    const key = `${name} ${encoding}`
    const answer =
      prepared.get(key) ?? (await prepare({ contentType, headers, body: await load(name) }, encoding))
    prepared.set(key, answer)
    // The addresses stay the same from release to release, so a browser must ask whether its copy holds.
    sendPrepared(request, response, answer, [...answer.fields, 'Cache-Control', 'no-cache'])
  }
}

async function load(name: string): Promise<Uint8Array> {
  if (import.meta.url.endsWith('.js')) return readFile(new URL(`../../client/${name}`, import.meta.url))
  // Running from source: nothing has been built.
  const script = new URL('../../../scripts/bundle-client.js', import.meta.url).href
  bundled ??= import(script).then(({ bundleClient }) => bundleClient())
  return (await bundled).get(name) as Uint8Array
}
