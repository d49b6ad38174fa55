import { expect, test } from 'vitest'
import { ProxySettings } from '../../../src/origin/proxy/settings.ts'

const proxyFor = (url: string, env: Record<string, string>) => new ProxySettings(env).for(new URL(url))

test.each(['http://p.example:3128', 'p.example:3128', ' "HTTP://P.example:3128/"\r'])(
  '%j names a proxy',
  (value) => {
    expect(proxyFor('https://a.example/', { HTTPS_PROXY: value })?.url.href).toBe('http://p.example:3128/')
  },
)

test('each scheme has its own variable, and lower case wins unless it is empty', () => {
  const env = { HTTP_PROXY: 'upper:1', http_proxy: 'lower:1', HTTPS_PROXY: 'secure:1', https_proxy: '' }
  expect(proxyFor('http://a.example/', env)?.url.hostname).toBe('lower')
  expect(proxyFor('https://a.example/', env)?.url.hostname).toBe('secure')
  expect(proxyFor('https://a.example/', { HTTP_PROXY: 'p:1' })).toBeUndefined()
})

test.each([
  ['school.example', 'http://www.school.example/', 'http://myschool.example/'],
  ['a.example, .School.example', 'http://school.example/', 'http://b.example/'],
  ['*.school.example', 'http://www.school.example/', 'http://example/'],
  ['a.example:8080', 'http://a.example:8080/', 'http://a.example/'],
  ['10.0.0.0/8', 'http://10.1.2.3/', 'http://[fd00::1]/'],
  ['::1,fd00::/8', 'http://[fd00::1]/', 'http://10.1.2.3/'],
  ['192.168.*;172.16/12', 'http://192.168.4.4/', 'http://172.32.0.1/'],
  ['<local>', 'http://wiki/', 'http://wiki.example/'],
  ['', 'http://localhost:8/', 'http://a.example/'],
  ['', 'http://127.0.0.2/', 'http://10.0.0.1/'],
  ['', 'http://[::1]/', 'http://notlocalhost/'],
])('with NO_PROXY=%j, %s goes directly and %s does not', (list, direct, proxied) => {
  const env = { HTTP_PROXY: 'p:1', no_proxy: list }
  expect(proxyFor(direct, env)).toBeUndefined()
  expect(proxyFor(proxied, env)).toBeDefined()
  expect(proxyFor(proxied, { ...env, no_proxy: '*' })).toBeUndefined()
})

test.each([
  [{ https_proxy: 'socks5://me:secret@p:1080' }, /^https_proxy: only http and https .* not socks5$/],
  [{ HTTP_PROXY: 'http://me:secret#1@p:3128' }, /^HTTP_PROXY: this is not a proxy's address/],
  [{ HTTP_PROXY: 'http://p/proxy.pac' }, /^HTTP_PROXY: this is not/],
  [{ HTTP_PROXY: 'p:1', NO_PROXY: 'a,10.0.0.0/99' }, /^NO_PROXY: "10.0.0.0\/99" is not/],
])('%j is refused by name, without its password', (env, message) => {
  expect(() => new ProxySettings(env)).toThrow(message)
  expect(() => new ProxySettings(env)).not.toThrow(/secret/)
})
