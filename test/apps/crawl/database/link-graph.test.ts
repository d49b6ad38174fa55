import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { readLinkGraph } from '../../../../src/apps/crawl/database/link-graph.ts'
import { writeGraphDatabase } from '../graph-database.ts'

test('every address and link is read once, and fetched pages are told from those only seen', () => {
  const folder = mkdtempSync(join(tmpdir(), 'w2m-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const pages = Array.from({ length: 4500 }, (_, index) => `http://a.test/${index}`)
  const links = pages.map((url, index) => [url, pages[index + 1] ?? 'http://b.test/'])
  writeGraphDatabase(join(folder, 'crawl.db'), pages, links)

  const [urls, unfetched, read] = [new Map(), [], []]
  readLinkGraph(join(folder, 'crawl.db'), {
    page: (id, url, fetched) => urls.set(id, url) && (fetched || unfetched.push(url)),
    link: (from, to) => read.push([urls.get(from), urls.get(to)]),
  })
  expect(read).toEqual(links)
  expect(unfetched).toEqual(['http://b.test/'])
})
