import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { hash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { startDemoSite } from '../../../src/tools/demo/site.ts'
import { launchBrowser, noBrowser, phonePage, sidewaysScroll } from '../../support/browser.ts'
import { tempFolder } from '../../support/folder.ts'
import { startTestNetwork, type TestNetwork } from '../../support/network.ts'
import { startOrigin } from '../../support/origin.ts'
import { visit } from './support.ts'

const nginx = ['nginx', '/usr/sbin/nginx'].find((program) => spawnSync(program, ['-v']).status === 0)

let demo: Awaited<ReturnType<typeof startDemoSite>>
let network: TestNetwork, browser: Browser, port: string

beforeAll(async () => {
  if (noBrowser) return
  demo = await startDemoSite()
  const sites = tempFolder({ 'bare.yaml': `origin: ${demo.urls.news}\ndomains: [bare.test]` })
  cpSync(new URL('../../../examples/sites', import.meta.url), sites, { recursive: true })
  const example = readFileSync(join(sites, 'qingxi.yaml'), 'utf8')
    .replace('http://127.0.0.1:8090', demo.urls.news)
    .replace('domains: [', 'domains: [m.example.com, ')
  writeFileSync(join(sites, 'qingxi.yaml'), example)
  network = await startTestNetwork({
    size: 1,
    settings: { sites, trustedProxy: ['127.0.0.1'], allowPrivate: false },
  })
  port = new URL(network.nodes[0].url).port
  browser = await launchBrowser({ hosts: ['m.example.com'] })
})

afterAll(() => Promise.all([browser?.close(), network?.stop(), demo?.stop()]))

const follow = (page, name) => page.getByRole('link', { name, exact: true }).first().click()
const widthOf = (image) => image.evaluate((element) => element.decode().then(() => element.naturalWidth))

async function logIn(page, home, name) {
  await page.goto(`${home}/login`)
  expect(await widthOf(page.getByAltText('验证码图片'))).toBe(112)
  const cookies = (await page.context().cookies()).map((cookie) => `${cookie.name}=${cookie.value}`)
  await page.getByLabel('用户名').fill(name)
  await page.getByLabel('密码').fill('demo')
  await page.getByLabel('验证码').fill(demo.pictureCode(cookies.join('; ')))
  expect(await sidewaysScroll(page)).toBe(0)
  await page.getByRole('button', { name: '登录' }).click()
  await page.waitForURL(`${home}/member`)
}

async function search(page, home) {
  await page.goto(home)
  await page.locator('[name=q]').fill('石桥')
  await page.getByRole('button', { name: '搜索' }).click()
  await page.waitForURL(/\/search\?.*q=%CA%AF%C7%C5/)
  expect(await page.textContent('main')).toMatch(/与“石桥”有关.*老街石桥修缮完工/s)
}

async function upload(page) {
  const buffer = randomBytes(2_000_000)
  await page.getByLabel('说明').fill('河边的早晨')
  await page.getByLabel('照片').setInputFiles({ name: '早晨.jpg', mimeType: 'image/jpeg', buffer })
  await page.getByRole('button', { name: '上传' }).click()
  await page.waitForURL(/\/upload$/)
  expect(await page.textContent('main')).toMatch(
    new RegExp(`河边的早晨.*早晨\\.jpg.*${hash('sha256', buffer)}`, 's'),
  )
}

describe.skipIf(noBrowser)('on a phone', () => {
  test('the example leads from the menu through a list to a story, and searches in Chinese', async () => {
    const home = `http://m.qingxi.localhost:${port}`
    const page = await phonePage(browser)
    await page.goto(home)
    for (const channel of ['新闻', '本地', '城区', '老街']) await follow(page, channel)
    await page.waitForURL(`${home}/news/local/town/old-street/`)
    expect(await sidewaysScroll(page)).toBe(0)
    await page.getByRole('link', { name: '老街石桥修缮完工' }).click()
    await page.waitForURL(`${home}/news/1001.html`)
    expect(await page.textContent('h1')).toBe('老街石桥修缮完工，本周六恢复通行')
    expect(await page.textContent('main')).toContain('更多消息请看本频道。')
    expect(await page.textContent('main')).not.toMatch(/广告|阅读排行/)
    expect(await page.locator('.s-menu .s-on').allTextContents()).toEqual(['新闻', '本地', '城区', '老街'])
    expect(await widthOf(page.getByAltText('青溪山水'))).toBe(180)
    expect(await sidewaysScroll(page)).toBe(0)
    await search(page, home)
    expect(network.nodes[0].meter.counter('site_rule_misses', '').value).toBe(0)
  })

  test.each(['m.qingxi.localhost', 'bare.test'])(
    'two visitors of %s log in, and each sees their own name',
    async (domain) => {
      const home = `http://${domain}:${port}`
      const [first, second, guest] = await Promise.all([1, 2, 3].map(() => phonePage(browser)))
      await first.goto(home)
      await Promise.all([logIn(first, home, '张三'), logIn(second, home, '李四')])
      expect(await first.textContent('main')).toContain('张三，您好')
      expect(await second.textContent('main')).toContain('李四，您好')
      await upload(first)
      const names = []
      for (const page of [first, second, guest]) {
        await page.goto(home)
        names.push((await page.textContent('body')).match(/张三|李四/g))
      }
      expect(names).toEqual([['张三'], ['李四'], null])
    },
  )

  test('a file with only origin and domains gives a menu, lists, stories and search', async () => {
    const home = `http://bare.test:${port}`
    const page = await phonePage(browser)
    await page.goto(home)
    await page.locator('.s-menu').getByRole('link', { name: '新闻' }).click()
    await page.getByRole('link', { name: '老街石桥修缮完工' }).first().click()
    await page.waitForURL(`${home}/news/1001.html`)
    expect(await page.textContent('h1')).toBe('老街石桥修缮完工，本周六恢复通行')
    expect(await page.getByText('施工中还有意外的收获').isVisible()).toBe(true)
    expect(await sidewaysScroll(page)).toBe(0)
    await search(page, home)
  })
})

describe.skipIf(noBrowser || (nginx === undefined && !process.env.CI))(
  'behind nginx, as the manual sets it up',
  () => {
    let server: ReturnType<typeof spawn>, http: number, https: number

    beforeAll(async () => {
      const probes = await Promise.all([startOrigin(), startOrigin()])
      ;[http, https] = probes.map((probe) => probe.port)
      await Promise.all(probes.map((probe) => probe.stop()))
      const folder = tempFolder()
      const certificate =
        '-x509 -newkey rsa:2048 -nodes -subj /CN=m.example.com -keyout privkey.pem -out fullchain.pem'
      execFileSync('openssl', ['req', ...certificate.split(' ')], { cwd: folder, stdio: 'ignore' })
      // Only the ports and the certificate's folder differ from the manual.
      const site = /```nginx\n(.*?)```/s
        .exec(readFileSync(new URL('../../../docs/sites.md', import.meta.url), 'utf8'))[1]
        .replace('127.0.0.1:8080', `127.0.0.1:${port}`)
        .replace('listen 80;', `listen 127.0.0.1:${http};`)
        .replace('listen 443', `listen 127.0.0.1:${https}`)
        .replaceAll('/etc/ssl/m.example.com', folder)
      const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
        (kind) => `${kind}_temp_path ${folder}/${kind};`,
      )
      const config = `daemon off; master_process off; pid ${folder}/pid; events {} http { access_log off; ${paths.join(' ')}\n${site} }`
      writeFileSync(join(folder, 'nginx.conf'), config)
      server = spawn(nginx, ['-e', 'stderr', '-p', folder, '-c', 'nginx.conf'], {
        stdio: ['ignore', 'ignore', 'inherit'],
      })
      const isListening = async () => {
        const socket = connect(https, '127.0.0.1')
        return once(socket, 'connect').finally(() => socket.destroy())
      }
      await vi.waitFor(isListening, { timeout: 30_000 })
    })

    afterAll(() => server?.kill())

    test.each(['http', 'https'])('a visitor searches, logs in and uploads over %s', async (scheme) => {
      const home = `${scheme}://m.example.com:${scheme === 'http' ? http : https}`
      const page = await phonePage(browser, { ignoreHTTPSErrors: true })
      await search(page, home)
      await logIn(page, home, '王五')
      expect(await page.textContent('main')).toContain('王五，您好')
      await upload(page)
    })

    test('no other name reaches the node', async () => {
      const statusFor = async (host) =>
        (await visit({ url: `http://127.0.0.1:${http}` }, '/', { headers: { host } })).status
      expect([await statusFor('m.example.com'), await statusFor('localhost')]).toEqual([200, 421])
    })
  },
)
