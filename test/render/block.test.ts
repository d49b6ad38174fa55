import fc from 'fast-check'
import { parse } from 'parse5'
import { expect, test } from 'vitest'
import { ALLOWED_ELEMENTS, allowsAttribute } from '../../src/model/block/allow-list.ts'
import { isAllowed, type Rewrite, renderBlock, scaleDown } from '../../src/render/block.ts'

const rewrite: Rewrite = {
  link: (href) => `/go?${href}`,
  image: (picture) => ({ ...scaleDown(picture, 180), src: `/go?${picture.src}` }),
  form: (action, { method, isSecret }) =>
    method === 'get' && !isSecret ? `/go?${action}` : { href: '/go?original', text: 'Original' },
}
const render = (block: string, changes = {}) => renderBlock(block, { ...rewrite, ...changes })

test('a canonical block comes out as it went in', () => {
  const block =
    '<h2 id="a&amp;b">1 &lt; 2</h2><ol start="3"><li>a<br>b</li></ol><p dir="rtl"><a href="mailto:a@b.example">x</a></p>' +
    '<math display="block"><mi mathvariant="bold">x</mi></math>'
  expect(render(block)).toBe(block)
  expect(isAllowed(block)).toBe(true)
})

test('a link is rewritten from its unescaped address, and escaped again', () => {
  const link = (href: string) => `/go?"${href.length}"`
  expect(render('<a href="http://a/?b&amp;c">x</a>', { link })).toBe('<a href="/go?&quot;13&quot;">x</a>')
})

test('an image is lazy, and keeps its proportions without being enlarged', () => {
  expect(render('<img src="http://a/i" alt="A" width="720" height="400">')).toBe(
    '<img src="/go?http://a/i" alt="A" width="180" height="100" loading="lazy">',
  )
  expect(render('<img src="http://a/i" width="16" height="16">')).toContain('width="16" height="16" alt=""')
  expect(render('<img src="http://a/i" width="100%" height="400">')).not.toMatch(/width|height/)
})

test('an image that is left out leaves its alt text, as a link unless it is in one', () => {
  const none = { image: () => undefined }
  expect(render('<img src="http://a/i" alt="A &lt;cat&gt;">', none)).toBe(
    '<a href="/go?http://a/i">[A &lt;cat&gt;]</a> ',
  )
  expect(render('<a href="http://a/"><b><img src="http://a/i"></b></a>', none)).toBe(
    '<a href="/go?http://a/"><b>[image] </b></a>',
  )
})

test('a picture in a title list is a thumbnail, which leaves nothing if it has no alt text', () => {
  const block = '<ul class="items"><li><img src="http://a/i"></li></ul><img src="http://a/j">'
  const image = (picture, isThumbnail: boolean) => (isThumbnail ? undefined : picture)
  expect(render(block, { image })).toBe(
    '<ul class="items"><li></li></ul><img src="http://a/j" alt="" loading="lazy">',
  )
})

test('a thumbnail that is left out leaves its alt text, unless the title says the same', () => {
  const item = (alt) =>
    `<ul class="items"><li><img src="http://a/i" alt="${alt}">Ferry keeps winter times</li></ul>`
  const image = () => undefined
  expect(render(item('Ferry keeps winter times, photo'), { image })).not.toContain('[')
  expect(render(item('A boat'), { image })).toContain('[A boat]')
})

test('a table scrolls in a box of its own', () => {
  expect(render('<table><tr><td>1</td></tr></table>')).toBe(
    '<div class="w-box"><table><tr><td>1</td></tr></table></div>',
  )
})

test('a form that cannot work keeps its text, and has a link in place of its controls', () => {
  const fields = '<p>Say <input name="a"><textarea name="b">x</textarea><button>Send</button></p>'
  expect(render(`<form action="http://a/" method="post">${fields}</form>`)).toBe(
    '<div><p>Say </p><p><a href="/go?original">Original</a></p></div>',
  )
})

test('a password field counts against its own form only', () => {
  const form = (type: string) => `<form action="http://a/" method="get"><input type="${type}"></form>`
  expect(render(form('text') + form('password') + form('search')).match(/<form|Original/g)).toEqual([
    '<form',
    'Original',
    '<form',
  ])
})

