import { expect, test } from 'vitest'
import { menuFor } from '../../../../src/apps/sites/screen/channels.ts'

const origin = 'http://www.example.com'
const channels = [
  { name: 'Home', url: '/' },
  {
    name: 'News',
    url: '/news/index.html',
    channels: [
      {
        name: 'Local',
        url: '/news/local/',
        channels: [{ name: 'Town', channels: [{ name: 'Wharf', url: '/wharf' }] }],
      },
    ],
  },
  { name: 'Sport', url: '/list.asp?cat=3', match: '^/match\\.asp' },
  { name: 'Films', url: '/list.asp?cat=31' },
]
const menuAt = (path) => menuFor(channels, origin, origin + path, (url) => url.slice(origin.length))

test.each([
  ['/', 'Home'],
  ['/about', ''],
  ['/newsletter', ''],
  ['/news/7.html', 'News'],
  ['/news/local/?page=2', 'News Local'],
  ['/wharf/7.html', 'News Local Town Wharf'],
  ['/list.asp?page=2&cat=31', 'Films'],
  ['/match.asp?id=1', 'Sport'],
])('%s lies under "%s"', (path, trail) => {
  expect(
    menuAt(path)
      .trail.map(({ name }) => name)
      .join(' '),
  ).toBe(trail)
})

test('the current channel and its parents are marked, and a group leads to its first child', () => {
  expect(menuAt('/wharf').trail).toMatchObject([
    { level: 1, active: true, current: false },
    { level: 2, active: true, current: false },
    { level: 3, active: true, current: false, url: '/wharf' },
    { level: 4, active: true, current: true },
  ])
  expect(menuAt('/wharf').channels.filter(({ active }) => active)).toHaveLength(1)
})
