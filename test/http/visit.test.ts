import { expect, test } from 'vitest'
import { Visitors } from '../../src/http/visit.ts'

/** Addresses here are only parsed: nothing connects to them. */
function identify(proxies: string[], remoteAddress: string, headers = {}, httpVersionMinor = 1) {
  const request = {
    socket: { remoteAddress },
    headers: { host: 'localhost:8080', ...headers },
    httpVersionMinor,
  }
  const { visit, key } = new Visitors(proxies).identify(request)
  return { ...visit, key }
}

const forwarded = { 'x-forwarded-for': '127.0.0.1, 192.0.2.7', 'x-forwarded-proto': 'https' }

test("a stranger's forwarding headers are not believed", () => {
  expect(identify([], '198.51.100.1', forwarded)).toMatchObject({ address: '198.51.100.1', scheme: 'http' })
})

test('a trusted proxy names the client, and what the client wrote itself is ignored', () => {
  expect(identify(['127.0.0.1'], '::ffff:127.0.0.1', forwarded)).toMatchObject({
    address: '192.0.2.7',
    scheme: 'https',
    isLocal: false,
  })
})

test('a chain of trusted proxies, given as a range, is followed to its first stranger', () => {
  const headers = { 'x-forwarded-for': '192.0.2.1, [2001:db8::1]:4000, 203.0.113.9:80' }
  expect(identify(['203.0.113.0/24'], '203.0.113.5', headers).address).toBe('2001:db8::1')
})

test('an IPv6 /64 is one client, and a mapped IPv4 address is itself', () => {
  const [a, b, c, mapped] = [
    '2001:db8:0:1::1',
    '2001:db8:0:1:f::2',
    '2001:db8:0:2::1',
    '::ffff:192.0.2.1',
  ].map((address) => identify([], address).key)
  expect([a === b, a === c, mapped]).toEqual([true, false, '192.0.2.1'])
})

test('only a client on loopback, by a loopback name and through no unknown proxy, is local', () => {
  expect(identify([], '::1').isLocal).toBe(true)
  expect(identify([], '192.0.2.1').isLocal).toBe(false)
  expect(identify([], '127.0.0.1', { host: 'rebound.example' }).isLocal).toBe(false)
  expect(identify([], '127.0.0.1', forwarded).isLocal).toBe(false)
  expect(identify([], '127.0.0.1', {}, 0).isLocal).toBe(false)
  expect(identify(['127.0.0.1'], '127.0.0.1', { 'x-forwarded-for': 'unknown' }).isLocal).toBe(false)
})
