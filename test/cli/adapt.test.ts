import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { gzipSync } from 'node:zlib'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { adapt } from '../../src/ingest/adapted-page.ts'
import { COMMAND, runCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'
import { startOrigin, type TestOrigin } from '../support/origin.ts'

const ADDRESS = 'https://example.com/news/story'
const SENTENCE = 'The café by the harbour opened again on Monday, after a winter of repairs.'
const article = (more = '') => `<!doctype html><html lang="en"><title>The harbour</title>
  <nav><a href="/">Home</a> <a href="/news">News</a> <a href="/about">About us</a></nav>
  <article><h1>The harbour</h1><p>${SENTENCE} ${SENTENCE} Read <a href="more">more</a> here.</p>${more}<p>${SENTENCE}</p></article>`

const piped = (input, ...args) => runCommand(['adapt', '-', ...args], { input })

test('a file gives its title and main text, and --all adds the rest', async () => {
  const file = join(tempFolder({ 'page.html': article() }), 'page.html')
  const main = await runCommand(['adapt', file])
  expect(main).toMatchObject({ code: 0, stderr: '' })
  expect(main.stdout).toBe(`The harbour\n\n${SENTENCE} ${SENTENCE} Read more here.\n\n${SENTENCE}\n`)
  expect((await runCommand(['adapt', pathToFileURL(file).href, '--all'])).stdout).toMatch(
    /repairs\.\n[\s\S]*About us/,
  )
})

test('JSON is what the library gives, with every block', async () => {
  const page = JSON.parse((await piped(article(), '--url', ADDRESS, '--format', 'json')).stdout)
  expect(page).toEqual(await adapt(Buffer.from(article()), { url: ADDRESS }))
  expect(page.blocks.map(({ role }) => role)).toEqual(['navigation', 'main'])
})

test('a table that fills several blocks is one table in Markdown', async () => {
  const rows = Array.from({ length: 900 }, (_, index) => `<tr><td>Boat ${index}<td>${index} t`).join('')
  const { stdout } = await piped(
    article(`<table><tr><th>Name<th>Catch${rows}</table>`),
    '--format',
    'markdown',
  )
  expect(stdout.match(/\| Name \| Catch \|/g)).toHaveLength(1)
  expect(stdout.match(/^\| Boat \d+ \| \d+ t \|$/gm)).toHaveLength(900)
})

test('links resolve against --url, else the address that the page names, else one that is warned of', async () => {
  const named = article('<link href="https://named.example/a/b" rel="canonical">')
  const markdown = (input, ...args) => piped(input, '--format', 'markdown', ...args)
  expect((await markdown(named, '--url', ADDRESS)).stdout).toContain('[more](https://example.com/news/more)')
  expect((await markdown(named)).stdout).toContain('[more](https://named.example/a/more)')
  expect(await markdown(article())).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('give it with --url'),
  })
})

test('the HTML page forbids scripts, holds none, and keeps its own anchors', async () => {
  const more =
    '<p id="here" onclick="x()">Go <a href="#here">here</a> or <a href="javascript:x()">there</a>.</p><script>x()</script>'
  const { stdout } = await piped(
    article(more).replaceAll('The harbour', 'A &lt;script&gt;'),
    '--url',
    ADDRESS,
    '--format',
    'html',
  )
  expect(stdout).toMatch(/^<!doctype html>.*Content-Security-Policy" content="default-src 'none'/)
  expect(stdout).toContain('<a href="#here">')
  expect(stdout).not.toMatch(/<script|onclick|javascript:/)
})

test.each(['text', 'markdown', 'html', 'json'])(
  'no control character of a page reaches the terminal as %s',
  async (format) => {
    const escapes = '\x1b[2J\x1b]0;title\x07\u009b31m\x08\x7f&#27;&#13;'
    const more = `<p>Before${escapes}after</p><pre>${escapes}</pre><img src="/a.png" alt="${escapes}"><meta name="author" content="A${escapes}">`
    const { stdout } = await piped(
      article(more).replaceAll('The harbour', `T${escapes}`),
      '--all',
      '--format',
      format,
    )
    expect(stdout).toContain('after')
    expect(stdout).not.toMatch(/[^\P{Cc}\n\t]/u)
  },
)

