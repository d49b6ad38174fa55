import { segmentPage } from '../../src/engine/adapt.ts'
import { URL } from './markup.ts'

/** A page in a site's frame. `after` follows the footer, where scripts stand. */
export const sitePage = (main, { title = 'Ferry keeps winter times', head = '', after = '' } = {}) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title} | Island Post</title>${head}
  <header><a href="/">Island Post</a><nav><ul><li><a href="/news">News</a><li><a href="/sport">Sport</a><li><a href="/tides">Tides</a></ul></nav></header>
  <main>${main}</main>
  <footer><p>© 2025 Island Post</p><a href="/privacy">Privacy</a></footer>${after}`

/** Adapts a page from its bytes, as a node does. */
export function read(html, url = URL) {
  const page = segmentPage(Buffer.from(html), { url, contentType: 'text/html; charset=utf-8' })
  const main = page.regions.find(({ role }) => role === 'main')?.html ?? ''
  const text = main.replace(/<\/?(?:a|b|code|sup|time)\b[^>]*>/g, '').replace(/(?:<[^>]*>)+/g, '\n')
  return { ...page, main, text }
}
