import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core'
import { findChromium } from '../../src/files/chromium.ts'

const executablePath = findChromium()

/** Write `describe.skipIf(noBrowser)(…)`. The run then says how to get Chromium, and CI fails. */
export const noBrowser = executablePath === undefined

/**
 * Starts a Chromium that can reach loopback only. Names that end in `.test` or `.localhost`, and those in
 * `hosts`, lead to 127.0.0.1. Every other name and address fails to resolve.
 */
export function launchBrowser({ hosts = [] as string[] } = {}): Promise<Browser> {
  const rules = [
    ...['*.test', 'localhost', '*.localhost', ...hosts].map((host) => `MAP ${host} 127.0.0.1`),
    'MAP * ~NOTFOUND',
    'EXCLUDE 127.0.0.*',
  ]
  return chromium.launch({
    executablePath,
    args: [
      `--host-resolver-rules=${rules.join(', ')}`,
      '--no-proxy-server',
      '--disable-quic',
      '--disable-gpu',
    ],
  })
}

/** A new visitor, with cookies of their own, on a phone 320 px wide. Scripts are off unless turned on. */
export async function phonePage(browser: Browser, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({
    viewport: { width: 320, height: 568 },
    isMobile: true,
    hasTouch: true,
    javaScriptEnabled: false,
    ...options,
  })
  context.setDefaultTimeout(60_000)
  return context.newPage()
}

/** By how many pixels the page as a whole scrolls sideways. */
export async function sidewaysScroll(page: Page): Promise<number> {
  const width = await page.evaluate('document.documentElement.scrollWidth')
  return Math.max(0, Number(width) - (page.viewportSize()?.width ?? 0))
}
