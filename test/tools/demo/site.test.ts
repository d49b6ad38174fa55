import { hash } from 'node:crypto'
import { TextDecoder } from '@exodus/bytes/encoding.js'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { type DemoSite, startDemoSite } from '../../../src/tools/demo/site.ts'

let site: DemoSite

beforeAll(async () => {
  site = await startDemoSite()
})

afterAll(() => site.stop())

async function textOf(response: Response) {
  const charset = /charset=(.+)/.exec(response.headers.get('content-type') ?? '')?.[1]
  return charset && new TextDecoder(charset, { fatal: true }).decode(await response.arrayBuffer())
}

test.each(['news', 'journal', 'chineseShop', 'europeanShop'] as const)(
  'every link, anchor and picture of the %s site leads somewhere',
  async (name) => {
    const found = new Set([`${site.urls[name]}/`])
    for (const url of found) {
      const response = await fetch(url, { headers: { cookie: '' } })
      // The picture code needs a session.
      expect([url, response.status]).toEqual([url, url.endsWith('/code.png') ? 404 : 200])
      const text = (await textOf(response)) ?? ''
      const { hash: anchor } = new URL(url)
      if (anchor !== '') expect(text).toContain(`id="${anchor.slice(1)}"`)
      for (const [, link] of text.matchAll(/(?:href|src)="([^"]+)"/g)) {
        found.add(new URL(link!.replaceAll('&amp;', '&'), response.url).href)
      }
    }
    expect(found.size).toBeGreaterThan(15)
  },
)

test('the search understands GBK, and not UTF-8', async () => {
  const search = async (query: string) => textOf(await fetch(`${site.url}/search?q=${query}`))
  expect(await search('%CA%AF%C7%C5')).toContain('找到 1 条与“石桥”')
  expect(await search(encodeURIComponent('石桥'))).toContain('找到 0 条')
})

test('logging in takes the cookie, the hidden field and the picture code, and opens the upload', async () => {
  const form = await fetch(`${site.url}/login`)
  const cookie = form.headers.get('set-cookie')!.split(';')[0]!
  const token = /name="token" value="(\w+)"/.exec((await textOf(form))!)![1]!
  const post = async (path: string, body: string | FormData, headers = { cookie }) =>
    textOf(await fetch(site.url + path, { method: 'POST', headers, body }))
  const fields = `name=%D0%A1%CF%AA%3C&password=demo&token=${token}&code=${site.pictureCode(cookie)}`

  expect(await post('/login', fields, { cookie: '' })).toContain('会话已过期')
  expect(await post('/login', fields.replace(token, 'x'))).toContain('表单已失效')
  expect(await post('/login', `${fields}0`)).toContain('验证码不正确')
  expect(await post('/login', fields)).toContain('小溪&lt;，您好')

  const photo = Uint8Array.from({ length: 1000 }, (_, index) => index)
  const upload = new FormData()
  upload.set('token', token)
  upload.set('photo', new Blob([photo]), 'a.jpg')
  expect(await post('/upload', upload)).toContain(hash('sha256', photo))
})
