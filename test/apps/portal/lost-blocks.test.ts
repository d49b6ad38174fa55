import { expect, test } from 'vitest'
import { parsePageUrl } from '../../../src/model/page-url.ts'
import { buildSnapshot } from '../../../src/model/snapshot/snapshot.ts'
import { article, block, useReading } from './reading.ts'

const reading = useReading()

/** Enters a page of 20 blocks whose last one no peer holds. Its origin has another page by now. */
async function publishWithLoss(path: string) {
  const url = parsePageUrl(reading.origin.url(path))
  const head = { url, engine: 'test', kind: 'page', title: 'Old', language: 'en', direction: 'ltr' }
  const { id, rows } = buildSnapshot(
    head,
    Array.from({ length: 20 }, (_, index) => block('main', '', `<p>old ${index}</p>`)),
  )
  const made = {
    snapshot: { id, rows: rows.slice(0, -1) },
    freshForMs: 3600_000,
    shared: true,
    sourceBytes: 1,
  }
  await reading.network.nodes[0].home.publish(url, made)
  reading.origin.routes[path] = article('New')
  return id
}

test('a lost block of a page that has changed gives the new page, with a notice', async () => {
  const id = await publishWithLoss('/block')
  expect((await reading.read('/block', `&blockid=${id}.19`)).main).toContain('old 18')
  const { status, text } = await reading.read('/block', `&blockid=${id}.20`)
  expect(status).toBe(200)
  expect(text).toMatch(/The page has changed.*Paragraph 0 of New/)
})

test('a whole page that fails part of the way says so where it stops', async () => {
  await publishWithLoss('/whole')
  const { text, headers, link } = await reading.read('/whole', '&view=all')
  expect(text).toMatch(/old 15.*The rest of the page is missing/)
  expect(headers['cache-control']).toBe('no-store')
  expect((await reading.get(link('Try again'))).main).toContain('Paragraph 0 of New')
})
