import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { Workers } from '../../../src/workers/workers.ts'
import { tempFolder } from '../../support/folder.ts'
import { startTestNetwork } from '../../support/network.ts'
import { startOrigin } from '../../support/origin.ts'
import { article, DOMAIN, keptLog, nextLink, siteFolder, visit } from './support.ts'

const workers = new Workers(1)
afterAll(() => workers.stop())

async function start(size, site = {}, files = {}, settings = {}) {
  const origin = await startOrigin({
    '*': (request, response) => response.setHeader('content-type', 'text/html').end(article(request.url)),
  })
  const folder = siteFolder({ origin: origin.url(''), ...site }, files)
  const { log, messages } = keptLog()
  const network = await startTestNetwork({
    size,
    settings: { sites: folder, ...settings },
    overrides: { log, workers },
  })
  onTestFinished(() => network.stop().then(origin.stop))
  return { origin, folder, messages, network, nodes: network.nodes }
}

const countOf = (nodes, name) => nodes.reduce((sum, { meter }) => sum + meter.counter(name, '').value, 0)

test('nodes with the same site file fetch and adapt a page once between them', async () => {
  const { origin, nodes } = await start(4, { cacheSeconds: 300 })
  origin.routes['/long'] = article(
    'Long',
    '<p>The tide turns twice a day, a little later each time.</p>'.repeat(400),
  )
  await visit(nodes[0], '/long')
  const firsts = await Promise.all(nodes.map(async (node) => (await visit(node, '/long')).text))
  const seconds = await Promise.all(nodes.map(async (node) => (await visit(node, nextLink(firsts[0]))).text))
  expect([new Set(firsts).size, new Set(seconds).size]).toEqual([1, 1])
  expect(seconds[0]).toContain('rel="prev"')
  expect([origin.count(), countOf(nodes, 'snapshots_made')]).toEqual([1, 1])
})

test('a node with another site file shares nothing, and one with none fetches nothing', async () => {
  const { origin, network, nodes } = await start(1)
  const other = await network.add({ sites: siteFolder({ origin: origin.url(''), name: 'Other' }) })
  const plain = await network.add({ sites: undefined })
  await network.settled()
  for (const path of ['/a', '/b', '/c', '/d']) {
    expect((await visit(nodes[0], path)).text).not.toContain('Other')
    expect((await visit(other, path)).text).toContain('Other')
    expect(origin.count(path)).toBe(2)
  }
  expect(countOf([plain], 'origin_requests')).toBe(0)
})

test('an origin that drips a page is given up at the time limit', async () => {
  const { origin, nodes } = await start(1, {}, {}, { fetchTimeoutSeconds: 2 })
  origin.routes['/drip'] = (_, response) => {
    response.writeHead(200, { 'content-type': 'text/html' })
    const timer = setInterval(() => response.write('<p>'), 50)
    response.on('close', () => clearInterval(timer))
  }
  expect((await visit(nodes[0], '/drip')).status).toBe(504)
})

test('a redirect between two names of the origin is followed, since the visitor has one for both', async () => {
  const twin = await startOrigin({ '/a': article('Twin') })
  onTestFinished(twin.stop)
  const { origin, nodes } = await start(1, { replaceDomains: { [twin.url('')]: DOMAIN } })
  origin.routes['/a'] = { status: 301, headers: { location: twin.url('/a') } }
  for (const headers of [{}, { cookie: 'a=b' }])
    expect((await visit(nodes[0], '/a', { headers })).text).toContain('<h1>Twin')
})

test('in a network, no session reaches a second visitor', async () => {
  const { origin, nodes } = await start(3)
  let sessions = 0
  origin.routes['/login'] = (request, response) => {
    const id = request.headers.cookie ?? `SID=${++sessions}`
    response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': id }).end(article(id))
  }
  const round = () => Promise.all([...nodes, ...nodes].map((node) => visit(node, '/login')))
  const answers = await round()
  answers.push(...(await round()))
  expect(origin.count()).toBe(12)
  for (const { headers, text } of answers) expect(text).toContain(`<h1>${headers['set-cookie'][0]}</h1>`)
  expect(new Set(answers.map(({ headers }) => headers['set-cookie'][0])).size).toBe(12)

  const requests = nodes.map((node) => countOf([node], 'origin_requests'))
  await visit(nodes[0], '/story', { headers: { cookie: 'SID=1' } })
  expect(nodes.map((node, index) => countOf([node], 'origin_requests') - requests[index])).toEqual([1, 0, 0])
})

