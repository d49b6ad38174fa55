import { type Content, Html, html } from './html.ts'

/**
 * The style of blocks, and of the bars and boxes around them. It goes out with every first screen,
 * so it is short. A browser that knows only CSS 2 loses nothing but the dark colours.
 */
export const STYLE = `
body{margin:0 auto;padding:0 12px 12px;max-width:40em;font:17px/1.5 sans-serif;color:#1c1c1c;background:#fff;word-wrap:break-word;-webkit-text-size-adjust:100%}
main,nav,header,footer,figure,figcaption{display:block}
a{color:#0b57b5}
h1,h2,h3,h4{line-height:1.25;margin:1em 0 .5em}
h1{font-size:1.45em;margin-top:.6em}
h2{font-size:1.2em}
h3,h4,h5,h6{font-size:1em}
img{max-width:100%;height:auto;vertical-align:middle}
ul,ol{padding:0 0 0 1.6em}
[dir=rtl] ul,[dir=rtl] ol{padding:0 1.6em 0 0}
li{margin:.35em 0}
figure,dd,blockquote{margin:.8em 0}
li li li ul,li li li ol{padding:0!important;list-style-position:inside}
dt{font-weight:bold}
.items{list-style:none;padding:0!important}
.items>li{margin:0;padding:.5em 0;border-bottom:1px solid #999;overflow:hidden}
.items p{margin:.2em 0}
.items a{text-decoration:none}
.items img{float:right;max-width:33%;margin:.2em 0 .2em .5em}
blockquote{padding:0 .7em;border-left:3px solid #999}
blockquote blockquote blockquote blockquote{padding:0;border:0}
pre,math,.w-box{overflow:auto;max-width:100%}
pre{padding:.5em;font-size:.85em;word-wrap:normal}
table{border-collapse:collapse;font-size:.9em}
td,th{border:1px solid #999;padding:.25em .4em;vertical-align:top}
input,select,button,textarea,legend{font:inherit;max-width:100%;box-sizing:border-box}
fieldset{min-width:0}
figcaption,.items time,.w-small{font-size:.85em;color:#595959}
.w-bar{padding:.5em 0;border-bottom:1px solid #999}
.w-bar a,.w-small a{display:inline-block;padding:.2em 0}
pre,.w-note,.w-go{background:#eef2f6}
.w-note{padding:.5em .7em;border-left:4px solid #c77700}
.w-go{display:block;margin:.6em 0;padding:.6em;text-align:center;font-weight:bold}
@media(prefers-color-scheme:dark){
body{color:#e3e3e3;background:#141414}
a{color:#8fbcff}
img{background:#fff;color:#000}
figcaption,.items time,.w-small{color:#aaa}
pre,.w-note,.w-go{background:#252a30}
}`.replaceAll('\n', '')

/** No script runs, and nothing is loaded from or sent to another host. */
export const CONTENT_SECURITY_POLICY =
  "default-src 'none';img-src 'self' data:;style-src 'unsafe-inline';form-action 'self';base-uri 'none';frame-ancestors 'none'"

export interface Shell {
  title: string
  /** A BCP 47 tag. Default `en`. */
  language?: string | undefined
  /** More CSS, of the project's own. */
  style?: string | undefined
  /** More elements for the head. */
  head?: Html | undefined
}

/** All that comes before a page's body. HTML needs no end tags for `body` and `html`. */
export function openShell({ title, language, style = '', head }: Shell): Html {
  // The empty icon saves the request that a browser would otherwise make for one.
  return html`<!doctype html><html lang="${language || 'en'}"><meta charset="utf-8">
    <meta name="viewport" content="width=device-width,initial-scale=1">
    <meta name="color-scheme" content="light dark">
    ${head}<title>${title}</title><link rel="icon" href="data:,">
    <style>${new Html(STYLE + style)}</style><body>`
}

/** A whole page for a phone, light or dark. */
export function renderShell(shell: Shell, body: Content): string {
  return html`${openShell(shell)}${body}`.toString()
}
