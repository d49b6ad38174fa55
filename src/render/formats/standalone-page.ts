import { type Rewrite, renderBlock } from '../block.ts'
import { Html, html } from '../html.ts'
import { renderShell } from '../shell.ts'
import { bylineOf, type Printable, printable, sectionsOf } from './printable.ts'

/** The page is opened from a file, so no header can carry its policy. Only images are loaded. */
const POLICY =
  "default-src 'none';img-src http: https:;style-src 'unsafe-inline';form-action http: https:;base-uri 'none'"

/** One HTML file with the portal's look. Its links and images lead to their origins. */
export function renderStandalonePage(page: Printable): string {
  const { head } = page
  const title = printable(head.title)
  const rewrite: Rewrite = {
    link: (href) => (href.startsWith(`${head.url}#`) ? href.slice(head.url.length) : href),
    image: (picture) => picture,
    form: (action, { method, isSecret }) =>
      method === 'get' && !isSecret ? action : { href: head.url, text: 'Use this form on the original page' },
  }
  const sections = sectionsOf(page).shown.map(
    ({ heading, html: region }) =>
      html`${heading && html`<hr><h2>${heading}</h2>`}${new Html(renderBlock(region, rewrite))}`,
  )
  const byline = bylineOf(head)
  const body = html`<main dir="${head.direction}">
    ${title && html`<h1>${title}</h1>`}${byline && html`<p class="w-small">${byline}</p>`}${sections}</main>`
  const meta = html`<meta http-equiv="Content-Security-Policy" content="${POLICY}"><meta name="referrer" content="no-referrer">`
  return `${renderShell({ title, language: printable(head.language), head: meta }, body)}\n`
}
