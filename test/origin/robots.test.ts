import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseRobots } from '../../src/origin/robots.ts'

const parse = (text: string | Buffer) => parseRobots('http://a.test/robots.txt', Buffer.from(text))
const allows = (text: string | Buffer, path: string) => parse(text).allows(`http://a.test${path}`)

test.each([
  ['/*filter[]=', '/list?filter[]=red', false],
  ['/*filter[]=', '/list?filter%5B%5D=red', false],
  ['/*filter%5b%5d=', '/list?filter[]=red', false],
  ['/a|b', '/a%7Cb', false],
  ['/~joe', '/%7Ejoe/page', false],
  ['/%7ejoe', '/~joe', false],
  ['/ツ', '/%E3%83%84', false],
  ['/a%2Fb', '/a/b', true],
  ['/file-%2A.html', '/file-*.html', false],
  ['/file-%2A.html', '/file-a.html', true],
  ['/foo-%24', '/foo-$', false],
  ['/*.php$', '/a.php', false],
  ['/*.php$', '/a.php?x', true],
  ['/*?', '/a?', false],
  ['/a # not /b', '/a', false],
  ['/A', '/a', true],
  ['', '/a', true],
  ['/', '/robots.txt', true],
  ['/a\nAllow: /a', '/a', true],
  ['/a/b\nAllow: /a', '/a/b', false],
])('"Disallow: %s" allows %s: %s', (pattern, path, isAllowed) => {
  expect(allows(`User-agent: *\nDisallow: ${pattern}`, path)).toBe(isAllowed)
})

test.each([
  ['User-agent: w2m\nSitemap: /map.xml\n\nUser-agent: other\nDisallow: /a', false],
  ['User-agent: w2m\nDisallow:\nUser-agent: *\nDisallow: /a', true],
  ['User-agent: w2m\nDisallow: /b\nUser-agent: W2M/1.0\nDisallow: /a', false],
  ['User-agent: w2m-other\nDisallow: /a', true],
  ['Disallow: /a\nUser-agent: *', true],
  ['\ufeffuser-AGENT : *\rdisallow:/a\r', false],
])('%j allows /a: %s', (text, isAllowed) => {
  expect(allows(text, '/a')).toBe(isAllowed)
})

test('a path in an old charset is compared by its bytes', () => {
  expect(allows(Buffer.from('User-agent: *\nDisallow: /m\xe4rz', 'latin1'), '/m%E4rz')).toBe(false)
})

test('a crawl delay is for the agents above it', () => {
  expect(parse('User-agent: *\nCrawl-delay: 2.5').crawlDelayMs).toBe(2500)
  expect(parse('User-agent: other\nCrawl-delay: 30\nUser-agent: *\nDisallow: /a').crawlDelayMs).toBe(0)
})

test('a pattern matches what the same regular expression does', () => {
  const text = (...letters: string[]) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 8 })
  const property = fc.property(
    text('a', 'b', '*'),
    fc.constantFrom('', '$'),
    text('a', 'b'),
    (pattern, end, path) => {
      const isMatch = new RegExp(`^${pattern.replaceAll('*', '.*')}${end}`).test(path)
      expect(allows(`User-agent: *\nDisallow: /${pattern}${end}`, `/${path}`)).toBe(!isMatch)
    },
  )
  fc.assert(property, { seed: 1, numRuns: 1000 })
})
