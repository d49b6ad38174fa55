import fc from 'fast-check'
import { beforeAll, describe, expect, test } from 'vitest'
import { layOut } from '../../../src/ingest/formats/pdf/document.ts'
import { loadPdfJs, type OpenPdf } from '../../../src/ingest/formats/pdf/pdfjs.ts'
import { readPdf } from '../../../src/ingest/formats/pdf/read.ts'
import { lines, lockedPdf, makePdf, PICTURE, pageRef, text } from '../../support/pdf.ts'

const url = 'https://example.com/a.pdf'
let open: OpenPdf
beforeAll(async () => {
  open = await loadPdfJs()
})

const read = (bytes: Buffer, deadline = Infinity) => readPdf(open, { bytes, url, deadline, maxBytes: 0 })
async function htmlOf(...pages: string[]) {
  const { document } = await read(makePdf(pages))
  return document!.regions.map(({ html }) => html.replace(/<a id="[^"]*"><\/a>/g, '')).join('')
}

const LEFT = [
  'The ferry left at dawn and the river was high,',
  'so the pilot kept to the bank for an hour and',
  'then crossed where the water ran slowest, as',
  'his father had done on such mornings, with a',
]
const RIGHT = [
  'pole in one hand and a lamp in the other one,',
  'until the landing came out of the mist and a',
  'boy ran down to take the rope that he threw.',
]
const STORY = `<p>${[...LEFT, ...RIGHT].join(' ')}</p>`
const WIDE = 'This closing remark runs across the whole page, under both of the columns that stand above it.'

describe('reading order', () => {
  test.each([
    ['column by column', lines(50, 200, LEFT) + lines(300, 200, RIGHT)],
    ['from the last column', lines(300, 205, RIGHT) + lines(50, 200, LEFT)],
    [
      'row by row',
      LEFT.map((line, at) => text(50, 200 + 12 * at, line) + text(300, 200 + 12 * at, RIGHT[at] ?? '')).join(
        '',
      ),
    ],
  ])('columns drawn %s read in order, between what spans them', async (_, columns) => {
    const page = text(50, 170, WIDE) + columns + text(50, 270, 'Notes') + text(50, 295, WIDE)
    expect(await htmlOf(page)).toBe(`<p>${WIDE}</p>${STORY}<p>Notes</p><p>${WIDE}</p>`)
  })

  test('a table reads by rows, under its header', async () => {
    const rows = [
      ['Port', 'Tide', 'Height'],
      ['North Quay', '06:10', '4.1'],
      ['Old Harbour', '06:45', '3.8'],
    ]
    const page = rows.flatMap((row, y) =>
      row.map((cell, x) => text(50 + 120 * x, 200 + 14 * y, cell, 10, y ? 'Plain' : 'Bold')),
    )
    expect(await htmlOf(page.join(''))).toBe(
      '<table><tbody><tr><th>Port</th><th>Tide</th><th>Height</th></tr><tr><td>North Quay</td><td>06:10</td><td>4.1</td></tr>' +
        '<tr><td>Old Harbour</td><td>06:45</td><td>3.8</td></tr></tbody></table>',
    )
  })

  test('a page that is turned reads as one that is not', async () => {
    expect(await htmlOf(`0 1 -1 0 800 0 cm\n${lines(50, 300, [...LEFT, ...RIGHT])}`)).toBe(STORY)
  })

  test('running heads and page numbers go, and a paragraph runs on past them', async () => {
    const framed = (body: string, page: number) =>
      text(50, 40, 'River Tales') + body + text(300, 770, `Page ${page} of 2`)
    expect(await htmlOf(framed(lines(50, 100, LEFT), 1), framed(lines(50, 100, RIGHT), 2))).toBe(STORY)
  })

  test('text that only looks alike from page to page stays', async () => {
    const pages = [1, 2, 3].map(
      (page) => text(50, 50, `Chapter ${page}`, 18) + text(50, 90, `This is entry ${page}.`),
    )
    expect(await htmlOf(...pages)).toBe(
      [1, 2, 3].map((page) => `<h2>Chapter ${page}</h2><p>This is entry ${page}.</p>`).join(''),
    )
  })
})

describe('words', () => {
  test('a broken word is joined, and a compound keeps its hyphen', async () => {
    const page = lines(50, 200, [
      'A well-known pilot crossed at the wide estu-',
      'ary with his boat, which was just as well-',
      'known on the whole coast as far as Anglo-',
      'Saxon lands.',
    ])
    expect(await htmlOf(page)).toBe(
      '<p>A well-known pilot crossed at the wide estuary with his boat, which was just as well-known on the whole coast as far as Anglo-Saxon lands.</p>',
    )
  })

  test('Chinese lines join without a space, across the page or down it', async () => {
    const chinese = ['渡船在黎明时分离开了码头河水', '涨得很高船夫沿着岸边走了一个', '小时。']
    const vertical = chinese.map((line, at) => text(500 - 14 * at, 200, line, 10, 'Vertical')).join('')
    expect(await htmlOf(lines(50, 200, chinese, 'Chinese'))).toBe(`<p>${chinese.join('')}</p>`)
    expect(await htmlOf(vertical)).toBe(`<p>${chinese.join('')}</p>`)
  })

  test('Arabic reads from the right, with Latin words in their own order', () => {
    const words = ['مرحبا', 'New', 'York', 'بالعالم']
    const spans = [0, 2, 1, 3].map((word, index) => ({
      ...{ text: words[word]!, left: 40 * index, right: 40 * index + 36, y: 400 },
      ...{ size: 10, font: 'a', isMono: false, index },
    }))
    const { regions } = layOut({
      url,
      pages: [[{ spans, top: 0, bottom: 800, isRtl: true }]],
      bookmarks: [],
      info: {},
    })
    expect(regions[0]?.html).toContain(words.join(' '))
  })

  test('lists, code and text printed twice', async () => {
    const page =
      lines(50, 200, ['\x95 Bring a lamp and a long coil of rope', '\x95 Wait for the tide']) +
      text(50.3, 200, '\x95 Bring a lamp and a long coil of rope') +
      text(50, 240, 'if (a < b)', 10, 'Code') +
      text(62, 252, 'go()', 10, 'Code')
    expect(await htmlOf(page)).toBe(
      '<ul><li>Bring a lamp and a long coil of rope</li><li>Wait for the tide</li></ul><pre>if (a &lt; b)\n  go()</pre>',
    )
  })
})

test('title, headings, links and bookmarks', async () => {
  const link = (rect: string, action: string) => `<</Subtype/Link/Rect[${rect}]${action}>>`
  const bytes = makePdf(
    [
      text(50, 150, 'River Tales', 24) + text(50, 200, 'See the timetable or the map or this script', 10),
      text(50, 200, 'Crossing', 10, 'Bold') +
        lines(50, 230, LEFT) +
        text(50, 300, '2.1 Landing', 10, 'Bold') +
        lines(50, 330, RIGHT),
    ],
    {
      catalog: '/Outlines 100 0 R',
      trailer: '/Info<</Title(Microsoft Word - draft.doc)/Author(A. Pilot)>>',
      objects: [
        '<</First 101 0 R>>',
        `<</Title(Crossing)/Dest[${pageRef(1)}/Fit]/First 102 0 R>>`,
        `<</Title(A <b>map)/Dest[${pageRef(0)}/Fit]>>`,
      ],
      pageEntries: [
        `/Annots[${link('86 597 129 610', '/A<</S/URI/URI(times.html?a=1&b=2)>>')}${link('158 597 181 610', `/Dest[${pageRef(1)}/Fit]`)}
        ${link('210 597 240 610', '/A<</S/URI/URI(javascript:alert(1))>>')}]`,
      ],
    },
  )
  const { document } = await read(bytes)
  expect(document).toMatchObject({ title: 'River Tales', author: 'A. Pilot' })
  const [main, outline] = document!.regions
  expect(main?.html).toContain(
    `<p><a id="page=1"></a>See the <a href="https://example.com/times.html?a=1&amp;b=2">timetable</a> or the <a href="${url}#page=2">map</a> or this script</p>` +
      '<h2><a id="page=2"></a><a id="section-1"></a>Crossing</h2>',
  )
  expect(main?.html).toContain('>2.1 Landing</h')
  expect(outline?.html).toBe(
    `<ul><li><a href="${url}#section-1">Crossing</a><ul><li><a href="${url}#page=1">A &lt;b&gt;map</a></li></ul></li></ul>`,
  )
})

test.each([
  ['scan', makePdf([PICTURE])],
  ['no-text', makePdf(['0 0 m 9 9 l S'])],
  ['locked', lockedPdf()],
  ['damaged', makePdf([lines(50, 200, LEFT)]).subarray(0, 200)],
  ['damaged', Buffer.from('%PDF-1.7\n')],
])('a PDF that cannot be read says why: %s', async (problem, bytes) => {
  const outcome = await read(bytes)
  expect([outcome.problem, outcome.document]).toEqual([problem, undefined])
})

test('what is missing from the text is told', async () => {
  const page = lines(50, 200, LEFT)
  const some = { document: expect.anything() }
  expect(await read(makePdf([page, PICTURE, PICTURE]))).toMatchObject({ problem: 'partly-scan', ...some })
  const torn = makePdf([page, page, page])
    .toString('latin1')
    .replace(/(1002 0 obj\n)<</, '$1((')
  expect(await read(Buffer.from(torn, 'latin1'))).toMatchObject({ problem: 'partial', ...some })
  expect(await read(makePdf([page]), 0)).toEqual({ problem: 'too-costly', isOutOfTime: true })
})

test('wherever words lie in the body of a page, each is read once', () => {
  const place = fc.record({
    x: fc.nat(12),
    y: fc.nat(30),
    size: fc.constantFrom(7, 10, 10, 16),
    width: fc.nat(200),
  })
  const property = fc.property(fc.array(place, { minLength: 1, maxLength: 120, size: 'max' }), (places) => {
    const spans = places.map(({ x, y, size, width }, index) => ({
      ...{ text: `w${index}w`, left: 40 * x, right: 40 * x + width + 1, y: 200 + 12 * y },
      ...{ size, font: 'a', isMono: false, index },
    }))
    const { regions } = layOut({
      url,
      pages: [[{ spans, top: 0, bottom: 800, isRtl: false }]],
      bookmarks: [],
      info: { Title: 'Given' },
    })
    expect(regions.flatMap(({ html }) => html.match(/w\d+w/g)).sort()).toEqual(
      spans.map((span) => span.text).sort(),
    )
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})
