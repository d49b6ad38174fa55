import { type Content, Html, html } from './html.ts'
import { STYLE } from './style.ts'

/** No script runs, and nothing is loaded from or sent to another host. */
export const CONTENT_SECURITY_POLICY =
  "default-src 'none';img-src 'self' data:;style-src 'unsafe-inline';form-action 'self';base-uri 'none';frame-ancestors 'none'"

export interface Shell {
  title: string
  /** A BCP 47 tag. Default `en`. */
  language?: string | undefined
  direction?: 'ltr' | 'rtl' | undefined
  /** More CSS, of the project's own. */
  style?: string | undefined
  /** More elements for the head. */
  head?: Html | undefined
}

/** All that comes before a page's body, with `base` as the shared style. HTML needs no end tags for `body` and `html`. */
export function openShell({ title, language, direction, style = '', head }: Shell, base = STYLE): Html {
  // The empty icon saves the request that a browser would otherwise make for one.
  return html`<!doctype html><html lang="${language || 'en'}"${direction === 'rtl' && html` dir="rtl"`}><meta charset="utf-8">
    <meta name="viewport" content="width=device-width,initial-scale=1">
    <meta name="color-scheme" content="light dark">
    ${head}<title>${title}</title><link rel="icon" href="data:,">
    <style>${new Html(base + style)}</style><body>`
}

/** A whole page for a phone, light or dark. */
export function renderShell(shell: Shell, body: Content): string {
  return html`${openShell(shell)}${body}`.toString()
}
