import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { ruleFor } from '../../../../src/apps/sites/site-file/site.ts'
import { loadSite } from '../../../../src/apps/sites/site-file/site-file.ts'
import { SiteFolder } from '../../../../src/apps/sites/site-file/site-folder.ts'
import { tempFolder } from '../../../support/folder.ts'
import { siteFolder, siteOf } from '../support.ts'

const HEAD = 'origin: http://www.example.com\ndomains: [m.example.com]\n'
const load = (yaml, files = {}) => loadSite(join(tempFolder({ 'news.yaml': yaml, ...files }), 'news.yaml'))

describe('a site file', () => {
  test('needs only an origin and domains', () => {
    expect(load(`${HEAD}rules:\n  # - url: ^/\nchannels:`).digest).toBe(load(HEAD).digest)
    expect(load(HEAD)).toMatchObject({ version: 1, imageWidth: 180, rules: [] })
    expect(load(HEAD).cacheSeconds).toBeUndefined()
  })

  test('takes a quoted number, and a type in capitals', () => {
    const file = (width, type) =>
      `${HEAD}imageWidth: ${width}\nrules:\n  - url: ^/\n    blocks:\n      story: { type: ${type}, select: p }\n`
    expect(load(file('"240"', 'CONTENT')).digest).toBe(load(file(240, 'content')).digest)
    expect(() => load(file('"wide"', 'content'))).toThrow('imageWidth: must be a number, not "wide"')
  })

  test('means the same however it was saved', () => {
    const text = `${HEAD}name: 新闻\nlayout: a\n`
    const files = { 'a.liquid': '<html>\n新闻' }
    const { digest } = load(text, files)
    const saved = [
      load(`\ufeff${text.replaceAll('\n', '\r\n')}`, { 'a.liquid': '\ufeff<html>\r\n新闻\r\n' }),
      load(Buffer.from(`\ufeff${text}`, 'utf16le'), files),
      load(
        '# Ours\nlayout: a\nname: 新闻\ndomains: M.Example.COM.\norigin: HTTP://WWW.Example.com:80/\n',
        files,
      ),
    ]
    expect(saved.map((site) => site.digest)).toEqual([digest, digest, digest])
    expect(load(text, { 'a.liquid': '<html>other' }).digest).not.toBe(digest)
  })

  test.each([
    ['imagewidht: 200', /news\.yaml:3: .*did you mean "imageWidth"/],
    ['rules:\n  - url: ^/\n    blocks:\n      a:\n        selct: p', /:7: .*did you mean "select"/],
    ['rules:\n  - url: ^/\n    blocks:\n      a:\n        before: <p>', /:6: .*"before" but no "after"/],
    ['rules:\n  - url: ^/\n    blocks:\n      a:\n        select: #story', /:7: .*# needs quotes/],
    ['rules:\n  - url: ^/\n    blocks:\n      a: { type: lsit }', /:6: .*did you mean "list"/],
    ['rules:\n  - url: ^/(?!x)', /:4: .*look-ahead/],
    ['rules:\n  - url: ^http://www.example.com/', /:4: .*path and query/],
    ['rules:\n  - url: ^/\n    host: other.example.com', /:5: .*origin's hosts/],
    ['rules:\n  - url: ^/\n    template: gone.liquid', /:5: there is no template "gone.liquid"/],
    ['replaceDomains:\n  a.example.com: x.example.com\n  b.example.com: x.example.com', /:5: .*two hosts/],
    ['channels:\n  - name: A\n    url: "javascript:a()"', /:5: .*must be a path/],
    ['version: 2', /:3: .*newer w2m/],
  ])('with %j names the file, line and cause', (yaml, message) => {
    expect(() => load(HEAD + yaml)).toThrow(message)
  })

  test.each([
    ['origin: www.example.com\ndomains: m.example.com', /:1: .*such as http:/],
    ['origin: http://www.example.com/news\ndomains: m.example.com', /:1: .*no path/],
    ['origin: http://a.example.com\ndomains: m.example.com, wap.example.com', /:2: .*not a domain/],
    ['origin: http://a.example.com\ndomains: [a.example.com]', /:2: .*ask itself/],
  ])('with the addresses %j is refused', (yaml, message) => {
    expect(() => load(yaml)).toThrow(message)
  })

  test('gives an address the first rule that matches its host, path and query', () => {
    const site = siteOf({
      replaceDomains: { 'shop.example.test': 'shop.m.example.test' },
      rules: [
        { url: '^/', host: 'shop.example.test' },
        { url: '\\?id=\\d+$' },
        { url: '^/新闻/' },
        { url: '^/a' },
      ],
    })
    const numbers = [
      'shop.example.test/a',
      'www.example.test/a?id=1',
      'www.example.test/新闻/',
      'www.example.test/%D0',
    ]
    expect(numbers.map((url) => ruleFor(site, `http://${url}`)?.number)).toEqual([1, 2, 3, undefined])
  })
})

describe('templates', () => {
  const withTemplate = (text, files = {}) => load(`${HEAD}layout: a.liquid`, { 'a.liquid': text, ...files })

  test('are read with all that they name, and nothing else', () => {
    const files = {
      'parts/b.liquid': '{% liquid\nif x\nrender "c"\nendif %}',
      'c.liquid': '{% include "c" %}',
      'd.liquid': '',
    }
    const { templates } = withTemplate(
      '{% layout "w2m/layout" %}{% block x %}{% render "parts/b" %}{% endblock %}',
      files,
    )
    expect(Object.keys(templates)).toEqual(['a.liquid', 'parts/b', 'c'])
  })

  test.each([
    ['\n{% if x %}', /a\.liquid:2: .*not closed/],
    ['\n\n{{ x | shout }}', /a\.liquid:3: undefined filter: shout$/],
    ['\n', /news\.yaml:3: the template "a.liquid" is empty/],
    ['{% include "gone" %}', /a\.liquid:1: there is no template "gone"/],
    ['{% include page.title %}', /a\.liquid:1: .*fixed name/],
    ['{% include "{{ page.title }}" %}', /a\.liquid:1: .*fixed name/],
    ['{% include "../secret" %}', /a\.liquid:1: .*outside the site's folder/],
  ])('with %j name the file, line and cause', (text, message) => {
    expect(() => withTemplate(text)).toThrow(message)
  })

  test('cannot be read from outside the folder, by a whole path or through a link', () => {
    const outside = tempFolder({ 'secret.liquid': 'secret' })
    expect(() => siteOf({ layout: join(outside, 'secret.liquid') })).toThrow(/outside/)
    for (const [target, link, layout] of [
      [join(outside, 'secret.liquid'), 'a.liquid', 'a.liquid'],
      [outside, 'parts', 'parts/secret'],
    ]) {
      const folder = siteFolder({ layout })
      symlinkSync(target, join(folder, link))
      expect(() => loadSite(join(folder, 'site.yaml'))).toThrow(/outside/)
    }
  })
})

test('of two files that claim one domain, the second is refused', async () => {
  const folder = new SiteFolder(
    tempFolder({ 'a.yaml': HEAD, 'b.yml': HEAD.replace('www', 'old'), 'notes.txt': '' }),
  )
  expect(await folder.refresh()).toEqual([expect.stringMatching(/b\.yml:2: .*already served by .*a\.yaml/)])
  expect(folder.sites.map(({ origin }) => origin)).toEqual(['http://www.example.com'])
  expect(await folder.refresh()).toEqual([])
})
