import { html } from '../../../render/html.ts'
import { type Reply, textReply } from '../exchange.ts'

/** A shop's robots.txt, which keeps crawlers out of the cart, and its sitemap of these paths. */
export function crawlerFile({ origin, pathname }: URL, paths: string[]): Reply | undefined {
  if (pathname === '/robots.txt') {
    return textReply(
      `User-agent: *\nDisallow: /cart\n\nSitemap: ${origin}/sitemap.xml\n`,
      'text/plain',
      'utf-8',
    )
  }
  if (pathname !== '/sitemap.xml') return undefined
  const sitemap = html`<?xml version="1.0" encoding="UTF-8"?>
    <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
    ${paths.map((path) => html`<url><loc>${origin}${path}</loc></url>`)}</urlset>`
  return textReply(sitemap, 'application/xml', 'utf-8')
}
