const MAX_BYTES = 19_900_000

/** Repeats `part` up to a count, or to just under the limit of a page's size. */
function fill(start: string, part: (index: number) => string, count = Infinity): Buffer {
  const parts = [start]
  for (let index = 0, bytes = start.length; index < count && bytes < MAX_BYTES; index++) {
    parts.push(part(index))
    bytes += Buffer.byteLength(parts.at(-1) as string)
  }
  return Buffer.from(parts.join(''))
}

export const sentence = (index: number): string =>
  `The ferry left pier ${index} at dawn, and the harbour’s office closed behind it.`

/** Pages at the limits. `text` is served as plain text. */
export const LARGE_PAGES: Record<string, () => Buffer> = {
  prose: () => fill('', (index) => `<p>${sentence(index)} <b>${sentence(index + 1)}</b></p>`),
  paragraphs: () => fill('', (index) => `<p>${`${sentence(index)} `.repeat(5)}</p>`),
  links: () => fill('<ul>', (index) => `<li><a href="/story/${index}">${sentence(index)}</a>`),
  elements: () => fill('', (index) => `<p>line ${index}</p>`, 990_000),
  table: () => fill('<table>', (index) => `<tr><td>${index}<td>${index % 97}<td>pier`, 247_000),
  deep: () => fill('', (index) => `<div>level ${index}`, 990_000),
  text: () => fill('', (index) => `line ${index}\n`),
}
