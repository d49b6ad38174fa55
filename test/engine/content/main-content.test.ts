import { describe, expect, test } from 'vitest'
import { verdictsOf } from '../../../src/engine/content/main-content.ts'
import { Verdict } from '../../../src/engine/content/verdict.ts'
import { surveyPage } from '../../../src/engine/extract/survey.ts'
import { parsePage } from '../../../src/engine/parse/parse.ts'
import { sitePage } from '../reading.ts'

const HEADLINE = '<h1>Ferry keeps winter times</h1>'
const times = (count, part) => Array.from({ length: count }, (_, index) => part(index)).join('')
const sentence = (index) =>
  `The ferry left pier ${index} at dawn, and the harbour office closed behind it for the rest of the long winter day.`
const paragraphs = (count, from = 0) => times(count, (index) => `<p>${sentence(from + index)}</p>`)

/** The main lines that the rules make of these chances, so that no test here depends on the trained weights. */
function mainOf(main, chanceOf, { url = 'https://post.example/news/ferry', head = '' } = {}) {
  const survey = surveyPage(parsePage(sitePage(main, { head }), { url }))
  const { lines } = survey.flow
  const chances = Float32Array.from(
    lines,
    ({ text }) => chanceOf(text) ?? (/ferry left/.test(text) ? 0.95 : 0.01),
  )
  const verdicts = verdictsOf(chances, survey)
  return lines.filter(({ index }) => verdicts[index] === Verdict.main).map(({ text }) => text)
}

describe('a short text above many teasers', () => {
  const teasers = `<ul>${times(60, (index) => `<li><a href="/s/${index}">Another story of the islands, number ${index}</a>`)}</ul>`
  const page = HEADLINE + paragraphs(3) + teasers
  const chanceOf = (text) => (text.startsWith('Another') ? 0.3 : undefined)

  test('is a story if the page says so', () => {
    const head = '<meta property="og:type" content="article">'
    expect(mainOf(page, chanceOf, { head })).toEqual([0, 1, 2].map(sentence))
  })

  test('otherwise introduces a listing', () => {
    expect(mainOf(page, chanceOf)).toHaveLength(63)
  })
})

describe('text that a page holds twice', () => {
  const twice = (part) => `${HEADLINE}<div class="wide">${part}</div><div class="narrow">${part}</div>`

  test('is read once when it is the whole story', () => {
    const main = mainOf(twice(paragraphs(25)), () => undefined)
    expect(main).toEqual(Array.from({ length: 25 }, (_, index) => sentence(index)))
  })

  test('is read twice when it is a few steps', () => {
    const steps = paragraphs(4)
    const main = mainOf(`${HEADLINE}<h2>By day</h2>${steps}<h2>By night</h2>${steps}`, () => undefined)
    expect(main.filter((text) => text === sentence(2))).toHaveLength(2)
  })
})

describe('a doubted last reply', () => {
  const post = (text) =>
    `<div class="post"><div>2025-01-07 09:30</div><div class="message"><div>${text}</div></div></div>`
  const page = HEADLINE + [sentence(1), sentence(2), 'Same here.'].map(post).join('')
  const chanceOf = (text) => (text === 'Same here.' ? 0.15 : undefined)

  test.each([
    ['https://post.example/forum/ferry', true],
    ['https://post.example/topics/412', true],
    ['https://post.example/topics/ferries', false],
  ])('at %s is main: %s', (url, isMain) => {
    expect(mainOf(page, chanceOf, { url }).includes('Same here.')).toBe(isMain)
  })
})

describe('what the scorer doubts inside a text', () => {
  test('a list of terms stays whole', () => {
    const terms = times(50, (index) => `<dt>Pier ${index}<dd><a href="/p/${index}">Berth ${index}</a>`)
    const main = mainOf(`${HEADLINE + paragraphs(1)}<dl>${terms}</dl>`, (text) =>
      text === 'Berth 49' ? 0.1 : /^Pier|^Berth/.test(text) ? 0.9 : undefined,
    )
    expect(main).toContain('Berth 49')
  })

  test('a figure keeps its title', () => {
    const figure = '<div class="figure"><p class="title">Figure 1. The route</p></div>'
    expect(mainOf(HEADLINE + paragraphs(2) + figure + paragraphs(2, 2), () => undefined)).toContain(
      'Figure 1. The route',
    )
  })

  test('a list of chapters keeps its introduction', () => {
    const contents = `<div>${times(20, (index) => `<div><a href="/c/${index}">Chapter ${index}</a></div>`)}</div>`
    const main = mainOf(`${HEADLINE + contents}<p>These chapters cover the routes.</p>`, (text) =>
      text.startsWith('Chapter') ? 0.9 : undefined,
    )
    expect(main).toContain('These chapters cover the routes.')
  })
})
