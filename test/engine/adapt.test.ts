import { describe, expect, test } from 'vitest'
import { segmentPage } from '../../src/engine/adapt.ts'
import { findChannels } from '../../src/engine/extract/menus.ts'
import { surveyPage } from '../../src/engine/extract/survey.ts'
import { parsePage } from '../../src/engine/parse/parse.ts'
import { englishLabelOf } from '../../src/i18n/labels.ts'
import { newsPage, PARAGRAPHS, URL } from './markup.ts'

const times = (count, part) => Array.from({ length: count }, (_, index) => part(index)).join('')

function segment(html, options = {}) {
  const page = segmentPage(html, { url: URL, ...options })
  const htmlOf = (role) =>
    page.regions
      .filter((region) => region.role === role)
      .map(({ html }) => html)
      .join('')
  return {
    ...page,
    htmlOf,
    outline: page.regions.map((region) => `${region.role}: ${englishLabelOf(region)}`),
  }
}

describe('roles', () => {
  const comments = `<section id="comments"><h2>Your views</h2>${times(4, (index) => `<div class="comment"><b>Reader ${index}</b><p>May ${index + 1}, 2024</p><p>We waited an hour on the quay again last week, number ${index}.</p></div>`)}</section>`
  const mostRead = `<aside><h2>Most read</h2><ul>${times(5, (index) => `<li><a href="/s/${index}">Council votes on harbour plan, part ${index}</a></li>`)}</ul></aside>`

  test('a story is main, its headline is the title, and the rest has labels', () => {
    const page = segment(newsPage('', `${comments}${mostRead}<form action="/find"><input name="q"></form>`))
    expect(page.outline).toEqual([
      'navigation: Menu',
      'main: Ferry keeps winter times',
      'comments: Comments (4)',
      'list: Most read',
      'form: Search',
      'footer: About this site',
    ])
    expect(page.htmlOf('main')).toBe(PARAGRAPHS.map((text) => `<p>${text}</p>`).join(''))
  })

  test('figures, subheadings, code, maths, videos and tables inside a story stay in it', () => {
    const parts = [
      '<h2>Fares</h2>',
      '<p><img src="https://news.example.com/a.jpg" alt=""></p>',
      '<pre>fare = 2</pre>',
      '<figure><p><img src="https://news.example.com/a.jpg" alt=""></p><figcaption>Photo: Island Post</figcaption></figure>',
      '<p><math><mi>x</mi></math></p>',
      '<p><a href="https://video.example/1">▶ Launch</a></p>',
      '<blockquote><p>Not again</p></blockquote>',
      '<table><tbody><tr><th>Boat</th><th>Seats</th></tr><tr><td><a href="https://news.example.com/b">Skua</a></td><td>26</td></tr></tbody></table>',
    ]
    for (const part of parts) expect(segment(newsPage(part)).htmlOf('main')).toContain(part)
  })

  test('all the posts of a thread are main, each with its byline, between rules', () => {
    const posts = PARAGRAPHS.map(
      (text, index) =>
        `<div class="post"><div><a href="/u/${index}">sailor${index}</a> May ${index + 1}, 2024</div><div class="message">${text}</div></div>`,
    )
    const page = segment(
      `<title>Evening boat?</title><nav><a href="/">Forums</a></nav><h1>Evening boat?</h1><div>${posts.join('')}</div>`,
      { url: 'https://example.com/threads/7' },
    )
    const main = page.htmlOf('main').split('<hr>')
    expect(main.map((post) => post.replace(/<[^>]*>/g, ''))).toEqual(
      PARAGRAPHS.map((text, index) => `sailor${index} May ${index + 1}, 2024${text}`),
    )
  })

  test('posts with no dates are told apart by their commands', () => {
    const posts = PARAGRAPHS.map(
      (text, index) =>
        `<div class="a"><div>sailor${index}</div><div>${text}</div><a href="/quote/${index}">Quote</a></div>`,
    )
    const page = segment(`<title>Evening boat?</title><h1>Evening boat?</h1><div>${posts.join('')}</div>`, {
      url: 'https://example.com/threads/7',
    })
    const bylines = page
      .htmlOf('main')
      .split('<hr>')
      .map((post) => /sailor\d/.exec(post)?.[0])
    expect(bylines).toEqual(['sailor0', 'sailor1', 'sailor2', 'sailor3'])
  })

  test.each([
    ['comments', '<h3>2 Comments</h3>'],
    ['comments', '<h3>已有2条评论</h3>'],
    ['a legal notice', '<p>Disclaimer:</p>'],
    ['a legal notice', '<p>【免责声明】</p>'],
  ])('a story ends where %s begins, with no markup to say so: %s', (_, opening) => {
    const after = PARAGRAPHS.map((text) => `<p>Besides, ${text.toLowerCase()}</p>`)
      .slice(0, 2)
      .join('')
    const story = PARAGRAPHS.map((text) => `<p>${text}</p>`).join('')
    const page = segment(
      `<title>Ferry times</title><div><h1>Ferry times</h1>${story}${opening}${after}</div>`,
    )
    expect(page.htmlOf('main')).toBe(story)
    expect(page.regions.map(({ html }) => html).join('')).toContain(after)
  })

  test('short posts are posts, also inside columns that have dates of their own', () => {
    const posts = times(
      4,
      (index) =>
        `<div class="a"><h4><a href="/members/${index}/">sailor${index}</a></h4><p>May ${index + 1}, 2024</p><p>${PARAGRAPHS[index]}</p></div>`,
    )
    const html = `<div class="row"><h1>Evening boat?</h1><div>${posts}</div></div><div class="row"><p>Updated</p><p>May 9, 2024</p></div>`
    const main = segment(html, { url: 'https://example.com/threads/7' }).htmlOf('main')
    expect(main).not.toContain('class="items"')
    expect(
      main
        .split('<hr>')
        .slice(0, 4)
        .map((post) => /sailor\d/.exec(post)?.[0]),
    ).toEqual(['sailor0', 'sailor1', 'sailor2', 'sailor3'])
  })

  test("a card's copies of one line are shown once", () => {
    const cards = times(
      4,
      (index) =>
        `<div><h3><a href="/p/${index}">Sock ${index}</a></h3>${`<p>Stays up all day, even in the boots of a ferry's crew.</p>`.repeat(3)}</div>`,
    )
    expect(
      segment(`<h1>Socks</h1><div>${cards}</div>`)
        .htmlOf('main')
        .match(/Stays up/g),
    ).toHaveLength(4)
  })

  test('a product has its price and description in main', () => {
    const { htmlOf } = segment(
      `<meta property="og:type" content="product"><title>Oilskin</title><nav><a href="/">Shop</a></nav><h1>Oilskin</h1><div>€ 89.00</div><div><p>${PARAGRAPHS[0]}<p>${PARAGRAPHS[1]}</div>`,
    )
    expect(htmlOf('main')).toContain(`<p>€ 89.00</p><p>${PARAGRAPHS[0]}</p>`)
  })

  test('the cards of an index page are main, as tidy items', () => {
    const card = (index) =>
      `<div class="card"><a href="/s/${index}"><img src="/${index}.jpg"></a><span>2024-05-0${index + 1}</span><h2><a href="/s/${index}">Harbour news number ${index}</a></h2><p>${PARAGRAPHS[index]}</p></div>`
    const { htmlOf } = segment(
      `<title>News</title><nav><a href="/">Home</a></nav><main><h1>News</h1>${times(4, card)}</main>`,
    )
    expect(htmlOf('main').replaceAll('https://news.example.com', '')).toContain(
      `<ul class="items"><li><p><img src="/0.jpg" alt=""><b><a href="/s/0">Harbour news number 0</a></b></p><p><time>2024-05-01</time></p><p>${PARAGRAPHS[0]}</p></li>`,
    )
  })

  test('the goods of a small shop are main, with their forms, and its footer is not', () => {
    const card = (index) =>
      `<li><a href="/g/${index}"><img src="/${index}.jpg"></a><a href="/g/${index}">Cup ${index}</a><span>€ ${index}.50</span><form method=post action=/basket><button>Add</button></form>`
    const { htmlOf } = segment(
      `<title>Cups</title><h1>Cups</h1><ul>${times(9, card)}</ul><footer>${PARAGRAPHS[0]}</footer>`,
    )
    expect(
      htmlOf('main').match(/<li><p><img [^>]*><b><a [^>]*>Cup \d<\/a><\/b> € \d.50<\/p><form /g),
    ).toHaveLength(9)
    expect(htmlOf('footer')).toContain(PARAGRAPHS[0])
  })

  test('the form of a log-in page is main', () => {
    const { htmlOf } = segment(
      `<title>Log in</title><h1>Log in</h1><p>Wrong password<form method=post><input name=u><input type=password name=p></form><footer>${PARAGRAPHS[0]}</footer>`,
    )
    expect(htmlOf('main')).toMatch(/^<p>Wrong password<\/p><form .*<\/form>$/)
  })

  test('a table that is most of the page is main', () => {
    const rows = times(300, (index) => `<tr><td>Pier ${index}<td>07:10`)
    expect(segment(newsPage(`<table><tr><th>From<th>Leaves${rows}</table>`)).htmlOf('main')).toContain(
      'Pier 299',
    )
  })

  test('a copy for another screen size, and all but one picture of a leading gallery, leave main but not the page', () => {
    const gallery = times(5, (index) => `<p><img src="/${index}.jpg"></p>`)
    const page = segment(newsPage(`<p>${PARAGRAPHS[0]}</p>`).replace('</h1>', `</h1>${gallery}`))
    expect(page.htmlOf('main')).toBe(
      `<p><img src="https://news.example.com/0.jpg" alt=""></p>${PARAGRAPHS.map((text) => `<p>${text}</p>`).join('')}`,
    )
    expect(page.htmlOf('aside')).toContain('/4.jpg')
  })

  test('a Chinese table layout with no class names is told apart by structure', () => {
    const story = times(
      4,
      (index) =>
        `<p>第${index + 1}段。开往外岛的渡轮在夏季每天两班，秋天以后只在赶集的日子开航。没有赶上早班船的旅客，可以在港口办公室等候下一班。</p>`,
    )
    const links = times(
      6,
      (index) =>
        `<tr><td>·<a href="/${index}.html">港口扩建工程第${index}期今天正式开工</a></td><td>05-0${index + 1}</td></tr>`,
    )
    const page = segment(
      `<title>渡轮票价调整_海岛新闻网</title><table><tr><td><a href="/">首页</a> | <a href="/n/">新闻</a><tr><td><div><b>渡轮票价调整</b></div><div>2024年5月1日 作者：王小明</div>${story}<td><b>热点新闻</b><table>${links}</table></table>`,
    )
    expect(page.head).toMatchObject({
      title: '渡轮票价调整',
      language: 'zh',
      author: '王小明',
      date: '2024-05-01',
    })
    expect(page.htmlOf('main')).toContain(story)
    expect(page.outline).toContain('list: 热点新闻')
    expect(page.htmlOf('list')).toContain('<time>05-01</time>')
  })

  test('a form around the whole page goes with its controls, and keeps its hidden fields', () => {
    const page = segment(
      newsPage().replace(
        '<body>',
        '<body><form method=post><input type=hidden name=state value=1><p><input name=q></p>',
      ),
    )
    expect(page.htmlOf('form')).toContain('name="state"')
    expect(page.htmlOf('main')).not.toContain('<form')
  })

  test('the menu gives channels, with those below them', () => {
    const menu =
      '<ul id=menu><li><a href="/news/">News</a><ul><li><a href="/news/local/">Local</a></ul><li><a href="/sport/">Sport</a></ul>'
    const channels = findChannels(surveyPage(parsePage(`${menu}<p>${PARAGRAPHS[0]}`, { url: URL })).flow, URL)
    expect(channels).toMatchObject([
      { name: 'News', channels: [{ name: 'Local' }] },
      { name: 'Sport', channels: [] },
    ])
  })
})

