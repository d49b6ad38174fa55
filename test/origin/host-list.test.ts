import { expect, test } from 'vitest'
import { HostList, parseHostEntry } from '../../src/origin/host-list.ts'

const holds = (entry: string, url: string) => new HostList([entry]).holds(new URL(url))

test.each([
  'example.com',
  ' EXAMPLE.Com ',
  'example.com.',
  '.example.com',
  '*.example.com',
  'https://example.com/',
  'example。com',
])('"%s" names the host and its subdomains, and no look-alike', (entry) => {
  for (const url of ['http://example.com/', 'https://a.b.Example.com.:8443/x'])
    expect(holds(entry, url)).toBe(true)
  for (const url of ['http://notexample.com/', 'http://example.com.test/'])
    expect(holds(entry, url)).toBe(false)
})

test('a name in Unicode and an address match however they are spelt', () => {
  expect(holds('Bücher.test', 'http://xn--bcher-kva.test/')).toBe(true)
  expect(holds('127.0.0.1', 'http://0x7f.1/')).toBe(true)
  expect(holds('127.0.0.1', 'http://[::ffff:127.0.0.1]/')).toBe(true)
  expect(holds('0:0::1', 'http://[::1]:81/')).toBe(true)
  expect(holds('127.0.0.1', 'http://127.0.0.10/')).toBe(false)
})

test('an entry with a port names that port alone', () => {
  expect(holds('example.com:80', 'http://www.example.com/')).toBe(true)
  expect(holds('example.com:80', 'https://example.com/')).toBe(false)
})

test.each(['', '*', 'a*.test', 'a b', 'me@example.com', 'example.com/news', '10.0.0.0/8'])(
  '"%s" is refused',
  (entry) => {
    expect(() => parseHostEntry(entry)).toThrow(/is not a host name|has a path/)
  },
)
