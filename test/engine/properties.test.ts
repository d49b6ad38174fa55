import fc from 'fast-check'
import { parse, parseFragment } from 'parse5'
import { expect, test } from 'vitest'
import { adaptPage, segmentPage } from '../../src/engine/adapt.ts'
import { cleanHtml } from '../../src/engine/clean/clean.ts'
import { repairPage } from '../../src/engine/parse/repair.ts'
import { conserves } from '../../src/engine/split/conserves.ts'
import { splitRegion } from '../../src/engine/split/split.ts'
import {
  ALLOWED_ELEMENTS,
  allowsAttribute,
  escapeText,
  escapeValue,
  VOID_ELEMENTS,
} from '../../src/model/block/allow-list.ts'
import { MAX_BLOCK_WEIGHT, weightOf } from '../../src/model/block/budget.ts'
import { contentsOf } from '../../src/model/snapshot/contents.ts'
import { buildSnapshot } from '../../src/model/snapshot/snapshot.ts'
import { largeSoup, runs, soup, URL, wordyPage } from './markup.ts'

const options = { url: URL, contentType: 'text/html' }

function blocksOf(input) {
  const { snapshot } = adaptPage(input, options)
  const { head, leaves } = contentsOf(snapshot)
  const bodies = new Map(snapshot.rows.map(({ id, body }) => [id, Buffer.from(body).toString()]))
  return { head, blocks: leaves.map(({ id }) => bodies.get(id)) }
}

/** Writes what a browser makes of a block, and throws at anything beyond the allow-list. */
function asBrowserSeesIt(node) {
  if (node.nodeName === '#text') return escapeText(node.value)
  const inner = node.childNodes.map(asBrowserSeesIt).join('')
  if (node.tagName === undefined) return inner
  if (!ALLOWED_ELEMENTS.has(node.tagName)) throw new Error(`<${node.tagName}> is not allowed`)
  const attributes = node.attrs.map(({ name, value }) => {
    if (!allowsAttribute(node.tagName, name, value)) throw new Error(`${name}="${value}" is not allowed`)
    return ` ${name}="${escapeValue(value)}"`
  })
  const start = `<${node.tagName}${attributes.join('')}>`
  return VOID_ELEMENTS.has(node.tagName) ? start : `${start}${inner}</${node.tagName}>`
}

function expectSoundBlocks(input) {
  for (const block of blocksOf(input).blocks) {
    expect(weightOf(block)).toBeLessThanOrEqual(MAX_BLOCK_WEIGHT)
    expect(asBrowserSeesIt(parseFragment(`<div>${block}</div>`))).toBe(`<div>${block}</div>`)
  }
}

test('any markup gives well-formed, allowed blocks within the budget', () => {
  fc.assert(fc.property(soup, expectSoundBlocks), runs(600))
  fc.assert(fc.property(largeSoup, expectSoundBlocks), runs(80))
})

test('any bytes give well-formed blocks', () => {
  fc.assert(fc.property(fc.uint8Array({ maxLength: 400, size: 'max' }), expectSoundBlocks), runs(150))
})

test('every word is in the title or in a block', () => {
  const property = fc.property(wordyPage, ({ html, words }) => {
    const { head, blocks } = blocksOf(html)
    const held = new Set(`${head.title} ${blocks.join(' ')}`.match(/w\d+x/g))
    expect(words.filter((word) => !held.has(word))).toEqual([])
  })
  fc.assert(property, runs(150))
})

test('splitting conserves text and links, wherever it is done', () => {
  const property = fc.property(
    fc.oneof(
      largeSoup,
      wordyPage.map(({ html }) => html),
    ),
    (html) => {
      const { head, regions } = segmentPage(html, options)
      const pieces = structuredClone(regions).map(splitRegion)
      expect(regions.filter((region, index) => !conserves(region, pieces[index]))).toEqual([])
      expect(buildSnapshot(head, pieces).id).toBe(adaptPage(html, options).snapshot.id)
    },
  )
  fc.assert(property, runs(80))
})

test('cleaning twice changes nothing', () => {
  const property = fc.property(soup, (html) => {
    const once = cleanHtml(html, options)
    expect(cleanHtml(once, options)).toBe(once)
  })
  fc.assert(property, runs(2000))
})

test('a page gives the same snapshot whatever was adapted before it', () => {
  const property = fc.property(soup, soup, (html, other) => {
    const { id } = adaptPage(html, options).snapshot
    adaptPage(other, options)
    expect(
      adaptPage(Buffer.from(html), { ...options, contentType: 'text/html; charset=utf-8' }).snapshot.id,
    ).toBe(id)
  })
  fc.assert(property, runs(150))
})

test('our tokenizer gives the tree that parse5 alone gives', () => {
  // Ours leaves line ends as they are in scripts, styles and values, and drops the text in a frameset whole.
  const shape = (tag, attributes, children) =>
    `<${tag} ${JSON.stringify(attributes.map(({ name, value }) => [name, value.replace(/\r\n?/g, '\n')]))}>${children.join('').replace(/\r\n?/g, '\n')}</>`
  const ours = (node) =>
    typeof node === 'string' ? escapeText(node) : shape(node.tag, node.attributes, node.children.map(ours))
  const theirs = (node) => {
    if (node.nodeName === '#text') return escapeText(node.value)
    return node.childNodes
      ? shape(node.nodeName, node.attrs ?? [], (node.content ?? node).childNodes.map(theirs))
      : ''
  }
  const property = fc.property(
    soup.filter((html) => !html.includes('<frameset')),
    (html) => {
      expect(ours(repairPage(html))).toBe(theirs(parse(html, { scriptingEnabled: false })))
    },
  )
  fc.assert(property, runs(2000))
})
