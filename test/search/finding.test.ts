import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { MAX_SNIPPET_CHARS } from '../../src/search/snippet.ts'
import { startTestNetwork } from '../support/network.ts'
import { markedIn, pathsFor, publishPages, search } from './support.ts'

const filler = (count) =>
  Array.from({ length: count }, (_, index) => `<p>Filler number ${index} of the manual.</p>`)
const inLanguage = (language, text) => ({ language, blocks: [`<p>${text}</p>`] })
const PAGES = {
  '/water': 'Boiling makes water safe. The children were running to the wells. Viruses die. Protection.',
  '/zh': inLanguage('zh-CN', '饮用水必须煮沸，才能预防霍乱。Python函数也在这里。'),
  '/zh-apart': inLanguage('zh-CN', '防止乱用预算，霍先生说。'),
  '/ja': inLanguage('ja', '東京タワーへ行きました。ガラスのコップ'),
  '/ko': inLanguage('ko', '학교에서 공부합니다'),
  '/th': inLanguage('th', 'ฉันชอบกินข้าวผัด'),
  '/hi': inLanguage('hi', 'यह किताब अच्छी है'),
  '/fr': inLanguage('fr', 'Les élèves mangeaient près de l’école, le cœur léger.'),
  '/es': inLanguage('es', 'Información sobre las canciones del niño. Care.'),
  '/de': inLanguage('de', 'Die Häuser an der Straße'),
  '/ru': inLanguage('ru', 'Новые книги и ёлка'),
  '/ar': inLanguage('ar', 'ذَهَبَ أحمد إلى المكتبات'),
  '/car': 'A red car, written in C++ and anti&shy;freeze'.replace('&shy;', '\u00ad'),
  '/path': {
    title: 'Path names',
    blocks: [
      '<p>See os.path.join below.</p>',
      ...filler(20),
      '<dl><dt id="os.path.join">os.path.join(path, *paths)</dt><dd>Puts segments together.</dd></dl>',
      '<dl><dt id="collections.deque.rotate">rotate(n=1)</dt><dd>Turns it.</dd></dl>',
      '<h2 id="documentroot">DocumentRoot Directive</h2><p>Where a <b>giraf</b>fe &lt;lives&gt;.</p>',
    ],
  },
  '/titled': { title: 'Harbour guide - Quay', blocks: filler(40) },
  '/near': { title: 'Guide news', blocks: ['<h1>Harbour</h1><p>A guide, a harbour guide.</p>'] },
  '/uses': 'Call os.path.join, then os.path.join, and os.path.join again, under the DocumentRoot.',
  '/apart': 'The os has a path that you can join. You may rotate a deque.',
  '/parts': {
    title: 'Zebras',
    blocks: [
      { role: 'navigation', body: '<p>menuword</p>' },
      '<p>mainword</p>',
      { role: 'aside', body: '<p>sideword <a href="http://a.example/">sidelink</a></p>' },
      { role: 'footer', body: '<p>footword</p>' },
    ],
  },
}

const net = await startTestNetwork({ size: 1 })
const [node] = net.nodes
await publishPages(node, 'all', PAGES)
afterAll(() => net.stop())

