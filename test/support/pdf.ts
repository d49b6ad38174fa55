import { deflateSync } from 'node:zlib'

export interface PdfOptions {
  /** Entries of the catalogue, of the trailer, and of each page by its index. */
  catalog?: string
  trailer?: string
  pageEntries?: string[]
  /** More objects, numbered from 100. */
  objects?: string[]
}

const chineseFont = (encoding: string) =>
  `<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/${encoding}/DescendantFonts[<</Type/Font/Subtype/CIDFontType0
  /BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>
  /FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>>>]>>`
const latinFont = (name: string) => `<</Type/Font/Subtype/Type1/BaseFont/${name}/Encoding/WinAnsiEncoding>>`

const RESOURCES = `<</Font<</Plain ${latinFont('Helvetica')}/Bold ${latinFont('Helvetica-Bold')}/Code ${latinFont('Courier')}
  /Chinese ${chineseFont('UniGB-UCS2-H')}/Vertical ${chineseFont('UniGB-UCS2-V')}>>/XObject<</Picture 3 0 R>>>>`

/** Draws a line of text. `y` is counted from the top of a page that is 600 by 800. */
export function text(x: number, y: number, words: string, size = 10, font = 'Plain'): string {
  const bytes = /Chinese|Vertical/.test(font)
    ? Buffer.from(words, 'utf16le').swap16()
    : Buffer.from(words, 'latin1')
  return `BT /${font} ${size} Tf ${x} ${800 - y} Td <${bytes.toString('hex')}> Tj ET\n`
}

export const lines = (x: number, y: number, all: string[], font = 'Plain'): string =>
  all.map((words, index) => text(x, y + 12 * index, words, 10, font)).join('')

export const PICTURE = 'q 600 0 0 800 0 0 cm /Picture Do Q\n'

/** A reference to the page with this index. */
export const pageRef = (index: number): string => `${1000 + 2 * index} 0 R`

/** A PDF with these content streams, one a page. A Buffer is taken as deflated already. */
export function makePdf(pages: Array<string | Buffer>, options: PdfOptions = {}): Buffer {
  const { catalog = '', trailer = '', pageEntries = [], objects = [] } = options
  const stream = (entries: string, body: Buffer) =>
    `<<${entries}/Length ${body.length}>>\nstream\n${body.toString('latin1')}\nendstream`
  const all = new Map([
    [1, `<</Type/Catalog/Pages 2 0 R${catalog}>>`],
    [2, `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => pageRef(index)).join(' ')}]>>`],
    [4, RESOURCES],
    ...objects.map((object, index) => [100 + index, object] as const),
  ])
  if (pages.includes(PICTURE)) {
    all.set(
      3,
      stream('/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8', Buffer.of(9)),
    )
  }
  pages.forEach((content, index) => {
    const entries = `/MediaBox[0 0 600 800]/Resources 4 0 R/Contents ${1001 + 2 * index} 0 R${pageEntries[index] ?? ''}`
    all.set(1000 + 2 * index, `<</Type/Page/Parent 2 0 R${entries}>>`)
    all.set(
      1001 + 2 * index,
      stream('/Filter/FlateDecode', typeof content === 'string' ? deflateSync(content) : content),
    )
  })
  let file = '%PDF-1.7\n'
  let table = 'xref\n0 1\n0000000000 65535 f \n'
  for (const [number, object] of all) {
    table += `${number} 1\n${String(file.length).padStart(10, '0')} 00000 n \n`
    file += `${number} 0 obj\n${object}\nendobj\n`
  }
  const end = `trailer\n<</Size ${1000 + 2 * pages.length}/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF\n`
  return Buffer.from(file + table + end, 'latin1')
}

/** No password opens it, the empty one included. */
export const lockedPdf = (): Buffer =>
  makePdf([text(50, 100, 'Secret')], {
    trailer: `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${'11'.repeat(32)}>/U<${'22'.repeat(32)}>>>`,
  })
