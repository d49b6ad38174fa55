import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { useReading } from './reading.ts'

const reading = useReading()
const download = (path: string, headers = {}) => reading.get(reading.pathOf(path, '/file'), headers)

test('a file shows its type and size, and then comes as a download, byte for byte', async () => {
  const body = Buffer.from(Array.from({ length: 250_000 }, (_, index) => index % 251))
  reading.origin.routes['/%E6%8A%A5%E5%91%8A.pdf'] = {
    body,
    headers: { 'content-type': 'application/pdf', 'set-cookie': 'a=b' },
  }
  const { main, link } = await reading.read('/报告.pdf')
  expect(main).toMatch(/报告.pdf.*application\/pdf.*250 kB/)
  const file = await reading.get(link('Download'))
  expect(file.body.equals(body)).toBe(true)
  expect(file.headers).toMatchObject({
    'content-type': 'application/pdf',
    'content-disposition': `attachment; filename="__.pdf"; filename*=UTF-8''%E6%8A%A5%E5%91%8A.pdf`,
  })
  expect(file.headers['set-cookie']).toBeUndefined()
})

test.each(['text/html', 'text/javascript', 'image/svg+xml', 'text/css'])(
  '%s never leaves under its own type',
  async (type) => {
    reading.origin.routes['/active'] = { body: 'alert(1)', headers: { 'content-type': type } }
    expect((await download('/active')).headers).toMatchObject({
      'content-type': 'application/octet-stream',
      'x-content-type-options': 'nosniff',
    })
  },
)

test('a download can be taken up again, and keeps a coding that the origin insists on', async () => {
  reading.origin.routes['/part'] = (request, response) =>
    response.writeHead(206, { 'content-range': 'bytes 5-9/10' }).end(request.headers.range)
  expect(await download('/part', { range: 'bytes=5-' })).toMatchObject({
    status: 206,
    text: 'bytes=5-',
    headers: { 'content-range': 'bytes 5-9/10' },
  })
  reading.origin.routes['/coded'] = { body: gzipSync('plain'), headers: { 'content-encoding': 'gzip' } }
  expect((await download('/coded')).text).toBe('plain')
})

test('a file past the limit is refused before its bytes, whole or in parts', async () => {
  reading.origin.routes['/vast'] = (_request, response) =>
    response.writeHead(200, { 'content-type': 'application/zip', 'content-length': 100_000_001 }).write('PK')
  reading.origin.routes['/vast-part'] = {
    status: 206,
    headers: { 'content-range': 'bytes 0-0/100000001' },
    body: 'x',
  }
  for (const path of ['/vast', '/vast-part']) {
    expect(await download(path)).toMatchObject({ status: 413, main: expect.stringContaining('100 MB') })
  }
  const { link } = await reading.read('/vast')
  expect([link('Download'), link('Open the original')]).toEqual([undefined, reading.origin.url('/vast')])
})

test('a download that the origin breaks off is broken off, and a missing file is named', async () => {
  reading.origin.routes['/cut'] = (_request, response) => response.write('half', () => response.destroy())
  await expect(download('/cut').then(({ status }) => expect(status).toBe(200))).rejects.toThrow()
  expect((await download('/missing')).status).toBe(404)
})

test('a download keeps the name that its origin gave', async () => {
  reading.origin.routes['/get'] = (_request, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename="Bericht M\xe4rz.pdf"' }).end()
  expect((await download('/get')).headers['content-disposition']).toBe(
    `attachment; filename="Bericht M_rz.pdf"; filename*=UTF-8''Bericht%20M%C3%A4rz.pdf`,
  )
})

test('a download that fails offers the original, and another try', async () => {
  reading.origin.routes['/down.zip'] = { status: 500 }
  const { status, link, text } = await download('/down.zip')
  expect([status, link('Open the original')]).toEqual([502, reading.origin.url('/down.zip')])
  expect(text).toContain(`value="${reading.origin.url('/down.zip')}"`)
})
