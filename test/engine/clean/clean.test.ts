import { describe, expect, test } from 'vitest'
import { cleanHtml } from '../../../src/engine/clean/clean.ts'
import { URL } from '../markup.ts'

/** Addresses on the page's own site are shortened, to keep the cases readable. */
const clean = (html, charset?) =>
  cleanHtml(html, { url: URL, charset }).replaceAll('https://news.example.com', '')

const cases = (rows) => test.each(rows)('%s', (_, input, output) => expect(clean(input)).toBe(output))

describe('safety', () =>
  cases([
    [
      'scripts, styles and handlers go',
      '<p onclick="x()" style="color:red">a<script>x()</script><style>p{}</style></p>',
      '<p>a</p>',
    ],
    [
      'a script link keeps its text',
      '<a href=" JaVa\tScript:x()">a</a> <a href="data:text/html,x">b</a>',
      '<p>a b</p>',
    ],
    [
      'text that looks like markup stays text',
      '<xmp><img src=x onerror=y></xmp>',
      '<pre>&lt;img src=x onerror=y&gt;</pre>',
    ],
    [
      'credentials leave a link',
      '<a href="https://me:secret@news.example.com/a">a</a>',
      '<p><a href="/a">a</a></p>',
    ],
  ]))

describe('flow', () =>
  cases([
    [
      'missing end tags are mended',
      '<ul><li>a<li><b>b<li>c</ul>',
      '<ul><li>a</li><li><b>b</b></li><li><b>c</b></li></ul>',
    ],
    [
      'nested lists stay nested',
      '<ol start=3><li>a<ul><li>b</ul></ol>',
      '<ol start="3"><li>a<ul><li>b</li></ul></li></ol>',
    ],
    ['two breaks end a paragraph', '<div>a<br>b<br>\n<br>&nbsp;&nbsp;c</div>', '<p>a<br>b</p><p>c</p>'],
    [
      'neighbouring elements do not run together',
      '<span>Home</span><span>News</span> <span>W</span>ord',
      '<p>Home News Word</p>',
    ],
    [
      'nor do numbers or Chinese words with classes of their own, or with an icon between them',
      '<span class="rank">8</span><span class="hits">953</span> <span class="a">来源</span><span>央广网</span> 7/9/05<i class="at"></i>7:57',
      '<p>8 953 来源 央广网 7/9/05 7:57</p>',
    ],
    [
      'but what an editor cut into spans stays whole',
      '<span style="color:red">渡轮</span><span style="font-family:宋体">票价20</span><span style="font-size:9pt">24</span> <span class="c">欢</span><span class="c">迎</span>',
      '<p>渡轮票价2024 欢迎</p>',
    ],
    ['a word of an icon font goes', '<i class="material-icons">local_offer</i>Sale', '<p>Sale</p>'],
    ['a paragraph of one zero-width space goes', '<p>\u200b</p><p>a</p>', '<p>a</p>'],
    [
      'a link around blocks is carried into each',
      '<a href=/a><h2>a</h2><p>b</p></a>',
      '<h2><a href="/a">a</a></h2><p><a href="/a">b</a></p>',
    ],
    ['a base is honoured', '<base href="/docs/"><a href="a">a</a>', '<p><a href="/docs/a">a</a></p>'],
    [
      'direction and language survive',
      '<div dir=RTL lang=ar><p>مرحبا</div>',
      '<p lang="ar" dir="rtl">مرحبا</p>',
    ],
    [
      'a figure keeps its caption',
      '<figure><img src=/a.jpg><figcaption>a</figure>',
      '<figure><p><img src="/a.jpg" alt=""></p><figcaption>a</figcaption></figure>',
    ],
    [
      'code keeps its spaces and language',
      '<div class="highlight-python"><pre>\nif a:\n    <span class=comment># b</span>\n</pre></div>',
      '<pre><code class="language-python">if a:\n    # b</code></pre>',
    ],
    [
      'maths keeps its presentation only',
      '<math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation>x^2</annotation></semantics></math><span aria-hidden=true>x2</span>',
      '<p><math><msup><mi>x</mi><mn>2</mn></msup></math></p>',
    ],
    [
      'maths that hides behind a picture of itself is shown instead',
      '<span style="display:none"><math><mi>x</mi></math></span><img src=/x.svg aria-hidden=true>',
      '<p><math><mi>x</mi></math></p>',
    ],
    [
      'a permalink leaves its heading',
      '<h2 id=a>Fares<a class=headerlink href=#a>Link to this</a></h2>',
      '<h2><a id="a"></a>Fares</h2>',
    ],
    [
      'only IDs that links may lead to are kept',
      '<div id=style>a<a href="#n1">1</a></div><p id=n1>note',
      '<p>a<a href="/local/ferry.html#n1">1</a></p><p><a id="n1"></a>note</p>',
    ],
    [
      'hidden text goes, but a folded answer stays',
      '<p hidden>a</p><div class=accordion-body style="display:none">The boat leaves at four, in any weather but fog.</div>',
      '<p>The boat leaves at four, in any weather but fog.</p>',
    ],
    [
      'a video becomes a link',
      '<iframe src="https://video.example/e/1" title="Launch"></iframe><iframe src=/ad width=1 height=1></iframe>',
      '<p><a href="https://video.example/e/1">▶ Launch</a></p>',
    ],
  ]))