test('a site reaches its own private origin, and through it nothing else', async () => {
  const { origin, nodes } = await start(1, {}, {}, { allowPrivate: false })
  const other = await startOrigin()
  onTestFinished(other.stop)
  origin.routes['/'] = article('Home', `<p><img src="${other.url('/a.jpg')}" width="400" height="300"></p>`)
  origin.routes['/away'] = { status: 302, headers: { location: other.url('/') } }
  const [, image] = /<img src="([^"]*)"/.exec((await visit(nodes[0], '/')).text)
  expect((await visit(nodes[0], image.replace('&amp;', '&'))).status).toBe(302)
  expect((await visit(nodes[0], '/away')).headers.location).toBe(other.url('/'))
  expect((await visit(nodes[0], `//127.0.0.1:${other.port}/`)).text).toContain(
    `<h1>//127.0.0.1:${other.port}/`,
  )
  expect(other.count()).toBe(0)
})

test('edits load without a restart, and a bad one leaves the last good version serving', async () => {
  const { origin, folder, messages, nodes } = await start(
    1,
    { layout: 'layout' },
    { 'layout.liquid': 'One {{ site.name }}' },
  )
  const read = async (host = DOMAIN) => (await visit(nodes[0], '/', { headers: { host } })).text
  const save = (name, text) => writeFileSync(join(folder, name), text)
  const site = (more) => `origin: ${origin.url('')}\nlayout: layout\n${more}`
  expect(await read()).toBe(`One ${DOMAIN}`)
  save('layout.liquid', 'Two {{ site.name }}')
  await expect.poll(read).toBe(`Two ${DOMAIN}`)

  save('site.yaml', site(`domains: [${DOMAIN}]\nnmae: Ferry`))
  await expect.poll(() => messages.join('\n')).toMatch(/site\.yaml:4: .*did you mean "name"/)
  save('layout.liquid', '\n{% if %}')
  save('site.yaml', site(`domains: [${DOMAIN}]\nname: Ferry`))
  await expect.poll(() => messages.join('\n')).toMatch(/layout\.liquid:2: /)
  expect(await read()).toBe(`Two ${DOMAIN}`)
  save('layout.liquid', 'Three {{ site.name }}')
  await expect.poll(read).toBe('Three Ferry')

  save('new.yaml', site('domains: [new.test]'))
  await expect.poll(() => read('new.test')).toBe('Three new.test')
  rmSync(join(folder, 'site.yaml'))
  await expect.poll(read).not.toContain('Three')
})

test('a rule that stops matching is logged and counted, and the reader still gets the page', async () => {
  const blocks = { story: { before: '<div id="story">', after: '</div>' } }
  const { messages, nodes } = await start(1, { rules: [{ url: '^/news/', blocks }] })
  for (const headers of [{}, { cookie: 'a=b' }]) {
    expect((await visit(nodes[0], '/news/1', { headers })).text).toContain('seven minutes')
  }
  expect(countOf(nodes, 'site_rule_misses')).toBe(2)
  expect(messages.filter((message) => /rule 1 .*"story".*"before" marker/.test(message))).toHaveLength(1)
  const usage = () => nodes[0].meter.rowsToday('site').find(({ who }) => who === DOMAIN)
  await expect.poll(usage).toMatchObject({ requests: 2 })
})

test('an origin that leads back to the site is an error, not a loop', async () => {
  const { folder, nodes } = await start(1)
  writeFileSync(join(folder, 'loop.yaml'), `origin: ${nodes[0].url}\ndomains: [127.0.0.1]`)
  const read = () => visit(nodes[0], '/', { headers: { host: '127.0.0.1' } })
  await expect.poll(async () => (await read()).status).toBe(502)
  expect((await read()).text).toContain('leads back')
})

test('a node whose only site file is bad does not start', async () => {
  const network = await startTestNetwork({ size: 0 })
  onTestFinished(network.stop)
  await expect(network.add({ sites: tempFolder({ 'a.yaml': 'origin: 1' }) })).rejects.toThrow(/a\.yaml:1: /)
  await expect(network.add({ sites: join(tempFolder(), 'gone') })).rejects.toThrow(/no such file or folder/)
})