describe('the head', () => {
  test('metadata comes before content', () => {
    const data =
      '<script type="application/ld+json">{"@graph":[{"author":[{"name":"A. Skipper"}],"datePublished":"2024-05-01T07:10:00Z"}]}</script>'
    expect(segment(newsPage('<p>By Some Other, June 2, 2023</p>', '', data)).head).toMatchObject({
      author: 'A. Skipper',
      date: '2024-05-01T07:10:00Z',
      language: 'en',
    })
    expect(segment(newsPage('<p>By Some Other, June 2, 2023</p>')).head).toMatchObject({
      author: 'Some Other',
      date: '2023-06-02',
    })
  })

  test('an h1 that names the site is not the headline', () => {
    const html = `<title>Ferry fares rise - Island Post</title><h1><a href="/">Island Post</a></h1><h2>Ferry fares rise</h2><p>${PARAGRAPHS[0]}`
    expect(segment(html).head.title).toBe('Ferry fares rise')
  })

  test('a plain line is the headline when it is most of a title that starts with an unknown name', () => {
    const page = segment(
      `<title>Post » Ferry keeps winter times</title><div>Ferry keeps winter times</div><p>${PARAGRAPHS[0]}</p>`,
    )
    expect(page.head.title).toBe('Ferry keeps winter times')
  })

  test('a site name that is most of the title does not displace the h1', () => {
    const html = `<title>Binding - The Harbour Server Manual 2.4</title><p>The Harbour Server Manual 2.4</p><h1>Binding</h1><p>${PARAGRAPHS[0]}</p>`
    expect(segment(html).head.title).toBe('Binding')
  })

  test("a chapter's heading beats the longer name of its book", () => {
    const html = `<title>Knots - The Complete Manual of Seamanship</title><h1>The Complete Manual of Seamanship</h1><h2>Knots</h2><p>${PARAGRAPHS[0]}`
    expect(segment(html).head.title).toBe('Knots')
  })

  test.each(['page.head.author', ', Island Post', 'user_104485', '首先欢迎你来到这里接受我们的采访'])(
    '%s is not an author',
    (name) => {
      expect(segment(newsPage('', '', `<meta name="author" content="${name}">`)).head.author).toBeUndefined()
    },
  )

  test('language and direction come from the text where the page is silent or wrong', () => {
    expect(segment(`<p>${PARAGRAPHS[0]}`).head).toMatchObject({ language: 'en', direction: 'ltr' })
    expect(segment('<html lang=en><p>تذهب العبارة إلى الجزر البعيدة مرتين في اليوم').head).toMatchObject({
      language: 'ar',
      direction: 'rtl',
    })
  })

  test.each([
    ['<a href="ferry.html?page=2" rel="next">More</a>', 'ferry.html?page=2'],
    ['<a href="b.html">Next page »</a>', 'b.html'],
    ['<a href="ferry_2.html">下一页</a>', 'ferry_2.html'],
    ['<a href="ferry-2.html">2</a> <a href="ferry-3.html">3</a>', 'ferry-2.html'],
    ['<a href="other-story.html" rel="next">Council votes on the harbour plan</a>', undefined],
    ['<a href="https://other.example/2">Next page</a>', undefined],
  ])('%s leads on to %s', (link, next) => {
    expect(segment(newsPage('', link)).head.next).toBe(next && `https://news.example.com/local/${next}`)
  })
})

