import { escapeText, escapeValue } from '../../model/block/allow-list.ts'
import { type Box, type Item, Line, type Selection } from '../clean/flow.ts'

const MIN_COPY_WIDTH = 10

/** Writes an entry of a title list: picture and title first, then whatever else it says, with no link twice. */
export function itemHtml(
  item: Item,
  selection: Selection,
  formHtml: (form: Box, selection: Selection) => string,
): string {
  const { box, titleLine, link, picture } = item
  const ownLink = `<a href="${escapeValue(link.url)}">`
  const { lines, forms } = partsOf(box)
  let rest = ''
  for (const line of lines) {
    if (!selection.has(line) || !saysMore(line, item)) continue
    const paragraph = `<p${line.attributes}>${tidy(line, item, ownLink)}</p>`
    // Cards hold a copy for each screen size. A short line, such as "Yes", may be meant again.
    if (line.width < MIN_COPY_WIDTH || !rest.includes(paragraph)) rest += paragraph
  }
  const title = tidy(titleLine, item, ownLink)
  if (rest === '' && picture === undefined && forms.length === 0) return `<li>${title}</li>`
  for (const form of forms) rest += formHtml(form, selection)
  const bold = /<(?:b|strong)>/.test(title) ? title : aroundLink(title, ownLink, `<b>${ownLink}`, '</a></b>')
  return `<li><p${titleLine.attributes}>${picture?.html ?? ''}${bold}</p>${rest}</li>`
}

function saysMore(line: Line, { titleLine, link, picture }: Item): boolean {
  if (line === titleLine || line.tag === 'hr' || line.text === link.text) return false
  return line.text !== '' || (line.pictures[0] !== picture && line.links.some(({ url }) => url !== link.url))
}

function tidy(line: Line, { titleLine, link, picture, time }: Item, ownLink: string): string {
  let { html } = line
  if (picture !== undefined && line.pictures.includes(picture)) {
    html = html
      .replace(picture.html, '')
      .replace(/<a href="[^"]*"><\/a>/, '')
      .replace(/^(?: |<br>)+/, '')
  }
  if (line !== titleLine && line.links.length === 1 && line.links[0]?.url === link.url)
    html = aroundLink(html, ownLink, '', '')
  return time === undefined || html.includes('<time>') ? html : markTime(html, escapeText(time))
}

/** A card's form, such as "Add to basket", is written whole after its lines. */
function partsOf(box: Box, parts: { lines: Line[]; forms: Box[] } = { lines: [], forms: [] }): typeof parts {
  for (const child of box.children) {
    if (child instanceof Line) parts.lines.push(child)
    else if (child.tag === 'form') parts.forms.push(child)
    else partsOf(child, parts)
  }
  return parts
}

/** Gives the last link that has this start tag other tags. */
function aroundLink(html: string, start: string, newStart: string, newEnd: string): string {
  const from = html.lastIndexOf(start)
  if (from < 0) return html
  const to = html.indexOf('</a>', from)
  return (
    html.slice(0, from) +
    newStart +
    html.slice(from + start.length, to) +
    newEnd +
    html.slice(to + '</a>'.length)
  )
}

function markTime(html: string, time: string): string {
  const at = html.lastIndexOf(time)
  const isInTag = html.lastIndexOf('<', at) > html.lastIndexOf('>', at)
  return at < 0 || isInTag ? html : `${html.slice(0, at)}<time>${time}</time>${html.slice(at + time.length)}`
}
