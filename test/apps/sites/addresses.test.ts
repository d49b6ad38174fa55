import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Addresses, takeBlockId, withBlockId } from '../../../src/apps/sites/addresses.ts'
import { hasCookies, rewriteSetCookie } from '../../../src/apps/sites/gateway/cookies.ts'
import { siteOf } from './support.ts'

const site = siteOf({
  origin: 'http://www.example.com',
  domains: ['m.example.com', 'wap.example.com'],
  replaceDomains: { 'news.example.com': 'news.m.example.com', 'old.example.net': 'm.example.com' },
})
const at = (domain, scheme = 'http', port = '') => new Addresses(site, { scheme, domain, port })

test.each([
  ['http://www.example.com/a?b#c', '/a?b#c'],
  ['https://example.com/a?', '/a?'],
  ['http://old.example.net/a', '/a'],
  ['http://news.example.com/a', 'https://news.m.example.com:8443/a'],
  ['http://www.example.com//other.example/', 'https://wap.example.com:8443//other.example/'],
  ['http://www.example.com:81/a', 'http://www.example.com:81/a'],
  ['http://www.example.com.other.example/', 'http://www.example.com.other.example/'],
])('a link to %s becomes %s', (link, mobile) => {
  expect(at('wap.example.com', 'https', ':8443').link(link)).toBe(mobile)
})

test('a replaced domain stands for its own host, and leads back to the main one', () => {
  const addresses = at('news.m.example.com')
  expect(addresses.origin).toBe('http://news.example.com')
  expect(addresses.link('http://www.example.com/')).toBe('http://m.example.com/')
})

test('only the site’s own mobile addresses are put back to the origin’s', () => {
  const addresses = at('m.example.com', 'http', ':8080')
  expect(addresses.toOrigin('http://wap.example.com:8080/a?q=%D0&blockid=x.1')).toBe(
    'http://www.example.com/a?q=%D0',
  )
  expect(addresses.toOrigin('http://m.example.com:9090/')).toBeUndefined()
  expect(addresses.toOrigin('http://other.example:8080/')).toBeUndefined()
})

test('taking the block ID out gives back every byte of the address', () => {
  const property = fc.property(fc.stringMatching(/^\/[a-c%&=+;/]{0,8}(\?[a-c%&=+?]{0,12})?$/), (target) => {
    expect(takeBlockId(target)).toEqual({ target })
    expect(takeBlockId(withBlockId(target, 'x.1'))).toEqual({ target, blockId: 'x.1' })
  })
  fc.assert(property, { seed: 1 })
  expect(takeBlockId('/a?blockid=x&b=1').target).toBe('/a?b=1')
})

test.each([
  ['a=b; Domain=www.example.com; Path=/x; HttpOnly', 'a=b; Path=/x; HttpOnly'],
  ['a=b; domain=.Example.com', 'a=b; Domain=m.example.com'],
  ['a=b; Domain=m.example.com', 'a=b'],
  ['a=b; Domain=other.example', undefined],
  ['a=b; Domain=news.example.com', undefined],
  ['a=b; Domain=com', undefined],
  ['__Host-a=b; Domain=www.example.com; Secure; Path=/', undefined],
  ['__Host-a=b; Secure; Path=/', '__Host-a=b; Secure; Path=/'],
  ['domain="\xd0\xc2 secure"; Secure; SameSite=None', 'domain="\xd0\xc2 secure"'],
])('over plain http, the cookie %s becomes %s', (cookie, mobile) => {
  expect(rewriteSetCookie(cookie, at('m.example.com'), { host: 'www.example.com', isPlain: true })).toBe(
    mobile,
  )
})

test('a cookie for the whole site reaches every mobile domain, and stays secure unless http is known', () => {
  const cookie = 'a=b; Domain=example.com; Secure; SameSite=None'
  expect(
    rewriteSetCookie(cookie, at('news.m.example.com'), { host: 'news.example.com', isPlain: false }),
  ).toBe('a=b; Domain=m.example.com; Secure; SameSite=None')
})

test('only the cookies that the site names are ignored', () => {
  const counts = (header) => hasCookies(header.split(';'), ['_ga*', 'theme'])
  expect(['_ga=1; _ga_X=2; theme=dark', '', 'theme2=1', '_ga=1; SID=_ga', 'nameless'].map(counts)).toEqual([
    false,
    false,
    true,
    true,
    true,
  ])
})