describe('pages with nothing to read', () => {
  test.each([
    [
      '<title>Just a moment...</title><p>Enable JavaScript and cookies to continue<script></script>',
      'bot-check',
    ],
    ['<title>App</title><div id=root></div><script src=/app.js></script>', 'needs-script'],
    [
      '<noscript>You need to enable JavaScript to run this app.</noscript><script src=/app.js></script>',
      'needs-script',
    ],
    ['<p>Closed today.<script src=/count.js></script>', undefined],
    [
      newsPage(
        '<p>Sites often ask you to verify you are human.</p>',
        '<noscript>Please enable JavaScript.</noscript><script></script>',
      ),
      undefined,
    ],
  ])('page %# has the right notice', (html, notice) => {
    expect(segment(html).notice).toBe(notice)
  })

  test('a lone frame or an instant refresh is followed, and several frames are links', () => {
    expect(segment('<frameset><frame src="a.html"></frameset>').follow).toBe(
      'https://news.example.com/local/a.html',
    )
    expect(segment('<meta http-equiv=refresh content="0; URL=\'/b\'">').follow).toBe(
      'https://news.example.com/b',
    )
    const frames = segment('<frameset><frame src="/a" name="menu"><frame src="/b" name="story"></frameset>')
    expect(frames.follow).toBeUndefined()
    expect(frames.htmlOf('main')).toMatch(/\/a">menu<.*\/b">story</)
  })

  test('a short page that refreshes after a wait is shown, with a link to its target', () => {
    const page = segment('<meta http-equiv=refresh content="5; url=/b"><p>We have moved.')
    expect(page.follow).toBeUndefined()
    expect(page.htmlOf('main')).toMatch(/<a href="https:\/\/news.example.com\/b">.*We have moved/)
    expect(segment('<meta http-equiv=refresh content=60><p>Scores.').htmlOf('main')).not.toContain('<a ')
  })

  test('an empty page says so', () => {
    expect(segment('', { contentType: 'text/html' }).htmlOf('main')).toContain('nothing to read')
  })
})

test('plain text reflows, keeps its columns and gets live links', () => {
  const text =
    'Timetable\r\n\r\nThe ferry to the outer islands runs twice a day in the\r\nsummer <only>. See http://a.example/t.\r\n\r\nPier    Time\r\nNorth   07:10\r\n'
  const page = segment(text, { contentType: 'text/plain' })
  expect(page.head.title).toBe('Timetable')
  expect(page.htmlOf('main')).toBe(
    '<p>Timetable</p><p>The ferry to the outer islands runs twice a day in the summer &lt;only&gt;. See <a href="http://a.example/t">http://a.example/t</a>.</p><pre>Pier    Time\nNorth   07:10</pre>',
  )
})

test.each(['<div>', '<b>', '<ul><li>', '<table><tr><td>', '<span class=a>', '<math><mrow>'])(
  '100,000 nested %s are flattened',
  (tags) => {
    expect(segment(`${tags.repeat(100_000)}The bottom`).htmlOf('main')).toContain('The bottom')
  },
)

test('a page of over a million elements is refused by name', () => {
  expect(() => segment('<br>'.repeat(1_000_001))).toThrow('the page has more than 1000000 elements')
})
