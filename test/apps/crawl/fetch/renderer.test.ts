import { expect, onTestFinished, test } from 'vitest'
import { noBrowser } from '../../../support/browser.ts'
import { startTestNetwork } from '../../../support/network.ts'
import { crawlWith, pathOf, redirect, site } from '../crawling.ts'

test.skipIf(noBrowser)(
  "a page's scripts run on the starter, and reach only what its guard allows",
  async () => {
    const barred = await site({ '*': 'secret' })
    const script = `
    const barred = '${barred.url()}'
    for (const url of [barred, '/detour', '/private']) fetch(url, { mode: 'no-cors' }).catch(() => {})
    new Image().src = barred
    new WebSocket(barred.replace('http', 'ws'))
    new Worker(URL.createObjectURL(new Blob([\`fetch('\${barred}'); new WebSocket('\${barred.replace('http', 'ws')}')\`])))
    navigator.sendBeacon(barred, 'x')
    fetch('/api', { method: 'POST', body: 'page=1' }).then((answer) => answer.json()).then((goods) => {
      document.querySelector('ul').innerHTML = goods.map(([name, price]) => \`<li><a href="/item/\${price}">\${name}</a> <b>¥\${price}</b></li>\`).join('')
      location.href = barred
    })`
    const origin = await site({
      '/robots.txt': 'User-agent: *\nDisallow: /private',
      '/': `<link rel="prefetch" href="${barred.url()}"><ul></ul><iframe src="${barred.url()}"></iframe><script src="/app.js"></script>`,
      '/app.js': { headers: { 'content-type': 'text/javascript' }, body: script },
      '/detour': redirect(barred.url()),
      '/api': {
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify([
          ['茶壶', 86],
          ['茶杯', 12],
        ]),
      },
    })
    const settings = { http: false, acceptCrawls: true, allowHost: `127.0.0.1:${origin.port}` }
    const network = await startTestNetwork({ size: 3, settings })
    onTestFinished(() => network.stop())

    const { rows } = await crawlWith(network.nodes[0], {
      sources: [{ start: origin.url(), category: 'Tea', render: true }],
    })
    expect((await rows('records')).map((record) => [record.title, record.price, pathOf(record)])).toEqual([
      ['茶壶', 86, '/item/86'],
      ['茶杯', 12, '/item/12'],
    ])
    expect(await rows('pages')).toMatchObject([{ peer: network.nodes[0].peerId }])
    expect(origin.paths().sort()).toEqual(['/', '/api', '/app.js', '/detour'])
    expect(barred.count()).toBe(0)
  },
)

test.skipIf(noBrowser)('each #!/ route is a page of its own, where scripts run', async () => {
  const origin = await site({
    '/': `<a href="#!/tea">Tea</a> <a href="/#/cups">Cups</a> <a href="#top">Top</a> <a href="#!/">Home</a>
      <script>document.title = 'At ' + location.hash</script>`,
  })
  const network = await startTestNetwork({ size: 1, settings: { http: false } })
  onTestFinished(() => network.stop())
  const crawl = async (render) => {
    const { rows } = await crawlWith(network.nodes[0], { sources: [{ start: origin.url(), render }] })
    return (await rows('pages')).map((page) => [pathOf(page), page.title])
  }
  expect(await crawl(true)).toEqual([
    ['/', 'At'],
    ['/#!/tea', 'At #!/tea'],
    ['/#/cups', 'At #/cups'],
  ])
  expect(await crawl(false)).toHaveLength(1)
})
