import { expect, test } from 'vitest'
import { phoneUrls } from '../../src/cli/phone-address.ts'

const at = (...addresses: string[]) => addresses.map((address) => ({ address, internal: false }))
const lo = [{ address: '127.0.0.1', internal: true }]
const box = { lo, docker0: at('172.17.0.1'), wlan0: at('fe80::1', 'fd00::5', '192.168.1.5') }

test.each([
  ['0.0.0.0', box, ['http://192.168.1.5:8080/']],
  ['::', box, ['http://192.168.1.5:8080/']],
  ['172.17.0.1', box, ['http://172.17.0.1:8080/']],
  ['::', { lo, eth0: at('fe80::1', 'fd00::5') }, ['http://[fd00::5]:8080/']],
  [
    '0.0.0.0',
    { eth0: at('10.0.0.2'), wlan0: at('10.1.0.1') },
    ['http://10.0.0.2:8080/', 'http://10.1.0.1:8080/'],
  ],
  ['127.0.0.1', box, []],
  ['0.0.0.0', { lo }, []],
])('a portal on %s is offered where phones can reach it (%#)', (host, interfaces, urls) => {
  expect(phoneUrls(host, 8080, interfaces)).toEqual(urls)
})
