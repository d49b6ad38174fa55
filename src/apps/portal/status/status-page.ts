import { type Content, html } from '../../../render/html.ts'
import { formatCell, type ReportPart } from '../../../render/report.ts'
import { renderShell } from '../../../render/shell.ts'
import type { Status } from './status.ts'
import { statusReport } from './status-report.ts'
import { drawTrend, type Trend } from './trends.ts'

const STYLE = `
table{width:100%}
td,th{border-width:0 0 1px;text-align:end;padding:.3em 0 .3em .4em}
th:first-child,td:first-child{text-align:start;padding-left:0}
tbody th{font-weight:normal}
.w-rows{font-size:.9em;overflow:auto}
body div.w-rows>table{width:100%}
.w-rows td{white-space:nowrap}
.w-rows td:first-child{white-space:normal;word-break:break-word;min-width:5.5em}
.w-trend span{float:right}
.w-trend svg{display:block;width:100%;height:44px;border-bottom:1px solid #999;stroke:#3b7dd8;stroke-width:.75}
`.replaceAll('\n', '')

const PRIVATE_NOTE = html`<p class="w-small">If this node is yours, <code>w2m-node status</code> gives a link with its usage by peer and site.</p>`

export function statusPage(status: Status, trends: Trend[]): string {
  const { title, summary, sections } = statusReport(status)
  const [served, network, limits, ...rest] = sections.map(
    ({ heading, parts }) => html`<h2>${heading}</h2>${parts.map(renderPart)}`,
  )
  return renderShell(
    { title, style: STYLE },
    html`<nav class="w-bar"><a href="/">w2m</a> · <a href="/metrics">Metrics</a> · <a href="/api/status">JSON</a></nav>
      <main>
        <h1>${title}</h1>
        <p class="${status.reachability.owns && status.store.writable ? '' : 'w-note'}">${summary}</p>
        ${[served, network, limits]}
        <h2>Trends</h2>${trends.map(drawTrend)}
        ${rest}
        ${!status.details?.usage.sites && PRIVATE_NOTE}
      </main>`,
  )
}

function renderPart(part: ReportPart): Content {
  if ('text' in part) return html`<p class="w-small">${part.text}</p>`
  if ('facts' in part) {
    const rows = part.facts.map(([name, value]) => html`<tr><th scope="row">${name}<td>${formatCell(value)}`)
    return html`<table>${rows}</table>`
  }
  if (!('table' in part)) return undefined
  const { columns, rows } = part.table
  return html`<div class="w-rows"><table>
    <thead><tr>${columns.map((column) => html`<th>${column}`)}
    <tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${formatCell(cell)}`)}`)}
  </table></div>`
}
