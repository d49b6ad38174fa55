import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseAddress } from '../../src/model/address.ts'
import { W2mError } from '../../src/model/errors.ts'

test.each([
  ['example.com', 'example.com/'],
  ['  Example.COM/A?b=C \n', 'example.com/A?b=C'],
  ['www. example .com/a b', 'www.example.com/a%20b'],
  ['ｅｘａｍｐｌｅ．ｃｏｍ／ｎｅｗｓ', 'example.com/news'],
  ['\u3000例子。中国', 'xn--fsqu00a.xn--fiqs8s/'],
  ['bücher.example', 'xn--bcher-kva.example/'],
  ['example.com:8443/x', 'example.com:8443/x'],
  ['example.com：8443', 'example.com:8443/'],
  ['localhost:8090', 'localhost:8090/'],
  ['127.0.0.1:8090', '127.0.0.1:8090/'],
  ['[::1]:8090/', '[::1]:8090/'],
  ['//example.com/x', 'example.com/x'],
  ['\u200e<example.com>', 'example.com/'],
  ['httpbin.example/http://x', 'httpbin.example/http://x'],
])('%j is tried by https, then by http', (typed, rest) => {
  expect(parseAddress(typed)).toMatchObject({ url: `https://${rest}`, fallback: `http://${rest}` })
})

test.each([
  ['HTTP://Example.com', 'http://example.com/'],
  ['ｈｔｔｐｓ：／／example.com', 'https://example.com/'],
  ['https: //example.com', 'https://example.com/'],
  ['https:/example.com', 'https://example.com/'],
  ['http//example.com', 'http://example.com/'],
  ['"https://example.com/a"', 'https://example.com/a'],
  ['example.com:80', 'http://example.com/'],
  ['http://intranet/', 'http://intranet/'],
  ['https://example.com/Ａ：Ｂ', 'https://example.com/%EF%BC%A1%EF%BC%9A%EF%BC%A2'],
])('%j says its scheme, and has no fallback', (typed, url) => {
  expect(parseAddress(typed)).toMatchObject({ url, fallback: undefined })
})

test.each([
  ['', 'type the address'],
  ['weather today', 'not a web address'],
  ['news', 'not a web address'],
  ['http://', 'not a web address'],
  ['javascript:alert(1)', 'only http and https'],
  ['file:///notes.txt', 'only http and https'],
  ['me@example.com', 'user name or password'],
  [`example.com/${'a'.repeat(9000)}`, 'limit of 8192 bytes'],
  ['x'.repeat(40_000), 'limit of 8192 bytes'],
])('refusal %# names its cause', (typed, cause) => {
  expect(() => parseAddress(typed)).toThrow(cause)
})

test('an address from a link is never altered', () => {
  fc.assert(
    fc.property(fc.webUrl({ withQueryParameters: true }), (text) => {
      const { href } = new URL(text)
      expect(parseAddress(href).url).toBe(href)
    }),
    { seed: 3, numRuns: 1000 },
  )
})

test('any text gives an address or a named refusal', () => {
  const typed = fc.array(
    fc.oneof(
      fc.constantFrom('http', ':', '/', '.', '：', ' ', '#', '@', '['),
      fc.string({ unit: 'binary', maxLength: 3 }),
    ),
  )
  fc.assert(
    fc.property(typed, (pieces) => {
      try {
        expect(parseAddress(pieces.join('')).url).toMatch(/^https?:\/\//)
      } catch (error) {
        expect(error).toBeInstanceOf(W2mError)
      }
    }),
    { seed: 3, numRuns: 2000 },
  )
})
