import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startDemoSite } from '../../src/tools/demo/site.ts'
import { runCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'

let demo: Awaited<ReturnType<typeof startDemoSite>>

beforeAll(async () => {
  demo = await startDemoSite()
})

afterAll(() => demo.stop())

test('check passes the examples, and names each bad file with its line', async () => {
  const good = await runCommand(['site', 'check', 'examples/sites'])
  expect(good).toMatchObject({ code: 0, stdout: expect.stringMatching(/qingxi\.yaml: good.*4 rules/) })
  const cwd = tempFolder({
    'a.yaml': 'origin: http://a.test\ndomain: m.a.test',
    'b.yaml': 'domains: m.b.test',
  })
  const bad = await runCommand(['site', 'check', 'a.yaml', 'b.yaml'], { cwd })
  expect(bad).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/a\.yaml:2: .*did you mean "domains".*\n.*b\.yaml:1: origin: is missing/),
  })
})

test('a drafted file has the page’s channels, and its preview shows the list', async () => {
  const draft = await runCommand(['site', 'draft', `${demo.urls.news}/news/`])
  expect(draft.stdout).toMatch(/name: 老街, url: \/news\/local\/town\/old-street\//)
  const file = join(tempFolder(), 'site.yaml')
  writeFileSync(file, draft.stdout)
  const preview = await runCommand(['site', 'preview', file, 'http://m.localhost/news/', '--json'])
  const { version, shownBy, blocks } = JSON.parse(preview.stdout)
  expect([preview.code, version, shownBy, blocks.headlines.items.length]).toEqual([0, 1, 'rule', 6])
  expect(blocks.headlines.items[0]).toEqual({
    title: '老街石桥修缮完工，本周六恢复通行',
    link: `${demo.urls.news}/news/1001.html`,
    image: `${demo.urls.news}/pictures/1001.jpg`,
    summary: expect.stringMatching(/^封闭了八个月/),
    time: expect.stringMatching(/^\d{4}-/),
  })
})

test('preview shows what each block and field took, or which marker was not found', async () => {
  const cwd = tempFolder({
    'page.html': '<DIV id=story>Text</DIV><ul><li><a href="/1">One\x1b[2J</a></ul>',
    'site.yaml': `origin: http://a.test\ndomains: m.a.test\nrules:
      - url: ^/other
      - url: ^/news
        blocks:
          story: { before: '<div id="story">', after: </div> }
          list: { item: li, fields: { title: a, time: { before: <i>, after: </i> } } }`,
  })
  const { code, stdout } = await runCommand(
    ['site', 'preview', 'site.yaml', 'page.html', '--url', '/news/1'],
    { cwd },
  )
  expect(code).toBe(1)
  expect(stdout).toMatch(/Rule +2: \^\/news\nResult +the engine/)
  expect(stdout).toContain(
    'the "before" marker was not found: <div id="story"> (the page has: <DIV id=story>)',
  )
  expect(stdout).toMatch(/field "time" NOT FOUND: the "before" marker was not found: <i>\n +1\. title +One/)
  expect(stdout).not.toContain('\x1b')
})

test('check refuses a template that names a block that no rule defines', async () => {
  const cwd = tempFolder({
    'site.yaml':
      'origin: http://a.test\ndomains: m.a.test\nrules: [{ url: /, template: all.liquid, blocks: { story: { select: p } } }]',
    'all.liquid': '{{ blocks.story.html }}\n{% render "part" %}',
    'part.liquid': '{{ blocks.byline.text }}',
  })
  expect(await runCommand(['site', 'check', 'site.yaml'], { cwd })).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('site.yaml: part:1: blocks.byline is a block that no rule defines'),
  })
})

test('check warns of a variable that no page has, and still passes', async () => {
  const cwd = tempFolder({
    'site.yaml': 'origin: http://a.test\ndomains: m.a.test\nrules: [{ url: /, template: all.liquid }]',
    'all.liquid': '{{ page.htm }}',
  })
  expect(await runCommand(['site', 'check', 'site.yaml'], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('site.yaml: warning: all.liquid:1: page.htm is always empty'),
  })
})