test.each([
  ['<script>alert(1)</script>after', 'after'],
  ['<p onclick="alert(1)" style="position:fixed" class="w-note">x</p>', '<p>x</p>'],
  ['<a href="javascript:alert(1)">x</a>', '<a>x</a>'],
  ['<a href="&#106;avascript:alert(1)" href=javascript:alert(1)>x</a>', '<a>x</a>'],
  ['<img src=x onerror=alert(1)>', '[image] '],
  ['<meta http-equiv="refresh" content="0;url=http://a/"><base href="http://a/">', ''],
  ['<button formaction="http://a/" form="f">x</button>', '<button>x</button>'],
  ['</main></div><!-- <b>x', '&lt;!-- <b>x</b>'],
  ['<p title="<script>">', '&lt;p title="'],
])('%s is made harmless', (block, safe) => {
  expect(render(block)).toBe(safe)
  expect(isAllowed(block)).toBe(false)
})

test('long runs of broken markup are flattened or shown as text', () => {
  expect(render('<b>'.repeat(100_000)).match(/<b>/g)).toHaveLength(512)
  expect(render(`<${'a'.repeat(1_000_000)}`)).toHaveLength(1_000_004)
  expect(render('<p><form action="http://a/"></p>'.repeat(20_000)).match(/<\/form>/g)).toHaveLength(20_000)
})

const NAMES = `a p b li div img form input select option textarea table tr td math mtext mi button
  script style svg iframe noscript template title xmp plaintext mglyph annotation-xml main body SCRIPT`.split(
  /\s+/,
)
const VALUES = [
  'http://a/',
  'javascript:x',
  'data:text/html,x',
  '</textarea><script>',
  '&quot; onload=&quot;x',
  'post',
  'items',
  '',
]
const attribute = fc
  .tuple(
    fc.constantFrom(
      'href',
      'src',
      'action',
      'id',
      'alt',
      'onerror',
      'style',
      'class',
      'method',
      'type',
      'xlink:href',
    ),
    fc.constantFrom('"', '"', '"', "'", ''),
    fc.constantFrom(...VALUES),
  )
  .map(([name, quote, value]) => ` ${name}=${quote}${value}${quote}`)
const piece = fc.oneof(
  fc
    .tuple(fc.constantFrom(...NAMES), fc.array(attribute, { maxLength: 3 }))
    .map(([name, list]) => `<${name}${list.join('')}>`),
  fc.constantFrom(...NAMES).map((name) => `</${name}>`),
  fc.constantFrom('<', '>', '"', '<!--', '-->', '<![CDATA[', '&', '&lt', '\0', '/', '\n', '<?', '</'),
  fc.string({ maxLength: 5 }),
)
const markup = fc.array(piece, { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(''))

function elementsOf(node) {
  return (node.childNodes ?? []).flatMap((child) => (child.tagName ? [child, ...elementsOf(child)] : []))
}

/** What a browser makes of a block, placed as the portal places it. */
function inPage(block: string) {
  const [, , body, ...inside] = elementsOf(
    parse(`<!doctype html><body><main>${block}</main><footer></footer>`),
  )
  return {
    top: body.childNodes.map((node) => node.nodeName),
    inside: inside.filter((node) => node.parentNode !== body),
  }
}

test('a browser finds only allowed markup in any rendered string, and none of it gets out of its box', () => {
  fc.assert(
    fc.property(markup, (block) => {
      const { top, inside } = inPage(render(block))
      expect(top).toEqual(['main', 'footer'])
      for (const { tagName, attrs } of inside) {
        expect(ALLOWED_ELEMENTS.has(tagName), tagName).toBe(true)
        for (const { name, value } of attrs) {
          if (['href', 'src', 'action'].includes(name)) expect(value).toMatch(/^\/go\?(http:|original)/)
          else if (name !== 'loading' && value !== 'w-box')
            expect(allowsAttribute(tagName, name, value), name).toBe(true)
        }
      }
    }),
    { seed: 7, numRuns: 4000 },
  )
})

test('a browser finds only allowed markup in a string that isAllowed passes', () => {
  let passed = 0
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 3 }), (pieces) => {
      if (!isAllowed(pieces.join(''))) return
      passed++
      for (const { tagName, attrs } of elementsOf(parse(pieces.join(''))).slice(3)) {
        expect(ALLOWED_ELEMENTS.has(tagName), tagName).toBe(true)
        for (const { name, value } of attrs) expect(allowsAttribute(tagName, name, value), name).toBe(true)
      }
    }),
    { seed: 7, numRuns: 4000 },
  )
  expect(passed).toBeGreaterThan(500)
})
