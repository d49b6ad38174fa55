import { escapeValue } from '../model/block/allow-list.ts'
import { type Chart, colourOf, drawChart, legendOf } from './charts.ts'
import { type Cell, formatCell, quantityColumns, type Report, type ReportPart } from './report.ts'

const STYLE = `
:root{color-scheme:light dark;--ink:#1d2127;--soft:#5a6370;--paper:#fff;--card:#f4f6f8;--line:#d9dee4}
@media(prefers-color-scheme:dark){:root{--ink:#e4e7eb;--soft:#a0a9b5;--paper:#14171b;--card:#1e2329;--line:#343b44}}
body{margin:0 auto;padding:1rem;max-width:60rem;font:16px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper)}
h1{font-size:1.6rem;line-height:1.2}h2{font-size:1.2rem;margin-top:2.2rem;border-bottom:1px solid var(--line)}
h1,h2,p,dd,figcaption{overflow-wrap:anywhere}header p,dt,.legend{color:var(--soft)}
dl{display:grid;gap:.5rem;grid-template-columns:repeat(auto-fill,minmax(8.5rem,1fr))}
dl div{padding:.5rem .7rem;border-radius:.4rem;background:var(--card)}dt{font-size:.85rem}dd{margin:0;font-weight:600}
section{display:flex;flex-wrap:wrap;column-gap:3rem}section>h2,section>p,dl{width:100%;margin-bottom:0}
.table{overflow-x:auto;max-width:100%;margin:1rem 0}table{border-collapse:collapse;font-size:.9rem}
th,td{padding:.3rem .6rem;text-align:left;vertical-align:top;border-bottom:1px solid var(--line)}
.number{text-align:right;font-variant-numeric:tabular-nums}td.number{white-space:nowrap}
.long{overflow-wrap:anywhere;min-width:10em}
.charts{display:flex;flex-wrap:wrap;gap:1.5rem 2.5rem;max-width:100%;margin:1.2rem 0}.charts:empty{display:none}
figure{margin:0;width:27rem;max-width:100%}figcaption{font-weight:600;margin-bottom:.3rem}svg{width:100%;height:auto;overflow:visible}
.legend{font-size:.85rem}.legend span{display:inline-block;margin-right:.8rem}`

/** A report as one page that needs no script, no network and no other file. */
export function reportPage({ title, summary, sections }: Report): string {
  const body = sections.map(
    ({ heading, parts }) =>
      `<section><h2>${escapeValue(heading)}</h2>\n${parts.map(partHtml).join('\n')}</section>`,
  )
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeValue(title)}</title><style>${STYLE}</style></head>
<body><header><h1>${escapeValue(title)}</h1>${summary === undefined ? '' : `<p>${escapeValue(summary)}</p>`}</header>
<main>${body.join('\n')}</main></body></html>
`
}

function partHtml(part: ReportPart): string {
  if ('text' in part) return `<p>${escapeValue(part.text)}</p>`
  if ('charts' in part) return `<div class="charts">${part.charts.map(figureHtml).join('\n')}</div>`
  if ('table' in part) return tableHtml(part.table.columns, part.table.rows)
  const facts = part.facts.map(
    ([name, value]) => `<div><dt>${escapeValue(name)}</dt><dd>${escapeValue(formatCell(value))}</dd></div>`,
  )
  return `<dl>${facts.join('')}</dl>`
}

function tableHtml(columns: string[], rows: Cell[][]): string {
  if (rows.length === 0) return ''
  const isQuantity = quantityColumns(columns, rows)
  const cellHtml = (tag: 'th' | 'td', text: string, column: number): string => {
    // An address has no spaces to wrap at, and would push the next columns off a phone's screen.
    const kind = isQuantity[column] ? ' class="number"' : /\S{24}/.test(text) ? ' class="long"' : ''
    return `<${tag}${kind}>${escapeValue(text)}</${tag}>`
  }
  const rowHtml = (tag: 'th' | 'td', cells: Cell[]): string =>
    `<tr>${cells.map((cell, column) => cellHtml(tag, formatCell(cell), column)).join('')}</tr>`
  const body = rows.map((row) => rowHtml('td', row)).join('\n')
  return `<div class="table" tabindex="0"><table><thead>${rowHtml('th', columns)}</thead><tbody>${body}</tbody></table></div>`
}

function figureHtml(chart: Chart): string {
  const svg = drawChart(chart)
  if (svg === undefined) return ''
  const legend = legendOf(chart).map(
    (name, index) => `<span><b style="color:${colourOf(index)}">■</b> ${escapeValue(name)}</span>`,
  )
  return `<figure><figcaption>${escapeValue(chart.title)}</figcaption>${svg}<div class="legend">${legend.join('')}</div></figure>`
}
