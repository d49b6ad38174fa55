import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { itemsFromHtml, itemsToHtml } from '../../../../src/apps/sites/adapt/list-blocks.ts'
import { renderWhole } from '../../../../src/apps/sites/screen/render-screen.ts'
import { article, DOMAIN, siteOf } from '../support.ts'

const PAGE = `<title>T</title><div class=crumbs><a href="/">Home</a> <a href="/b/c/">C</a></div>
  <div id=story><p onclick="a()">Text <a href="/x">link</a><script>a()</script><img src="/a.jpg" width=900 height=600></div>
  <ul><li><a href="/1">&lt;script&gt;"'{{ 1 }}</a><i>09:00</i><li><a href="http://other.example/2">Two</a></ul>`
const blocks = {
  story: { select: '#story' },
  list: { select: 'ul', item: 'li', fields: { title: 'a', link: 'a', time: 'i' } },
}
const ESCAPED = '&lt;script&gt;&quot;&#39;{{ 1 }}'

function render(site, files = {}, page = PAGE) {
  const job = {
    url: 'http://www.example.test/p',
    bytes: Buffer.from(page),
    contentType: 'text/html',
    usesRules: true,
  }
  return renderWhole({
    ...job,
    site: siteOf(site, files),
    entrance: { scheme: 'http', domain: DOMAIN, port: '' },
  })
}
const withTemplate = (text, site = {}, files = {}) =>
  render({ rules: [{ url: '', template: 't', blocks }], ...site }, { 't.liquid': text, ...files })
const output = (text) => withTemplate(`<html>${text}`).html.slice('<html>'.length)

describe('without a template', () => {
  test('blocks are shown clean, with mobile links and scaled pictures', () => {
    const { html } = render({ rules: [{ url: '', blocks }] })
    expect(html).toContain('<a href="/x">link</a>')
    expect(html).toMatch(/<img src="\/a.jpg"[^>]* width="180" height="120"/)
    expect(html).toMatch(/<a href="\/1">&lt;script&gt;.*09:00.*href="http:\/\/other.example\/2"/)
    expect(html).not.toMatch(/<script|onclick/)
  })

  test('keepLinks: false keeps the words', () => {
    const { html } = render({
      rules: [{ url: '', blocks: { story: { select: '#story', keepLinks: false } } }],
    })
    expect(html).toContain('Text link')
  })

  test('a block that is not found gives the page to the engine, unless it is optional', () => {
    const rulesWith = (gone) => ({ rules: [{ url: '', blocks: { title: { select: 'h1' }, gone } }] })
    const missed = render(rulesWith({ before: '<main>', after: '</main>' }), {}, article('Ferry'))
    expect(missed.miss).toEqual({ rule: 1, cause: 'block "gone": the "before" marker was not found: <main>' })
    expect(missed.html).toContain('seven minutes')
    expect(render(rulesWith({ select: 'main', optional: true }), {}, article('Ferry')).miss).toBeUndefined()
  })

  test('the breadcrumbs can name the channel', () => {
    const channels = [{ name: 'B', url: '/b/', channels: [{ name: 'C', url: '/b/c/' }] }]
    const { html } = render({
      channels,
      rules: [{ url: '', blocks: { ...blocks, channel: { select: '.crumbs' } } }],
    })
    expect(html).toContain(
      '<a href="/b/" class="s-on">B</a></div><div><a href="/b/c/" class="s-on" aria-current="true">C</a>',
    )
  })
})

describe('in a template', () => {
  test.each([
    '{{ blocks.list.items[0].title }}',
    '{{ blocks.list.items[0].title | escape }}',
    '{{ blocks.list.items[0].title | newline_to_br }}',
    '{% echo blocks.list.items[0].title %}',
    '{% cycle blocks.list.items[0].title %}',
    '{{ blocks.list.items | map: "title" | slice: 0 }}',
    '{% capture t %}{{ blocks.list.items[0].title }}{% endcapture %}{{ t }}',
  ])('%s escapes the origin’s text once', (text) => {
    expect(output(text)).toBe(ESCAPED)
  })

  test('a block’s HTML is markup, with or without raw', () => {
    expect(output('{{ blocks.story.html }}')).toMatch(/^<p><a id="story"><\/a>Text <a href="\/x">/)
    expect(output('{{ blocks.story.html | raw }}')).toBe(output('{{ blocks.story.html }}'))
    expect(output('{{ blocks.story.text }}|{{ site.constructor }}')).toBe('Text link|')
  })

  test('a fragment goes into the site’s layout, which may extend the default', () => {
    expect(withTemplate('<p>Mine</p>').html).toMatch(/^<!doctype html>.*<main><p>Mine<\/p><\/main>/)
    const own = (text) => withTemplate('Mine', { layout: 'l' }, { 'l.liquid': text }).html
    expect(own('<html>[{% block content %}{% endblock %}]')).toBe('<html>[Mine]')
    expect(own('<html>[{% block %}{% endblock %}]')).toBe('<html>[Mine]')
    expect(own('{% layout "w2m/layout" %}{% block footer %}Foot{% endblock %}')).toMatch(
      /<main>Mine<\/main>Foot$/,
    )
  })

  test('block.super keeps the layout’s own markup', () => {
    const layout = '{% layout "w2m/layout" %}{% block footer %}{{ block.super }}<p>Ours</p>{% endblock %}'
    expect(withTemplate('Mine', { layout: 'l' }, { 'l.liquid': layout }).html).toMatch(
      /<\/main><footer.*<\/footer><p>Ours<\/p>$/,
    )
  })

  test('a template can choose its own layout, and is not wrapped again', () => {
    const files = { 'l.liquid': '<meta charset="utf-8">[{% block content %}{% endblock %}]' }
    expect(withTemplate('{% layout "l" %}{% block content %}Mine{% endblock %}', {}, files).html).toBe(
      '<meta charset="utf-8">[Mine]',
    )
  })

  test('a partial can call itself to show channels at any depth', () => {
    const channels = ['4', '3', '2', '1'].reduce(
      (below, name) => [{ name, url: name === '4' ? '/p' : `/${name}`, channels: below }],
      [],
    )
    const menu =
      '{% for c in entries %}({{ c.name }}{% if c.current %}*{% endif %}{% render "menu", entries: c.channels %}){% endfor %}'
    expect(
      withTemplate('<html>{% render "menu", entries: channels %}', { channels }, { 'menu.liquid': menu })
        .html,
    ).toBe('<html>(1(2(3(4*))))')
  })

  test.each([
    ['calls itself for ever', '{% include "t" %}'],
    [
      'loops for ever',
      '{% assign r = (1..9999) %}{% for a in r %}{% for b in r %}{% for c in r %}{% endfor %}{% endfor %}{% endfor %}',
    ],
    [
      'fills the memory',
      '{% assign s = "ab" %}{% for a in (1..60) %}{% assign s = s | append: s %}{% endfor %}',
    ],
  ])('one that %s is stopped, and the default shows the page', (_, text) => {
    const { html, fault } = withTemplate(text)
    expect(fault).toMatch(/^t:1: /)
    expect(html).toContain('<a href="/x">link</a>')
  })
})

test('any item survives its way through a block', () => {
  const item = fc.dictionary(
    fc.constantFrom('title', 'link', '价格'),
    fc.oneof(fc.string({ unit: 'grapheme' }), fc.constant('</dd></dl>&amp;')),
    { noNullPrototype: true },
  )
  fc.assert(
    fc.property(fc.array(item), (items) => void expect(itemsFromHtml(itemsToHtml(items))).toEqual(items)),
    { seed: 1 },
  )
})