test.each([
  ['runs', '/water', 'running'],
  ['child', '/water', 'children'],
  ['virus', '/water', 'Viruses'],
  ['protected', '/water', 'Protection'],
  ['BOILED', '/water', 'Boiling'],
  ['ｗａｔｅｒ', '/water', 'water'],
  ['How can I make the water from a well safe for my children to drink?', '/water', 'water'],
  ['预防霍乱', '/zh', '预防霍乱'],
  ['怎样才能预防霍乱呢？', '/zh', '才能预防霍乱'],
  ['python', '/zh', 'Python'],
  ['タワー', '/ja', 'タワー'],
  ['ｶﾞﾗｽ', '/ja', 'ガラス'],
  ['학교', '/ko', '학교'],
  ['ข้าวผัด', '/th', 'ข้าวผัด'],
  ['किताबें', '/hi', 'किताब'],
  ['eleve', '/fr', 'élèves'],
  ['e\u0301cole', '/fr', 'école'],
  ['manger', '/fr', 'mangeaient'],
  ['coeur', '/fr', 'cœur'],
  ['informacion', '/es', 'Información'],
  ['informaciones', '/es', 'Información'],
  ['canción', '/es', 'canciones'],
  ['nino', '/es', 'niño'],
  ['haus', '/de', 'Häuser'],
  ['strasse', '/de', 'Straße'],
  ['книга', '/ru', 'книги'],
  ['елка', '/ru', 'ёлка'],
  ['ذهب', '/ar', 'ذَهَبَ'],
  ['احمد', '/ar', 'أحمد'],
  ['مكتبة', '/ar', 'المكتبات'],
  ['c++', '/car', 'C++'],
  ['antifreeze', '/car', 'antifreeze'],
  ['os.path.join()', '/path', 'os.path.join'],
  ['path.join', '/path', 'path.join'],
  ['deque.rotate', '/path', 'rotate'],
  ['documentroot', '/path', 'DocumentRoot'],
  ['document root', '/path', 'DocumentRoot'],
  ['giraffe', '/path', 'giraffe'],
  ['sideword', '/parts', 'sideword'],
])('%s finds %s first, and marks %s', async (query, path, marked) => {
  const [first] = (await search(node, query)).results
  expect(new URL(first.url).pathname).toBe(path)
  expect(markedIn(first)).toContain(marked)
})

test('a name leads to the block that defines it, before pages that use it or have its words apart', async () => {
  const { results } = await search(node, 'os.path.join')
  expect(results.map(({ url }) => new URL(url).pathname)).toEqual(['/path', '/uses', '/apart'])
  expect(results[0]).toMatchObject({ title: 'Path names', collection: 'all', anchor: 'os.path.join' })
  expect(results[0].blockId).toMatch(/\D22$/)
  expect(results[0].snippet).toBe('os.path.join(path, *paths) Puts segments together.')
})

test('the small words of a question are not marked', async () => {
  expect(markedIn((await search(node, 'where were the wells')).results[0])).toEqual(['wells'])
})

test('a whole title finds its page first', async () => {
  expect(await pathsFor(node, 'harbour guide')).toEqual(['/titled', '/near'])
})

test('menus and footers are not found, and a title is', async () => {
  expect(await pathsFor(node, 'menuword footword sidelink')).toEqual([])
  expect((await search(node, 'zebra')).results).toMatchObject([{ title: 'Zebras', snippet: 'mainword' }])
})

test('a stem of one language does not find a word of another', async () => {
  expect(await pathsFor(node, 'care')).toEqual(['/es'])
})

test.each([
  'water NOT boiling',
  '"water',
  'water*',
  'terms:water',
  'NEAR(water',
  '-water',
  "water'; --",
  '^water\0',
])('%j is only text', async (query) => expect(await pathsFor(node, query)).toContain('/water'))

test('any text is a query, and its marks lie in order within the snippets', async () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string(),
    fc.constantFrom('water', '霍乱', 'os.path', '\ud800'),
  )
  const holds = fc.asyncProperty(fc.array(piece), async (pieces) => {
    for (const { snippet, marks } of (await search(node, pieces.join(' '))).results) {
      const offsets = [0, ...marks.flat(), snippet.length, MAX_SNIPPET_CHARS]
      expect(offsets).toEqual(offsets.toSorted((a, b) => a - b))
    }
  })
  await fc.assert(holds, { seed: 1, numRuns: 150 })
})

test('a query past the limit, a wrong limit and an unknown collection are refused by name', async () => {
  await expect(search(node, 'a '.repeat(501))).rejects.toThrow('over 1000 characters')
  await expect(search(node, 'water', { limit: 0 })).rejects.toThrow('from 1 to 100')
  await expect(search(node, 'water', { collection: 'alll' })).rejects.toThrow('no collection "alll"')
})
