import fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  guardedLookup,
  kindOfAddress,
  literalAddress,
  refusalOf,
  refusalOfUrl,
} from '../../src/origin/address-guard.ts'

// Nothing here opens a socket: these are the pure check, and the resolver on a mock.

test.each([
  ['loopback', ['127.0.0.1', '127.255.0.9', '::1', '::ffff:127.0.0.1', '64:ff9b::7f00:1', '2002:7f00:1::']],
  [
    'private',
    ['10.0.0.1', '172.16.0.1', '172.31.255.255', '192.168.1.1', '100.64.0.1', 'fd00::1', 'fec0::1'],
  ],
  ['link-local', ['169.254.0.1', 'fe80::1', 'fe80::1%eth0', '::ffff:a9fe:1']],
  ['multicast', ['224.0.0.1', 'ff02::1']],
  ['reserved', ['0.0.0.0', '0.1.2.3', '255.255.255.255', '240.0.0.1', '192.0.0.8', '198.18.0.1', '::']],
  ['reserved', ['::a00:1', '::ffff:0:a00:1', '64:ff9b:1::1', '2001::1', '2001:db8::1', '100::1', '4000::1']],
  ['public', ['1.2.3.4', '172.32.0.1', '100.128.0.1', '2a00::1', '::ffff:1.2.3.4', '64:ff9b::102:304']],
])('%s: %j', (kind, addresses) => {
  expect(addresses.map(kindOfAddress)).toEqual(addresses.map(() => kind))
})

test('an IPv4 address is judged alike in every form that a URL or IPv6 gives it', () => {
  const property = fc.property(fc.ipV4(), (address) => {
    const bytes = Buffer.from(address.split('.').map(Number))
    const hex = `${bytes.toString('hex', 0, 2)}:${bytes.toString('hex', 2)}`
    const octal = [...bytes].map((byte) => `0${byte.toString(8)}`).join('.')
    const hosts = [bytes.readUInt32BE(), `0x${bytes.toString('hex')}`, octal, `${address}.`]
    for (const host of [...hosts, `[::ffff:${address}]`, `[64:ff9b::${hex}]`, `[2002:${hex}::1]`]) {
      expect(kindOfAddress(literalAddress(new URL(`http://${host}/`).hostname)!)).toBe(kindOfAddress(address))
    }
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test('the ports of other services are refused, and unusual ports of the web are not', () => {
  const refused = [25, 80, 81, 6667, 8080].filter((port) =>
    refusalOfUrl(new URL(`http://site.test:${port}/`)),
  )
  expect(refused).toEqual([25, 6667])
})

function resolve(addresses: string[], all: boolean) {
  const lookup = guardedLookup(async () => addresses, refusalOf)
  return new Promise((done) => lookup('site.test', { all }, (error, found) => done(error ?? found)))
}

test('a socket is given only the public addresses of a name', async () => {
  expect(await resolve(['10.0.0.1', '1.2.3.4', '::1'], true)).toEqual([{ address: '1.2.3.4', family: 4 }])
  expect(await resolve(['10.0.0.1', '1.2.3.4'], false)).toBe('1.2.3.4')
})

test('a name with no public address is refused, without telling where it leads', async () => {
  const error = (await resolve(['192.168.7.7', 'fd00::1'], true)) as Error
  expect(error).toMatchObject({ code: 'refused-address', message: expect.stringContaining('private') })
  expect(error.message).not.toContain('192.168')
})
