import { fileURLToPath } from 'node:url'
import type { PDFDocumentProxy } from 'pdfjs-dist'

/** pdf.js wants this browser class as it loads, and for the shapes of bitmap fonts. Text needs no shapes. */
class UnusedMatrix {
  scaleSelf = () => this
  translateSelf = () => this
}

const build = (name: string): string => `pdfjs-dist/legacy/build/${name}`

const folder = (name: string): string =>
  `${fileURLToPath(new URL(name, import.meta.resolve('pdfjs-dist/package.json')))}/`

export type OpenPdf = (bytes: Uint8Array) => Promise<PDFDocumentProxy>

/** Loads pdf.js, which changes globals. It is given bytes and no address, and the part of it that runs scripts is never loaded. */
export async function loadPdfJs(): Promise<OpenPdf> {
  Object.assign(globalThis, { DOMMatrix: UnusedMatrix })
  const { push } = Array.prototype
  await import(build('pdf.worker.min.mjs'))
  const { getDocument }: typeof import('pdfjs-dist') = await import(build('pdf.min.mjs'))
  // Its polyfill mends a case that never arises here, and is several times as slow.
  Array.prototype.push = push
  // Without this it inflates for itself, which is quicker than a trip to the thread pool for each small stream.
  Reflect.deleteProperty(globalThis, 'DecompressionStream')
  return (bytes) =>
    getDocument({
      data: new Uint8Array(bytes),
      // Chinese, Japanese and Korean fonts name these tables in place of holding them.
      cMapUrl: folder('cmaps'),
      standardFontDataUrl: folder('standard_fonts'),
      isEvalSupported: false,
      verbosity: 0,
    }).promise
}
