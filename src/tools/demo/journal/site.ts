import { Html, html } from '../../../render/html.ts'
import { type Reply, redirectTo, type SampleSite, textReply } from '../exchange.ts'
import { curvePicture, landscape } from '../pictures.ts'
import { COMMENTS, PAGES, TITLE } from './article.ts'
import { heightAt, MEAN_LEVEL_METRES } from './tide.ts'

const STYLE =
  new Html(`body{margin:0 auto;width:1040px;font:18px/1.65 Georgia,serif;color:#20282c;background:#fdfcf9}
a{color:#1d5f82}body>header{display:flex;justify-content:space-between;padding:22px 0;border-bottom:2px solid}
nav a{margin-left:22px}.columns{display:grid;grid-template-columns:740px 250px;gap:50px}
h1{font-size:42px;line-height:1.15;margin-bottom:8px}.byline,figcaption,caption,footer,aside{color:#5d686e;font-size:15px}
figure{margin:28px 0}img{width:100%;height:auto}table{border-collapse:collapse;width:100%;font:14px/1.9 sans-serif}
td,th{border-bottom:1px solid #dde;text-align:left}pre{background:#eef2f4;padding:16px;font-size:14px}
blockquote,.comment{border-left:3px solid #9cbccd;margin:18px 0;padding-left:18px}aside,footer{padding:36px 0}`)

const FIGURE_DAYS = 15

/** A long article in three pages, in today's markup and UTF-8. */
export const journalSite: SampleSite = ({ url }) => {
  switch (url.pathname) {
    case '/':
      return redirectTo('/tides')
    case '/tides':
      return articlePage(Number(url.searchParams.get('page') ?? 1))
    case '/pictures/harbour.jpg':
      return landscape(5)
    case '/pictures/fortnight.png': {
      const heights = Array.from({ length: FIGURE_DAYS * 96 }, (_, quarter) => heightAt(quarter / 4))
      return curvePicture(
        heights.map((metres) => metres / (2 * MEAN_LEVEL_METRES)),
        FIGURE_DAYS,
      )
    }
    default:
      return undefined
  }
}

function pathOf(page: number): string {
  return page === 1 ? '/tides' : `/tides?page=${page}`
}

function articlePage(page: number): Reply | undefined {
  const text = PAGES[page - 1]
  if (text === undefined) return undefined
  const comments = COMMENTS.map(
    ([name, comment]) =>
      html`<div class="comment"><b class="comment-author">${name}</b><p>${comment}</p></div>`,
  )
  const document = html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <title>${TITLE} | The Slack Water Journal</title>
    <meta property="og:title" content="${TITLE}"><meta property="og:site_name" content="The Slack Water Journal">
    <meta property="article:published_time" content="2024-03-12T09:00:00Z">
    <style>${STYLE}</style></head><body>
    <header><b>The Slack Water Journal</b><nav>
      <a href="/tides">Tides</a> <a href="/tides#month">Tables</a> <a href="/tides?page=2#program">Code</a> <a href="#about">About</a>
    </nav></header>
    <div class="columns"><main>
      <article><h1>${TITLE}</h1>
        <p class="byline"><time datetime="2024-03-12">12 March 2024</time> · Page ${page} of ${PAGES.length}</p>
        ${text}
      </article>
      <nav class="pagination">
        ${page > 1 && html`<a rel="prev" href="${pathOf(page - 1)}">Previous page</a> `}
        ${page < PAGES.length && html`<a rel="next" href="${pathOf(page + 1)}">Next page</a>`}
      </nav>
      <section id="comments"><h2>Comments (${COMMENTS.length})</h2>${comments}</section>
    </main>
    <aside><h2>Most read</h2><ul>
      <li><a href="/tides#springs">Why spring tides come all year</a></li>
      <li><a href="/tides?page=2#twelfths">The rule of twelfths</a></li>
      <li><a href="/tides?page=2#measuring">Measure your own harbour</a></li>
      <li><a href="/tides?page=3#limits">When the weather overrules the Moon</a></li>
    </ul></aside></div>
    <footer id="about">A sample site of w2m. The journal, its harbour and its comments are made up.</footer>
    </body></html>`
  return textReply(document, 'text/html', 'utf-8')
}
