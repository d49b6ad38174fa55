// The files that make a zip an EPUB: https://www.w3.org/TR/epub-33/

import { escapeText } from '../../model/block/allow-list.ts'
import { type Content, Html, html } from '../../render/html.ts'
import { element, languageTagOf, xmlFile } from './xml.ts'

export interface Heading {
  title: string
  language: string
  direction: 'ltr' | 'rtl'
}

export interface BookFacts extends Heading {
  identifier: string
  modified: Date
}

export interface ChapterFile {
  path: string
  title: string
  level: number
  hasMath: boolean
}

export interface PictureFile {
  path: string
  mediaType: string
}

export const FOLDER = 'book'

export const CONTAINER =
  xmlFile(html`<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
  <rootfiles><rootfile full-path="${FOLDER}/package.opf" media-type="application/oebps-package+xml"/></rootfiles>
  </container>`)

/** Fonts, sizes and colours are the reader's to choose. */
export const STYLE = `img { max-width: 100%; height: auto }
pre { white-space: pre-wrap; overflow-wrap: break-word; font-size: 0.85em }
table { border-collapse: collapse }
td, th { border: 1px solid gray; padding: 0.2em 0.4em; vertical-align: top }
figure { margin: 1em 0 }
.block { display: block }
.caption { font-style: italic }
`

export function xhtmlFile({ title, language, direction }: Heading, body: Content): Buffer {
  const tag = languageTagOf(language) ?? 'und'
  return xmlFile(html`<!DOCTYPE html>
    <html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops" lang="${tag}" xml:lang="${tag}" dir="${direction}">
    <head><meta charset="utf-8"/><title>${title}</title><link rel="stylesheet" href="style.css"/></head>
    <body dir="${direction}">${body}</body></html>`)
}

export function packageFile(book: BookFacts, chapters: ChapterFile[], pictures: PictureFile[]): Buffer {
  const item = (path: string, type: string, properties?: string): Html =>
    new Html(element('item', { id: path, href: path, 'media-type': type, properties }))
  return xmlFile(html`<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id" dir="${book.direction}">
    <metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
    <dc:identifier id="id">${book.identifier}</dc:identifier>
    <dc:title>${book.title}</dc:title>
    <dc:language>${languageTagOf(book.language) ?? 'und'}</dc:language>
    <meta property="dcterms:modified">${book.modified.toISOString().slice(0, 19)}Z</meta>
    </metadata>
    <manifest>
    ${item('contents.xhtml', 'application/xhtml+xml', 'nav')}
    ${item('contents.ncx', 'application/x-dtbncx+xml')}
    ${item('style.css', 'text/css')}
    ${chapters.map(({ path, hasMath }) => item(path, 'application/xhtml+xml', hasMath ? 'mathml' : undefined))}
    ${pictures.map(({ path, mediaType }) => item(path, mediaType))}
    </manifest>
    <spine toc="contents.ncx" page-progression-direction="${book.direction}">
    ${chapters.map(({ path }) => html`<itemref idref="${path}"/>`)}
    </spine></package>`)
}

export function contentsFile(book: BookFacts, chapters: ChapterFile[]): Buffer {
  const list = nest(chapters, ({ path, title }, below) =>
    element('li', {}, element('a', { href: path }, escapeText(title)) + (below && element('ol', {}, below))),
  )
  return xhtmlFile(book, html`<nav epub:type="toc"><h1>${book.title}</h1><ol>${list}</ol></nav>`)
}

/** The table of contents again, for e-readers that know only EPUB 2. */
export function ncxFile(book: BookFacts, chapters: ChapterFile[]): Buffer {
  const points = nest(chapters, ({ path, title }, below) =>
    element(
      'navPoint',
      { id: path },
      html`<navLabel><text>${title}</text></navLabel><content src="${path}"/>` + below,
    ),
  )
  return xmlFile(html`<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1">
    <head><meta name="dtb:uid" content="${book.identifier}"/></head>
    <docTitle><text>${book.title}</text></docTitle><navMap>${points}</navMap></ncx>`)
}

function nest(chapters: ChapterFile[], write: (chapter: ChapterFile, below: string) => string): Html {
  let next = 0
  function from(level: number): string {
    let xml = ''
    while (chapters[next]?.level === level) xml += write(chapters[next++] as ChapterFile, from(level + 1))
    return xml
  }
  return new Html(from(0))
}
