import { describe, expect, test } from 'vitest'
import { loggedTarget } from '../../src/apps/portal/logged-target.ts'
import { adaptPage } from '../../src/engine/adapt.ts'
import { W2mError } from '../../src/model/errors.ts'
import {
  earlierCopies,
  fateOfLastCopy,
  isDigestSafe,
  mayShare,
  secrecyOf,
  sharesAlmostNothing,
} from '../../src/model/sharing.ts'
import { contentsOf } from '../../src/model/snapshot/contents.ts'
import { errorForStatus } from '../../src/origin/faults.ts'
import { story } from '../support/stories.ts'

const SITE = 'https://a.example'

describe('an address', () => {
  test.each([
    '/reset?token=9fK2xQ7LmZ04aBcD',
    '/reset?TOKEN=abc',
    '/callback?code=482913',
    '/door?pin=12',
    '/feed?apiKey=summer-house',
    '/report.pdf?X-Amz-Expires=60&X-Amz-Signature=5d41',
    '/users/confirmation?confirmation_token=tomato',
    '/page;jsessionid=ED5DD586',
    '/view?a=1;sig=77ab',
    '/view?t=Vq8Zt3Lw0pXy7RkN2mHs',
    '/view?Vq8Zt3Lw0pXy7RkN2mHs',
    '/view?id=0b9c2f0e-7c1d-4a53-9f43-2f1d6a7b8c90',
    '/login?next=%2Freset%3Ftoken%3Dabc',
    '/out?to=https%3A%2F%2Fb.example%2F%3Fkey%3D12345',
  ])('%s is a secret', (path) => expect(secrecyOf(SITE + path)).toBe('secret'))

  test.each([
    '/share/Vq8Zt3Lw0pXy7RkN2mHs5DfJ9bCe',
    '/d/1aB-x9_Qr4Zk-7Lm2_Pw8Yt/edit',
    '/i/5d41402abc4b2a76b9719d911017c592.jpg',
    '/order/0b9c2f0e-7c1d-4a53-9f43-2f1d6a7b8c90',
    '/invite/k3v9x2mq',
    '/reset/MQ/c3k9zq-5d41402abc4b2a76b9719d911017c592/',
  ])('%s is doubtful', (path) => expect(secrecyOf(SITE + path)).toBe('doubtful'))

  test.each([
    '/',
    '/news/2026/how-the-ferry-crossed-5d41402abc4b2a76b9719d911017c592',
    '/wiki/Donaudampfschifffahrtsgesellschaft',
    '/2017/publizistische-sorgfaltspflicht',
    '/api/XMLHttpRequestEventTarget',
    '/wiki/%E4%B8%AD%E5%8D%8E%E4%BA%BA%E6%B0%91%E5%85%B1%E5%92%8C%E5%9B%BD',
    '/status/1234567890123456789',
    '/watch?v=dQw4w9WgXcQ',
    '/search?q=reset+token&keyword=monkey&country_code=DEUT&code=de',
    '/shop?gclid=Vq8Zt3Lw0pXy7RkN2mHs5DfJ9bCe',
    '/login?next=%2Fnews',
  ])('%s is ordinary', (path) => expect(secrecyOf(SITE + path)).toBe('ordinary'))

  test('with a password is a secret', () => expect(secrecyOf('https://ann:pw@a.example/')).toBe('secret'))

  test('is looked up by its digest only if it cannot be guessed', () => {
    expect(isDigestSafe(`${SITE}/share/Vq8Zt3Lw0pXy7RkN2mHs5DfJ9bCe`)).toBe(true)
    expect(isDigestSafe(`${SITE}/door?pin=4711&gclid=Vq8Zt3Lw0pXy7RkN2mHs5DfJ9bCe`)).toBe(false)
  })

  test.each([
    ['ordinary', { shared: true, freshForMs: 0 }, true],
    ['ordinary', { shared: false, isPublic: true, freshForMs: 1 }, false],
    ['doubtful', { shared: true, freshForMs: 1 }, false],
    ['doubtful', { shared: true, isPublic: true, freshForMs: 1 }, true],
    ['doubtful', { shared: true, isPublic: true, freshForMs: 0 }, false],
    ['secret', { shared: true, isPublic: true, freshForMs: 1 }, false],
  ])('that is %s and answers %j is shared: %s', (secrecy, answer, expected) => {
    expect(mayShare(secrecy, answer)).toBe(expected)
  })
})

test.each([
  ['/read?url=a.example/news&images=none', true],
  [`/read?url=${SITE}/news&blockid=koh4tyjgo53lv6xkm2e6xjfoub72c222.1`, true],
  ['/api/blocks/koh4tyjgo53lv6xkm2e6xjfoub72c222.1', true],
  ['/read?url=a.example/reset%3Ftoken%3Dhush', false],
  ['/read?url=a.example/reset?user=7&token=hush', false],
  ['/read?url=a.example/%23access_token=hush', false],
  ['/read?url=https://ann:hush@a.example/', false],
  [`/image?url=${SITE}/hush.png&secret=1`, false],
  [`/form/${Buffer.from(`${SITE}/go`).toString('base64url')}?token=hush`, false],
  ['/reset?token=hush', false],
])('the log may have %s: %s', (target, isLogged) => {
  expect(loggedTarget(target)).toEqual(isLogged ? target : expect.stringMatching(/^[/a-z?]+\[secret\]$/))
})

test('a failed fetch shows, links to or retires the last copy', () => {
  const fate = (status) => fateOfLastCopy(errorForStatus({ url: SITE, status }))
  expect([401, 403, 404].map((status) => fate(status))).toEqual(['link', 'link', 'link'])
  expect([410, 451].map((status) => fate(status))).toEqual(['retire', 'retire'])
  expect([429, 500, 503].map((status) => fate(status))).toEqual(['show', 'show', 'show'])
  expect(fateOfLastCopy(new W2mError('bot-check', '', { originStatus: 403 }))).toBe('show')
})

describe('a new snapshot', () => {
  const of = (html) => contentsOf(adaptPage(html, { url: `${SITE}/` }).snapshot)
  const good = of(story('Ferry'))
  const login = (title) =>
    of(`<title>${title}</title><p>Please accept the terms of network ${title} to go on.`)

  test('shares almost nothing with the last if it is another page, whatever its title', () => {
    expect(sharesAlmostNothing(login('Wi-Fi'), good)).toBe(true)
    expect(sharesAlmostNothing(login('Ferry'), good)).toBe(true)
  })

  test('shares enough after an edit, or under a new title', () => {
    expect(sharesAlmostNothing(of(story('Ferry').replaceAll('night', 'day')), good)).toBe(false)
    expect(sharesAlmostNothing(of(story('Ferry').replace(/(?<=>)Ferry(?=<)/g, 'Barge')), good)).toBe(false)
  })

  test('links to the good copy through any number of login pages, for thirty days', () => {
    let last = { record: { snapshot: good.snapshot, fetchedAt: 0 }, contents: good }
    for (const title of ['A', 'A', 'B', 'C', 'D', 'E']) {
      const contents = login(title)
      const earlier = earlierCopies(contents, last, 1000)
      expect(earlier.at(-1).snapshot).toBe(good.snapshot)
      last = { record: { snapshot: contents.snapshot, fetchedAt: 1000, earlier }, contents }
    }
    expect(last.record.earlier.map(({ title }) => title)).toEqual(['D', 'C', 'Ferry'])
    expect(earlierCopies(last.contents, last, 31 * 24 * 3600_000)).toEqual([])
  })
})
