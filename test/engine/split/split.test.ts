import { expect, test } from 'vitest'
import { conserves } from '../../../src/engine/split/conserves.ts'
import { splitRegion } from '../../../src/engine/split/split.ts'
import { MAX_BLOCK_WEIGHT, weightOf } from '../../../src/model/block/budget.ts'
import { PARAGRAPHS } from '../markup.ts'

const times = (count, part) => Array.from({ length: count }, (_, index) => part(index)).join('')
const regionOf = (html) => ({ role: 'main', label: 'Story', html })

function split(html) {
  const piece = splitRegion(regionOf(html))
  const bodies = piece.children.map(({ body }) => body)
  expect(Math.max(...bodies.map(weightOf))).toBeLessThanOrEqual(MAX_BLOCK_WEIGHT)
  expect(conserves(regionOf(html), piece)).toBe(true)
  return { piece, bodies }
}

test('a story is cut before its headings, which name the blocks', () => {
  const { piece, bodies } = split(
    times(6, (index) => `<h2>Part ${index}</h2>${`<p>${PARAGRAPHS[0]}</p>`.repeat(22)}`),
  )
  expect(piece.children.map(({ label }) => label)).toEqual(['Story', 'Part 2', 'Part 4'])
  for (const body of bodies) expect(body).toMatch(/^<h2>/)
})

test('a long paragraph is cut after a sentence', () => {
  for (const body of split(`<p><i>${PARAGRAPHS.join(' ').repeat(40)}</i></p>`).bodies)
    expect(body).toMatch(/^<p><i>[A-Z].*\. ?<\/i><\/p>$/)
})

test('text with no space is cut between whole characters and entities', () => {
  for (const body of split(`<p>${'😀&amp;渡'.repeat(4000)}</p>`).bodies)
    expect(body).toMatch(/^<p>(?:😀|&amp;|渡)+<\/p>$/u)
})

test.each([
  '<thead><tr><th>Pier</th><th>Time</th></tr></thead><tbody>',
  '<tbody><tr><th>Pier</th><th>Time</th></tr>',
])('a table that starts with %s repeats its header', (start) => {
  const { bodies } = split(
    `<table>${start}${times(900, (index) => `<tr><td>${index}</td><td>07:10</td></tr>`)}</tbody></table>`,
  )
  for (const body of bodies)
    expect(body).toMatch(/^<table><t(?:head|body)><tr><th>Pier.*<\/tr><\/tbody><\/table>$/)
})

test('a numbered list keeps its count', () => {
  for (const body of split(`<ol start="5">${times(900, (index) => `<li>Step ${index + 5}</li>`)}</ol>`)
    .bodies) {
    expect(body).toMatch(/^<ol start="(\d+)"><li>Step \1</)
  }
})

test('links weigh what they will once rewritten', () => {
  const html = times(
    100,
    (index) => `<p><a href="http://a.example/%E6%B8%A1%E8%BD%AE/${index}">${index}</a></p>`,
  )
  expect(html.length).toBeLessThan(MAX_BLOCK_WEIGHT)
  expect(split(html).bodies).toHaveLength(2)
})

test('a form stays whole past the budget, and the text around it is split as usual', () => {
  const form = `<form action="http://a.example/" method="get">${times(400, (index) => `<p><input type="text" name="f${index}"></p>`)}</form>`
  const text = times(600, (index) => `<p>Line ${index}</p>`)
  const region = regionOf(`${text}<ul><li>${form}</li></ul>${text}`)
  const piece = splitRegion(region)
  const heavy = piece.children.map(({ body }) => body).filter((body) => weightOf(body) > MAX_BLOCK_WEIGHT)
  expect(heavy).toEqual([`<ul><li>${form}</li></ul>`])
  expect(conserves(region, piece)).toBe(true)
  const changed = piece.children.map((child) => ({ ...child, body: child.body.replace('"f7"', '"g7"') }))
  expect(conserves(region, { ...piece, children: changed })).toBe(false)
})

test('a form that no block can hold says so, and sends nothing', () => {
  const form = `<form action="http://a.example/" method="post"><p>Text <textarea name="t">${'x'.repeat(1_500_000)}</textarea><button>Save</button></p></form>`
  expect(splitRegion(regionOf(form)).body).toMatch(
    /^<span [^>]*>This form is too large[^<]*<\/span><p>Text <\/p>$/,
  )
})

test('a piece that loses, adds or changes anything does not conserve its region', () => {
  const html = times(300, (index) => `<p>Line ${index} <a href="http://a.example/${index}">more</a></p>`)
  const { piece } = split(html)
  const altered = (change) => ({
    ...piece,
    children: piece.children.map((child) => ({ ...child, body: change(child.body) })),
  })
  const forgeries = [
    { ...piece, role: 'aside' },
    { ...piece, children: piece.children.slice(0, -1) },
    { ...piece, children: piece.children.toReversed() },
    { ...piece, children: piece.children.map((child) => ({ ...child, role: 'aside' })) },
    altered((body) => body.replace('Line 7 ', 'Line 8 ')),
    altered((body) => body.replace('a.example/7"', 'b.example/7"')),
    { role: 'main', label: 'Story', body: html },
  ]
  expect(forgeries.map((forgery) => conserves(regionOf(html), forgery))).toEqual(forgeries.map(() => false))
})