describe('tables', () =>
  cases([
    [
      'a data table keeps its empty cells and spans',
      '<table><tr><th colspan=2>a<th>b<tr><td><td>1<td>2</table>',
      '<table><tbody><tr><th colspan="2">a</th><th>b</th></tr><tr><td></td><td>1</td><td>2</td></tr></tbody></table>',
    ],
    [
      'a layout table unfolds',
      '<table><tr><td><p>a<p>b<td><table><tr><td>c</table></table>',
      '<p>a</p><p>b</p><p>c</p>',
    ],
    [
      'a row of a title and its date becomes a line',
      '<tr><td><a href=/a>Ferry fares rise again</a><td>05-01</tr>',
      '<p><a href="/a">Ferry fares rise again</a> 05-01</p>',
    ],
  ]))

test.each([
  '<img src="data:image/gif;base64,R0lG" data-src="/a.jpg">',
  '<img src="/blank.gif" data-original="../a.jpg">',
  '<img data-lazy-src="/a.jpg" width=1 height=1>',
  '<img srcset="/s.jpg 320w,/a.jpg 800w,/l.jpg 1600w">',
  '<img src="/tiny.jpg" data-srcset="/s.jpg 320w, /a.jpg 640w">',
  '<picture><source srcset="/a.jpg"><img></picture>',
  '<img src="/spacer.gif"><noscript><img src="/a.jpg"></noscript>',
  '<img data-src="/a.jpg"><noscript><img src="/a-large.jpg"></noscript>',
  '<div style="background-image:url(\'/a.jpg\')"></div>',
  '<amp-img src="/a.jpg"></amp-img><img src="/count" width=1 height=1>',
])('the real picture is found in %s', (html) => {
  expect(clean(html)).toBe('<p><img src="/a.jpg" alt=""></p>')
})

describe('forms', () => {
  test('a form and its links use the charset of the page', () => {
    expect(
      clean(
        '<form action="/s?in=news"><input name=q><input type=submit></form><a href="/s?q=手机">a</a>',
        'gbk',
      ),
    ).toBe(
      '<form action="/s?in=news" method="get" accept-charset="gbk"><p><input type="text" name="q"><input type="submit"></p></form><p><a href="/s?q=%CA%D6%BB%FA">a</a></p>',
    )
  })

  test('a log-in form that was opened between table rows gets all its fields', () => {
    const html = clean(
      '<table><form method=POST><input type=hidden name=t value=1><tr><td><input type=password name=p><img src=/code><input type=image name=go></tr></form></table>',
    )
    expect(html).toBe(
      '<form action="/local/ferry.html" method="post" accept-charset="utf-8"><p><input type="hidden" name="t" value="1">' +
        '<input type="password" name="p"><img src="/code" alt=""><input type="image" alt="→" name="go"></p></form>',
    )
  })

  test('controls that need a script go, but a question on a button stays', () => {
    expect(clean('<input name=a><button>Menu</button><h3><button>Why?</button></h3>')).toBe('<h3>Why?</h3>')
  })
})
