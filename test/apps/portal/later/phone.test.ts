import { expect, onTestFinished, test } from 'vitest'
import { launchBrowser, noBrowser, phonePage, sidewaysScroll } from '../../../support/browser.ts'
import { spawnNode } from '../../../support/command.ts'
import { startOrigin } from '../../../support/origin.ts'
import { article } from '../reading.ts'

test.skipIf(noBrowser)('a phone on plain HTTP asks for a page, and reads it after kill -9', async () => {
  const closed = await startOrigin()
  await closed.stop()
  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const start = async (data = undefined) => {
    const node = await spawnNode(['--portal-host', 'node.test'], { data })
    onTestFinished(() => node.stop('SIGKILL'))
    // Under this name Chromium sends `Origin: null` and no `Sec-Fetch-Site`, as it does on a school's network.
    return { ...node, url: node.url.replace('127.0.0.1', 'node.test') }
  }
  const first = await start()
  const tab = await phonePage(browser)
  await tab.goto(`${first.url}/read?url=${closed.url('/story')}`)
  expect(await sidewaysScroll(tab)).toBe(0)
  await tab.getByRole('button', { name: 'Fetch it later' }).click()
  await tab.getByRole('heading', { name: 'Your page has not come yet' }).waitFor()
  expect(await sidewaysScroll(tab)).toBe(0)
  const ticket = new URL(tab.url()).pathname
  await first.stop('SIGKILL')

  const origin = await startOrigin({ '/story': article('The ferry') }, { port: closed.port })
  const second = await start(first.data)
  const status = async () => (await tab.goto(second.url + ticket)).text()
  await expect.poll(status, { timeout: 60_000, interval: 500 }).toContain('Your page has come')
  await origin.stop()
  await tab.getByRole('link', { name: 'Read', exact: true }).click()
  await tab.getByText('Paragraph 0 of The ferry').waitFor()
})
