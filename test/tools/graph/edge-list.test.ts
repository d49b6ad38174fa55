import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readEdgeList } from '../../../src/tools/graph/edge-list.ts'
import { forEachLink } from '../../../src/tools/graph/graph.ts'
import { hostOfName } from '../../../src/tools/graph/web.ts'
import { tempFolder } from '../../support/folder.ts'

async function linksIn(content, name = 'links.txt') {
  const { names, graph } = await readEdgeList(join(tempFolder({ [name]: content }), name))
  const links = []
  forEachLink(graph, (from, to) => links.push(`${names[from]}>${names[to]}`))
  return links
}

test.each([
  ['tabs', '1\t2\n2\t3\n'],
  ['runs of spaces, and no last line end', '  1   2 \n2 3'],
  ['commas and spaces', '1, 2\n2, 3\n'],
  ['semicolons, and weights with decimal commas', '1;2;0,5\n2;3;1,5\n'],
  ['mixed separators', '1 2\n2,3\n'],
  ['comments', '# Directed graph\n% FromNodeId ToNodeId\n\n1 2 # first\n2 3\n'],
  ['a header', 'Source,Target\n1,2\n2,3\n'],
  ['a header in another language', '来源\t目标\n1\t2\n2\t3\n'],
  ['columns in another order', 'Type,Destination,Source,Anchor\nlink,2,1,"two\nlines"\nlink,3,2,\n'],
  [
    "a spreadsheet's title and empty rows",
    'sep=;\r\nOur links;;\r\n;;\r\nfrom;to;\r\n1;2;\r\n;;\r\n2;3;\r\n',
  ],
  ['a row of totals', 'from,to,clicks\n1,2,5\n2,3,7\nTotal,,12\n,,\n'],
  ['a row of dashes', 'from\tto\n--\t--\n1\t2\n2\t3\n'],
  ['other spellings of numbers', '1e+00,２\n2,3\n'],
  ['quotes and spaces', '"1"  "2"\n "2" 3\n'],
  ['a code fence', '```tsv\n1\t2\n2\t3\n```\n'],
  ['quotes', '"1","2"\n"2","3"\n'],
  ['old Mac line ends', '1 2\r2 3\r'],
  ['numbers from a data frame', ',from,to\n0,1,2.0\n1,2,3.0\n'],
  ["NetworkX's attributes", "1 2 {'weight': 3}\n2 3 {}\n"],
  ['JSON Lines', '{"from":"1","to":"2"}\n{"from":2,"to":3}\n'],
  ['repeats and self-links', '1 2\n1 2\n2 2\n2 3\n'],
  ['a byte order mark', '\ufeff1,2\n2,3\n'],
  ['UTF-16', Buffer.from('\ufefffrom\tto\r\n1\t2\r\n2\t3\r\n', 'utf16le')],
])('a list with %s gives the same links', async (_, content) => {
  expect(await linksIn(content)).toEqual(['1>2', '2>3'])
})

test('a gzipped list is read, and one in GBK is refused', async () => {
  expect(await linksIn(gzipSync('1 2\n'), 'links.txt.gz')).toEqual(['1>2'])
  await expect(linksIn(Buffer.from('cad7d2b32cd0c2cec50a', 'hex'))).rejects.toThrow('save the file as UTF-8')
})

test('addresses keep their commas, and spellings of one address are one page', async () => {
  const content = 'http://a.org/x,y http://B.org\nhttp://b.org:80/#top http://a.org/x,y\n'
  expect(await linksIn(content)).toEqual(['http://a.org/x,y>http://b.org/', 'http://b.org/>http://a.org/x,y'])
})

test('a no-break space in a name is a space', async () => {
  expect(await linksIn('a,b\u00a0c\nb c,a\n')).toEqual(['a>b c', 'b c>a'])
})

test('a page called Total, and quotes that belong to a name, are kept', async () => {
  expect(await linksIn('1,Total\nTotal,2\n')).toEqual(['1>Total', 'Total>2'])
  expect(await linksIn('"a,b",c\n"Heroes" (film),c\n')).toEqual(['a,b>c', '"Heroes" (film)>c'])
})

test('a first line of ordinary names is a link, not a header', async () => {
  expect(await linksIn('start end\nend home\n')).toEqual(['start>end', 'end>home'])
  expect(await linksIn('1 500\t2 600\n')).toEqual(['1 500>2 600'])
  expect(await linksIn('home 1\n1 2\n')).toEqual(['home>1', '1>2'])
})

test.each([
  ['1 2\n\n3\n', 'links.txt:3: "3": a link needs two pages'],
  ['1,2\n,3\n', 'links.txt:2: ",3": a link needs two pages'],
  ['a b\nb c d\n', 'links.txt:2: "b c d": it has more than two names'],
  ['from,to\na,b\nhttp://a.org/x,y,b\n', 'links.txt:3: "http://a.org/x,y,b": it has 3 columns, the header 2'],
  ['1,2\n"2,3\n3,4\n', 'links.txt:2: a quote is never closed'],
  [`1 2\n${'x'.repeat(70_000)}`, 'links.txt:2: the line is longer than'],
  [Buffer.from([0x50, 0x4b, 3, 4, 0, 0, 0xa3]), 'links.txt: this is not text'],
])('a wrong line is named, with its cause (%#)', async (content, message) => {
  await expect(linksIn(content)).rejects.toThrow(message)
})

test.each([
  ['Our links\nhome,news\nnews,home\n', 'Line 1, "Our links", was taken as a heading.'],
  ['1,2\n2,3\nTotal,5\n', 'Line 3, "Total,5", was taken as a row of totals.'],
  ['linker,linked\nhome,news\n', 'The first line, "linker" to "linked", was taken as a link.'],
  ['1\t2\n2\t3\n#N/A\t1\n', 'The other 1, such as "#N/A", were taken as pages too.'],
])('a guess is told to the user (%#)', async (content, note) => {
  const { notes } = await readEdgeList(join(tempFolder({ 'links.txt': content }), 'links.txt'))
  expect(notes).toEqual([expect.stringContaining(note)])
})

test('a file of many chunks loses no line and no character at their edges', async () => {
  const lines = Array.from({ length: 120_000 }, (_, page) => `页面${page}\t页面${page + 1}`)
  expect(await linksIn(lines.join('\r\n'))).toEqual(lines.map((line) => line.replace('\t', '>')))
})

test('any text gives links or an error that names the file', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab1 \t,;|"#{\n\r', 'from', 'to', 'http://') })
  const property = fc.asyncProperty(text, async (content) => {
    await linksIn(content).catch((error) =>
      expect(error).toMatchObject({ code: 'bad-file', message: expect.stringMatching(/links\.txt:\d/) }),
    )
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})

test('a host is taken from an address with or without its scheme, and from nothing else', () => {
  const names = ['http://A.test:81/x', 'blog.example.com/x', 'index.html', '1.5', '17']
  expect(names.map(hostOfName)).toEqual(['a.test', 'blog.example.com', undefined, undefined, undefined])
})

test('1.000, which may be a thousand, is not page 1, and gets a note', async () => {
  const { names, notes } = await readEdgeList(
    join(tempFolder({ 'a.tsv': '1\t2\n2\t3\n1.000\t3\n' }), 'a.tsv'),
  )
  expect(names).toEqual(['1', '2', '3', '1.000'])
  expect(notes).toEqual([expect.stringContaining('such as "1.000"')])
})