test('a file reads the same however it was saved', async () => {
  const saved = {
    'plain.html': article(),
    'windows.html': `\ufeff${article().replaceAll('\n', '\r\n')}`,
    'wide.html': Buffer.from(`\ufeff${article()}`, 'utf16le'),
    'latin.html': Buffer.from(article(), 'latin1'),
    'source.txt': article(),
  }
  const cwd = tempFolder(saved)
  const outputs = await Promise.all(Object.keys(saved).map((name) => runCommand(['adapt', name], { cwd })))
  expect(outputs[0]?.stdout).toContain('café')
  expect(new Set(outputs.map(({ stdout }) => stdout)).size).toBe(1)
})

test('in a text file, what looks like markup stays text', async () => {
  const cwd = tempFolder({ 'notes.txt': 'Notes\n\nUse <b> for *bold*.\n' })
  const { stdout } = await runCommand(['adapt', 'notes.txt', '--format', 'markdown'], { cwd })
  expect(stdout).toBe('# Notes\n\nUse \\<b> for \\*bold\\*.\n')
})

test('adapting a file loads no network, image or settings library', async () => {
  const hooks = `export async function resolve(name, context, next) {
    if (/^(@?libp2p|sharp|undici|libsql|piscina|zod|yaml)/.test(name)) throw new Error('loaded ' + name)
    return next(name, context)
  }`
  const cwd = tempFolder({
    'hooks.mjs': hooks,
    'watch.mjs': "(await import('node:module')).register('./hooks.mjs', import.meta.url)",
  })
  const launcher = [process.execPath, '--import', './watch.mjs', COMMAND]
  expect(await runCommand(['adapt', '-'], { cwd, launcher, input: article() })).toMatchObject({
    code: 0,
    stderr: '',
  })
  expect((await runCommand(['adapt', 'http://127.0.0.1:1/'], { cwd, launcher })).stderr).toContain('loaded')
})

describe('a URL', () => {
  let origin: TestOrigin
  beforeAll(async () => {
    origin = await startOrigin({
      '/old': { status: 301, headers: { location: '/frame' } },
      '/frame': '<frameset><frame src="/a/new"></frameset>',
      '/a/new': { headers: { 'content-encoding': 'gzip' }, body: gzipSync(article()) },
      '/paper': { headers: { 'content-type': 'application/pdf' }, body: '%PDF-1.7' },
    })
  })
  afterAll(() => origin.stop())
  const fetched = (path, ...args) => runCommand(['adapt', origin.url(path), ...args])

  test('is fetched through redirects and a lone frame', async () => {
    expect((await fetched('/old', '--allow-private', '--format', 'markdown')).stdout).toContain(
      `[more](${origin.url('/a/more')})`,
    )
  })

  test('passes the address guard and the host lists', async () => {
    expect(await fetched('/guarded')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--allow-private'),
    })
    expect(await fetched('/guarded', '--allow-private', '--deny-host', '127.0.0.1')).toMatchObject({
      code: 1,
    })
    expect(origin.count('/guarded')).toBe(0)
  })

  test.each([
    ['/missing', '404'],
    ['/paper', 'damaged PDF'],
  ])('%s fails, and names %s', async (path, cause) => {
    expect(await fetched(path, '--allow-private')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  })
})

test.each([
  [['missing.html'], '', 1, 'missing.html: no such file'],
  [['example.com/news'], '', 1, 'write https://example.com/news'],
  [['-'], '', 1, 'standard input is empty'],
  [['-'], gzipSync(article()), 1, 'compressed with gzip'],
  [['-'], '%PDF-1.7\n', 1, 'standard input is a damaged PDF'],
  [['-'], 'x'.repeat(20_000_001), 1, 'limit of 20 MB'],
  [['-', '--url', 'story'], article(), 2, 'not a web address'],
  [['-', '--format', 'pdf'], article(), 2, 'text, markdown, html, json'],
])('adapt %j is refused with its cause (case %#)', async (args, input, code, cause) => {
  const result = await runCommand(['adapt', ...args], { input, cwd: tempFolder() })
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(cause) })
})
