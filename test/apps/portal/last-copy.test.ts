import { afterAll, beforeAll, expect, test } from 'vitest'
import { startTestNetwork, type TestNetwork, testClock } from '../../support/network.ts'
import { startOrigin, type TestOrigin } from '../../support/origin.ts'
import { ask, read } from '../../support/reading.ts'
import { story } from '../../support/stories.ts'

const clock = testClock()
let net: TestNetwork
let origin: TestOrigin

beforeAll(async () => {
  net = await startTestNetwork({ size: 4, overrides: { clock } })
  origin = await startOrigin()
})
afterAll(() => Promise.all([net.stop(), origin.stop()]))

const down = (request) => request.socket.destroy()
const login = (cacheControl, title = 'Hotel Wi-Fi') => ({
  body: `<title>${title}</title><h1>${title}</h1><p>Please accept the terms of ${title} before you go on.</p>`,
  headers: { 'cache-control': cacheControl },
})

/** Has the network hold a good copy, and gives a way to change the origin's answer and read it two hours later. */
async function hold(path) {
  origin.routes[path] = { body: story(`Good ${path}`, 2), headers: { 'cache-control': 'max-age=3600' } }
  await read(net.nodes[0], origin.url(path))
  return async (route) => {
    origin.routes[path] = route
    clock.forward(2 * 3600_000)
    const answers = []
    for (const node of net.nodes) answers.push({ node, ...(await read(node, origin.url(path))) })
    return answers
  }
}

const copyLinks = (text) =>
  Array.from(text.matchAll(/href="([^"]*copy=[^"]*)"/g), ([, path]) => path.replaceAll('&amp;', '&'))

async function expectOneTapAway(answers, path) {
  for (const { node, text } of answers) {
    expect(text).not.toContain('part 0')
    const copy = await ask(node, copyLinks(text).at(-1))
    expect([copy.status, copy.text]).toEqual([200, expect.stringContaining(`Good ${path}, part 0`)])
    expect(copy.text).toMatch(/This copy was saved \d/)
  }
}

test.each([401, 403, 404])(
  'a %i gives the error with a link to the last copy, which stays',
  async (status) => {
    const change = await hold(`/${status}`)
    const answers = await change({ status })
    expect(answers.map((answer) => answer.status)).toEqual(Array(4).fill(status === 404 ? 404 : 502))
    await expectOneTapAway(answers, `/${status}`)
    for (const { text } of await change(down)) expect(text).toContain(`Good /${status}, part 0`)
  },
)

test.each([410, 451])('a %i retires the page', async (status) => {
  const change = await hold(`/${status}`)
  for (const route of [{ status }, down, { status: 404 }]) {
    for (const { status, text } of await change(route)) {
      expect(status).toBeGreaterThanOrEqual(400)
      expect(copyLinks(text)).toEqual([])
    }
  }
})

test("a captive portal's page links to the good copy, also once the origin is gone", async () => {
  const change = await hold('/captive')
  for (const route of [login('max-age=60'), login('max-age=60'), login('max-age=60', 'Airport'), down])
    await expectOneTapAway(await change(route), '/captive')
})

test("a captive portal's page that may not be stored links to the good copy too", async () => {
  const change = await hold('/unstored')
  await expectOneTapAway(await change(login('no-store')), '/unstored')
})

test('"fetch it now" behind a captive portal keeps the link, on a node that held nothing', async () => {
  await hold('/now')
  origin.routes['/now'] = login('max-age=60')
  const url = origin.url('/now')
  const owners = await net.nodes[0].owners.lookUp(url)
  const node = net.nodes.find(({ peerId }) => !owners.includes(peerId))
  await expectOneTapAway([{ node, ...(await ask(node, `/read?url=${url}&direct=1`)) }], '/now')
})

test('a page that was edited links to no earlier copy', async () => {
  const change = await hold('/edited')
  for (const { text } of await change(story('Good /edited', 2).replaceAll('night', 'day')))
    expect([text.includes('through the day'), copyLinks(text)]).toEqual([true, []])
})
