import { afterAll, beforeAll, expect, test } from 'vitest'
import { file } from '../../src/ingest/formats/file.ts'
import { FORMATS, formatOf, wantsBody } from '../../src/ingest/formats/index.ts'
import { page } from '../../src/ingest/formats/page.ts'
import { Pipeline } from '../../src/ingest/pipeline.ts'
import { referencesOf } from '../../src/ingest/references.ts'
import { parsePageUrl } from '../../src/model/page-url.ts'
import { contentsOf } from '../../src/model/snapshot/contents.ts'
import { defaultSettings } from '../../src/node/settings.ts'
import { Origins } from '../../src/origin/origins.ts'
import { Meter } from '../../src/usage/meter.ts'
import { Workers } from '../../src/workers/workers.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'

const GUIDE = `<title>Guide</title><nav><a href="/">Home</a></nav><h1>Guide</h1>
  <p>The ferry leaves at nine. See <a href="tides.html#spring">the tides</a> or <a href="mailto:a@b.test">write</a>.
  <p><img src="map.png" width="600" height="400" alt="Map">`

const origins = new Origins(
  { meter: new Meter({ clock: Date }, {}), clock: Date },
  { ...defaultSettings(), allowPrivate: true },
)
const workers = new Workers(1)
const pipeline = new Pipeline(origins, workers)
let origin: TestOrigin
const at = (path) => parsePageUrl(origin.url(path))

beforeAll(async () => {
  origin = await startOrigin({
    '/old': { status: 301, headers: { location: '/framed' } },
    '/framed': '<frameset><frame src="/guide"></frameset>',
    '/guide': { status: 301, headers: { location: '/guide/' } },
    '/guide/': ({ headers }, response) =>
      headers['if-none-match'] === '"1"'
        ? response.writeHead(304).end()
        : response.writeHead(200, { 'content-type': 'text/html', etag: '"1"' }).end(GUIDE),
    '/tables.zip': { headers: { 'content-type': 'application/zip' }, body: 'PK' },
  })
})

afterAll(() => Promise.all([origin.stop(), origins.stop(), workers.stop()]))

test('redirects and stand-ins lead to the page, whose snapshot has its links and pictures', async () => {
  const { snapshot } = await pipeline.ingest({ url: at('/old') })
  const { links, pictures } = referencesOf(snapshot)
  expect(contentsOf(snapshot).head.url).toBe(at('/guide/'))
  expect(links.toSorted()).toEqual(['/', '/guide/tides.html'].map(at))
  expect(pictures).toEqual([at('/guide/map.png')])
})

test('a page is revalidated, unless another engine converted it', async () => {
  const { snapshot, ...first } = await pipeline.ingest({ url: at('/old') })
  const again = (engine) =>
    pipeline.ingest({ url: at('/old'), previous: { ...first, url: at('/guide/'), engine } })
  expect(await again(page.engine)).toMatchObject({ snapshot: 'unchanged' })
  expect((await again('0')).snapshot.id).toBe(snapshot.id)
})

test('bytes out of an archive give the snapshot that a download gives', async () => {
  const url = at('/guide/')
  const converted = await pipeline.convert({ url, contentType: 'text/html', bytes: Buffer.from(GUIDE) })
  expect(converted.snapshot.id).toBe((await pipeline.ingest({ url })).snapshot.id)
})

test('what no format reads is described as a file', async () => {
  const { snapshot } = await pipeline.ingest({ url: at('/tables.zip') })
  expect(contentsOf(snapshot).head).toMatchObject({ kind: 'file', title: 'tables.zip', size: 2 })
})

test('a format in the list is chosen by its type, or by its first bytes whatever the type', () => {
  const chart = { ...page, accepts: (type) => type === 'application/x-chart', signature: /^CHART/ }
  const formats = [chart, ...FORMATS]
  const chosen = (contentType, text) => formatOf({ contentType, bytes: Buffer.from(text) }, formats)
  expect(chosen('application/x-chart', '')).toBe(chart)
  expect(chosen('text/html', 'CHART 1')).toBe(chart)
  expect(chosen('text/html', '<p>')).toBe(page)
  expect(chosen('application/zip', 'PK')).toBe(file)
  const isWanted = wantsBody({ contentType: 'application/octet-stream' }, formats)
  expect(['CHART', 'PK'].map((start) => isWanted(Buffer.from(start)))).toEqual([true, false])
})
