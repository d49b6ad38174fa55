/** CSS, after the markup that needs it. Rules that every page needs have none. */
export type StyleRules = ReadonlyArray<readonly [needed: RegExp | undefined, css: string]>

/** For blocks, and the bars and boxes around them. A browser that knows only CSS 2 loses the dark colours alone. */
const RULES: StyleRules = [
  [
    undefined,
    `body{margin:0 auto;padding:0 12px 12px;max-width:40em;font:17px/1.5 sans-serif;color:#1c1c1c;background:#fff;word-wrap:break-word;-webkit-text-size-adjust:100%}
    main,nav,header,footer{display:block}
    a{color:#0b57b5}
    h1,h2,h3,h4{line-height:1.25;margin:1em 0 .5em}
    h1{font-size:1.45em;margin-top:.6em}
    h2{font-size:1.2em}
    h3,h4,h5,h6{font-size:1em}
    figcaption,.items time,.w-small{font-size:.85em;color:#595959}
    .w-bar{padding:.5em 0;border-bottom:1px solid #999}
    .w-bar a,.w-small a{display:inline-block;padding:.2em 0}
    pre,.w-note,.w-go{background:#eef2f6}
    .w-go{display:block;margin:.6em 0;padding:.6em;text-align:center;font-weight:bold}`,
  ],
  [/class="w-note"/, '.w-note{padding:.5em .7em;border:solid #c77700;border-width:0 4px}'],
  // Drawings are often black on nothing, so images keep a white ground in the dark too.
  [/<img /, 'img{max-width:100%;height:auto;vertical-align:middle;background:#fff;color:#000}'],
  [
    /<[uo]l/,
    `ul,ol{padding:0 0 0 1.6em}
    [dir=rtl] ul,[dir=rtl] ol{padding:0 1.6em 0 0}
    li{margin:.35em 0}
    li li li ul,li li li ol{padding:0!important;list-style-position:inside}`,
  ],
  [/<su[pb]/, 'sup,sub{line-height:0}'],
  [/<figure/, 'figure,figcaption{display:block}figure{margin:.8em 0}'],
  [/<d[dt]/, 'dd{margin:.8em 0}dt{font-weight:bold}'],
  [
    /<blockquote/,
    `blockquote{margin:.8em 0;padding:0 .7em;border-left:3px solid #999}
    blockquote blockquote blockquote blockquote{padding:0;border:0}`,
  ],
  [
    /class="items"/,
    `.items{list-style:none;padding:0!important}
    .items>li{margin:0;padding:.5em 0;border-bottom:1px solid #999;overflow:hidden}
    .items p{margin:.2em 0}
    .items a{text-decoration:none}
    .items img{float:right;max-width:33%;margin:.2em 0 .2em .5em}`,
  ],
  [/<pre/, 'pre{overflow:auto;padding:.5em;font-size:.85em;word-wrap:normal}'],
  [/<math/, 'math{overflow:auto;max-width:100%}'],
  // A table of many columns scrolls anyway, so its cells need not be squeezed to a word a line.
  [
    /<table/,
    `.w-box{overflow:auto}
    table{border-collapse:collapse;font-size:.9em}
    td,th{border:1px solid #999;padding:.25em .4em;vertical-align:top}
    table:has(tr>:nth-child(4)){width:max-content}
    table:has(tr>:nth-child(4)) tr>*{max-width:14em}`,
  ],
  [
    /<(input|select|button|textarea|fieldset|legend)/,
    'input,select,button,textarea,legend{font:inherit;max-width:100%;box-sizing:border-box}fieldset{min-width:0}',
  ],
  [/<textarea/, 'textarea{width:100%;min-height:6em}'],
  [/type="image"/, 'input[type=image]{padding:.3em .6em;border:1px solid #999}'],
  // Old browsers do not know the attribute.
  [/ hidden=""/, '[hidden]{display:none}'],
  [
    undefined,
    `@media(prefers-color-scheme:dark){
    body{color:#e3e3e3;background:#141414}
    a{color:#8fbcff}
    figcaption,.items time,.w-small{color:#aaa}
    pre,.w-note,.w-go{background:#252a30}}`,
  ],
]

/** A style goes out with every screen, so it holds only what `markup` needs. Without that, it holds everything. */
export function styleFor(markup?: string, more: StyleRules = []): string {
  return [...RULES, ...more]
    .filter(([needed]) => needed === undefined || markup === undefined || needed.test(markup))
    .map(([, css]) => css.replace(/\n\s*/g, ''))
    .join('')
}

export const STYLE = styleFor()
