import { expect, test } from 'vitest'
import { html } from '../../src/render/html.ts'
import { renderShell } from '../../src/render/shell.ts'

test('values are escaped, in text and in attributes, and nested markup is not', () => {
  const name = '"><script>&'
  expect(String(html`<a title="${name}">${html`<b>${name}</b>`}</a>`)).toBe(
    '<a title="&quot;&gt;&lt;script&gt;&amp;"><b>&quot;&gt;&lt;script&gt;&amp;</b></a>',
  )
})

test('lists are joined, zero is written, and false and undefined give nothing', () => {
  expect(String(html`${[1, ['<', 0]]}${false}${undefined}${null}`)).toBe('1&lt;0')
})

test("the template's indent is left out, and a value's line breaks are kept", () => {
  expect(
    String(html`<pre>
      ${'a\n  b'}</pre>`),
  ).toBe('<pre>a\n  b</pre>')
})

test('the shell keeps a title and a language as text', () => {
  const page = renderShell({ title: '</title><script>', language: '"onload="x' }, 'hello')
  expect(page).toContain('<title>&lt;/title&gt;&lt;script&gt;</title>')
  expect(page).toContain('lang="&quot;onload=&quot;x"')
})
