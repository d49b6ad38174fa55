import type { PDFDocumentProxy } from 'pdfjs-dist'
import { UrlResolver } from '../../../engine/parse/urls.ts'
import type { Problem } from '../../../model/snapshot/outline.ts'
import { type Bookmark, layOut, pageAnchor } from './document.ts'
import type { OpenPdf } from './pdfjs.ts'
import type { PdfJob, PdfOutcome } from './run.ts'
import { type Link, type Sheet, sheetsOf } from './spans.ts'

const MAX_PAGES = 2000
const MAX_BOOKMARKS = 2000
const MAX_BOOKMARK_LEVELS = 4
const MAX_LINKS_ON_PAGE = 1000

/** Reads a PDF's pages, links and bookmarks, and lays them out as HTML. */
export async function readPdf(open: OpenPdf, { bytes, url, deadline }: PdfJob): Promise<PdfOutcome> {
  const pdf = await open(bytes).catch(
    (error) => (error.name === 'PasswordException' ? 'locked' : 'damaged') as Problem,
  )
  if (typeof pdf === 'string') return { problem: pdf }
  const urls = new UrlResolver(url)
  const bookmarks = await bookmarksOf(pdf).catch(() => [])
  const pages: Sheet[][] = []
  let failed = 0
  while (pages.length < Math.min(pdf.numPages, MAX_PAGES) && Date.now() < deadline) {
    const sheets = await readPage(pdf, pages.length + 1, urls).catch(() => undefined)
    if (sheets === undefined) failed++
    pages.push(sheets ?? [])
  }
  const isOutOfTime = pages.length < Math.min(pdf.numPages, MAX_PAGES)
  const blank = pages.filter((sheets) => sheets.length === 0).length
  if (blank === pages.length) {
    return { problem: isOutOfTime ? 'too-costly' : failed > 0 ? 'damaged' : whyNoText(bytes), isOutOfTime }
  }
  const metadata = await pdf.getMetadata().catch(() => undefined)
  const isPartial = failed > 0 || pages.length < pdf.numPages
  const isMostlyScan = blank >= pages.length / 2 && whyNoText(bytes) === 'scan'
  return {
    document: layOut({ url, pages, bookmarks, info: { ...metadata?.info } }),
    problem: isPartial ? 'partial' : isMostlyScan ? 'partly-scan' : undefined,
    isOutOfTime,
  }
}

/** A picture's dictionary is never compressed, so it can be seen in the file's bytes. */
function whyNoText(bytes: Uint8Array): Problem {
  const source = Buffer.from(bytes).toString('latin1')
  if (!source.includes('%%EOF')) return 'damaged'
  return /\/Subtype\s*\/Image/.test(source) ? 'scan' : 'no-text'
}

async function readPage(pdf: PDFDocumentProxy, number: number, urls: UrlResolver): Promise<Sheet[]> {
  const page = await pdf.getPage(number)
  const content = await page.getTextContent()
  const annotations = await page.getAnnotations().catch(() => [])
  const links: Link[] = []
  for (const { subtype, rect, url, unsafeUrl, dest } of annotations.slice(0, MAX_LINKS_ON_PAGE)) {
    if (subtype !== 'Link') continue
    const target = dest && (await pageOf(pdf, dest))
    const href = urls.resolve(target ? `#${pageAnchor(target)}` : (url ?? unsafeUrl))
    if (href !== undefined) links.push({ box: rect, href })
  }
  page.cleanup()
  return sheetsOf(content, links, page.view)
}

/** The number of the page that a destination lies on. Many files name ones that they do not have. */
async function pageOf(
  pdf: PDFDocumentProxy,
  destination: string | unknown[] | null,
): Promise<number | undefined> {
  try {
    const [page] =
      (typeof destination === 'string' ? await pdf.getDestination(destination) : destination) ?? []
    return 1 + (typeof page === 'number' ? page : await pdf.getPageIndex(page))
  } catch {
    return undefined
  }
}

async function bookmarksOf(pdf: PDFDocumentProxy): Promise<Bookmark[]> {
  const bookmarks: Bookmark[] = []
  const add = async (items: Awaited<ReturnType<typeof pdf.getOutline>>, level: number): Promise<void> => {
    for (const item of items) {
      if (bookmarks.length >= MAX_BOOKMARKS) return
      bookmarks.push({ title: item.title, level, page: await pageOf(pdf, item.dest) })
      if (level + 1 < MAX_BOOKMARK_LEVELS) await add(item.items, level + 1)
    }
  }
  await add((await pdf.getOutline()) ?? [], 0)
  return bookmarks
}
