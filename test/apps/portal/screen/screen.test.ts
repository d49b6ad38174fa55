import { createHash } from 'node:crypto'
import { describe, expect, test } from 'vitest'
import { HEADER_BYTES, MAX_FIRST_SCREEN_BYTES } from '../../../../src/apps/portal/screen/screen.ts'
import { block, useReading } from '../reading.ts'

const reading = useReading()

/** Text that does not compress. */
function noise(length: number, seed: string | number): string {
  return createHash('shake256', { outputLength: length })
    .update(String(seed))
    .digest('base64url')
    .slice(0, length)
}

function hanzi(length: number, seed: string | number): string {
  const bytes = createHash('shake256', { outputLength: 2 * length })
    .update(String(seed))
    .digest()
  return Array.from({ length }, (_, index) =>
    String.fromCharCode(0x4e00 + (bytes.readUInt16LE(2 * index) % 20_000)),
  ).join('')
}

const fullBlock = block('main', '', `<p>START ${hanzi(2990, 'text')}</p>`)
const asides = Array.from({ length: 31 }, (_, index) =>
  block('aside', hanzi(80, index), `<p>aside ${index}</p>`),
)
const long = { title: hanzi(300, 'title'), author: hanzi(300, 'author') }

describe.each(['identity', 'gzip', 'br'])('a first screen in %s fits the first flight', (encoding) => {
  const headers = { 'accept-encoding': encoding }

  async function expectToFit(path: string, pieces, head = {}) {
    await reading.publish(path, pieces, head)
    const screen = await reading.read(path, '&images=normal', headers)
    const usual = await reading.read(path, '', headers)
    // Its words take the most bytes.
    const arabic = await reading.read(path, '', { ...headers, 'accept-language': 'ar' })
    for (const { status, wireBytes, bodyBytes } of [screen, usual, arabic]) {
      expect(status).toBe(200)
      expect(wireBytes).toBeLessThanOrEqual(MAX_FIRST_SCREEN_BYTES)
      expect(wireBytes - bodyBytes).toBeLessThanOrEqual(HEADER_BYTES)
    }
    return screen
  }

  test('with a full block and 32 long labels, all of which its outline still has', async () => {
    const { main, link } = await expectToFit(`/labels-${encoding}`, [fullBlock, ...asides])
    expect(main).toContain('START')
    expect((await reading.get(link('Outline'))).document.querySelectorAll('main a')).toHaveLength(32)
  })

  test('with an address of 8 KB, and its links still work', async () => {
    const path = `/${noise(8000, encoding)}`
    const { main, link } = await expectToFit(path, [fullBlock, ...asides])
    expect(main).toContain('START')
    expect((await reading.get(link('Next'))).main).toContain('aside 0')
    expect((await reading.get(link('Whole page'))).main).toContain('aside 30')
    expect((await reading.get(link('Original'))).link('Open it')).toBe(reading.origin.url(path))
  })

  test('with a long title and author, and a next page of 8 KB', async () => {
    const next = reading.origin.url(`/${noise(8000, 'next')}`)
    await expectToFit(`/next-${encoding}`, [fullBlock, ...asides], { ...long, next })
  })

  test("with a peer's block far past the budget, which is then one tap away", async () => {
    const { link } = await expectToFit(
      `/huge-${encoding}`,
      [block('main', '', `<p>START ${noise(60_000, 'huge')}</p>`)],
      long,
    )
    expect((await reading.get(link('Read it'))).main).toContain('START')
  })

  test('as an error page for an address of 8 KB', async () => {
    const { status, wireBytes } = await reading.read(
      `/?${'&'.repeat(4000)}${noise(4000, encoding)}`,
      '',
      headers,
    )
    expect(status).toBe(404)
    expect(wireBytes).toBeLessThanOrEqual(MAX_FIRST_SCREEN_BYTES)
  })
})
