import { escapeText, escapeValue } from '../blocks/allow-list.ts'
import { type Box, type Item, Line } from './flow.ts'

/** Writes an entry of a title list: picture and title first, then whatever else it says, with no link twice. */
export function itemHtml(
  { box, titleLine, link, picture, time }: Item,
  isWanted: (line: Line) => boolean,
  formHtml: (form: Box) => string,
): string {
  const ownLink = `<a href="${escapeValue(link.url)}">`
  const tidy = (line: Line): string => {
    let { html } = line
    if (picture !== undefined && line.pictures.includes(picture)) {
      html = html
        .replace(picture.html, '')
        .replace(/<a href="[^"]*"><\/a>/, '')
        .replace(/^(?: |<br>)+/, '')
    }
    if (line !== titleLine && line.links.length === 1 && line.links[0]?.url === link.url)
      html = aroundLink(html, ownLink, (_, text) => text)
    return time === undefined || html.includes('<time>') ? html : markTime(html, escapeText(time))
  }
  const { lines, forms } = partsOf(box)
  const others = lines.filter(
    (line) => line !== titleLine && line.tag !== 'hr' && line.text !== link.text && isWanted(line),
  )
  const rest = others
    .map((line) => ({ line, html: tidy(line) }))
    .filter(
      ({ line }) =>
        line.text !== '' || line.links.some(({ url }) => url !== link.url && line.pictures[0] !== picture),
    )
  const title = tidy(titleLine)
  if (rest.length === 0 && picture === undefined && forms.length === 0) return `<li>${title}</li>`
  const bold = /<(?:b|strong)>/.test(title)
    ? title
    : aroundLink(title, ownLink, (start, text) => `<b>${start}${text}</a></b>`)
  const paragraphs = rest.map(({ line, html }) => `<p${line.attributes}>${html}</p>`)
  return `<li><p${titleLine.attributes}>${picture?.html ?? ''}${bold}</p>${paragraphs.join('')}${forms.map(formHtml).join('')}</li>`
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

/** Rewrites the last link that has this start tag. */
function aroundLink(html: string, start: string, rewrite: (start: string, text: string) => string): string {
  const from = html.lastIndexOf(start)
  const to = html.indexOf('</a>', from)
  return from < 0
    ? html
    : html.slice(0, from) +
        rewrite(start, html.slice(from + start.length, to)) +
        html.slice(to + '</a>'.length)
}

function markTime(html: string, time: string): string {
  const at = html.lastIndexOf(time)
  const isInTag = html.lastIndexOf('<', at) > html.lastIndexOf('>', at)
  return at < 0 || isInTag ? html : `${html.slice(0, at)}<time>${time}</time>${html.slice(at + time.length)}`
}
