import { expect, test } from 'vitest'
import { repairPage } from '../../../src/engine/parse/repair.ts'
import { textOf } from '../../../src/engine/parse/tree.ts'

const waiting = (id, fallback) => `<!--$?--><template id="B:${id}"></template>${fallback}<!--/$-->`
const part = (id, html) => `<div hidden id="S:${id}">${html}</div>`

test.each([
  ['a part takes the place of its fallback', `<div>a${waiting(0, 'Wait')}c</div>d${part(0, 'b')}`, 'abcd'],
  [
    'parts nest, and come in any order',
    `<div>a${waiting(0, '<!--$-->x<!--/$-->y')}e</div>${part(2, 'c')}${part(0, 'b<template id="P:2"></template>d')}`,
    'abcde',
  ],
  [
    'rows come in a table',
    '<table><tbody><template id="P:1"></template><tr><td>b</table><table hidden><tbody id="S:1"><tr><td>a</table>',
    'ab',
  ],
  ['a fallback stays if nothing came', `<div>a${waiting(0, '<p>b</p>')}c</div>`, 'abc'],
  [
    'Solid',
    '<div>a<template id="pl-0-1"></template>Wait<!--pl-0-1-->c</div><template id="0-1">b</template>',
    'abc',
  ],
  ['a part that waits for itself', `<p>a</p>${part(0, `b${waiting(0, '')}`)}`, 'ab'],
])('%s', (_, html, text) => {
  expect(textOf(repairPage(html))).toBe(text)
})
