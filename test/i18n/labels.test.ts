import { expect, test } from 'vitest'
import { adaptPage } from '../../src/engine/adapt.ts'
import { splitRegion } from '../../src/engine/split/split.ts'
import { englishLabelOf, labelOf } from '../../src/i18n/labels.ts'
import { wordsFor } from '../../src/i18n/portal-words.ts'
import { parsePageUrl } from '../../src/model/page-url.ts'
import { contentsOf } from '../../src/model/snapshot/contents.ts'
import { decodeOutline } from '../../src/model/snapshot/outline.ts'
import { STORY } from '../client/false-peers.ts'

function stored(child) {
  const children = [{ bytes: 1, digest: 'a'.repeat(32), ...child }]
  return decodeOutline(Buffer.from(JSON.stringify({ version: 1, children })), false).children[0]
}

test('a snapshot holds the kind of a label, and no word for it', () => {
  const { snapshot } = adaptPage(STORY, { url: parsePageUrl('https://example.com/') })
  expect(Buffer.from(snapshot.rows[0].body).toString()).not.toContain('Menu')
  const menu = contentsOf(snapshot).leaves.find(({ role }) => role === 'navigation')
  expect([englishLabelOf(menu), labelOf(wordsFor('es'), menu)]).toEqual(['Menu', 'Menú'])
})

test.each([
  ['navigation', 'Menu', '导航'],
  ['list', 'More links (2/3)', '更多链接 (2/3)'],
  ['comments', 'Comments (41) (1/2)', '评论 (41) (1/2)'],
  ['form', 'Log in', '登录'],
  ['main', 'Menu', 'Menu'],
  ['aside', 'Most read (2)', 'Most read (2)'],
])("the first release's %s %s reads as %s", (role, label, chinese) => {
  const child = stored({ role, label })
  expect([englishLabelOf(child), labelOf(wordsFor('zh'), child)]).toEqual([label, chinese])
})

test('a kind of a later release, and malformed numbers, leave the name of the role', () => {
  const child = stored({ role: 'form', label: '', kind: 'poll', count: '<b>', part: ['x'] })
  expect(englishLabelOf(child)).toBe('Forms')
})

test('each block of a manual is named after the section or definition that it starts or goes on with', () => {
  const text = (count) => `<p>${'Words of the manual. '.repeat(40)}</p>`.repeat(count)
  const term = `<dl><dt><a id="join"></a>os.path.<b>join</b>(path, *paths)<a href="https://a.test/#join">¶</a></dt><dd>x</dd></dl>`
  const html = `${text(12)}<h3>Pipes</h3><p>Short.</p><h2>Files &amp; folders</h2>${text(30)}${term}${text(20)}`
  const labels = splitRegion({ role: 'main', label: 'Manual', html }).children.map(englishLabelOf)
  const names = labels.map((label) => label.replace(/ \(\d\/\d\)$/, ''))
  expect([...new Set(names)]).toEqual(['Manual', 'Pipes', 'Files & folders', 'os.path.join()'])
  expect(new Set(labels).size).toBe(labels.length)
})
