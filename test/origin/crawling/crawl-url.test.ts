import fc from 'fast-check'
import { expect, test } from 'vitest'
import { crawlUrl } from '../../../src/origin/crawling/crawl-url.ts'

test.each([
  ['HTTP://Shop.Test.:80/a/./b/../c#top', 'http://shop.test/a/c'],
  ['http://shop.test/%7euser/%e4%b8%ad?', 'http://shop.test/~user/中'],
  ['http://shop.test/?b=2&a=1&&utm_medium=x&gclid=y', 'http://shop.test/?a=1&b=2'],
  ['http://shop.test/a;jsessionid=F00?PHPSESSID=1&sid=0123456789abcdef01', 'http://shop.test/a'],
  ['http://shop.test/(S(abcdefghij0123456789abcd))/a.aspx', 'http://shop.test/a.aspx'],
  ['http://例え.test/', 'http://xn--r8jz45g.test'],
])('%s is %s', (written, plain) => {
  expect(crawlUrl(written).key).toBe(crawlUrl(plain).key)
})

test.each([
  ['/a', '/a/'],
  ['/a', '/A'],
  ['/a%2Fb', '/a/b'],
  ['/?sid=17', '/?sid=18'],
  ['/?s=green+tea', '/'],
  ['/?a=1&a=2', '/?a=2&a=1'],
])('%s is not %s', (one, other) => {
  expect(crawlUrl(one, 'http://shop.test').key).not.toBe(crawlUrl(other, 'http://shop.test').key)
})

test('the address that is fetched keeps its order and its bytes, which may be GBK', () => {
  expect(crawlUrl('http://shop.test/s?q=%ca%d6&a&spm=1').url).toBe('http://shop.test/s?q=%ca%d6&a')
})

test('other schemes, credentials and overlong addresses are no part of a crawl', () => {
  const refused = [
    'mailto:a@b.test',
    'ftp://a.test/',
    'http://me:pw@a.test/',
    'http://./',
    `http://a.test/${'é'.repeat(3000)}`,
    '',
  ]
  expect(refused.filter((text) => crawlUrl(text))).toEqual([])
})

test('normalising twice changes nothing', () => {
  const tail = fc.string({ unit: fc.constantFrom(...'ab/.%2e7?&=#; 中', ';sid=1', 'utm_a='), maxLength: 20 })
  fc.assert(
    fc.property(
      fc.oneof(
        fc.webUrl({ withQueryParameters: true }),
        tail.map((text) => `http://a.test/${text}`),
      ),
      (text) => {
        const once = crawlUrl(text)
        expect(crawlUrl(once.url)).toEqual(once)
      },
    ),
    { seed: 1, numRuns: 3000 },
  )
})
