import { type Html, html } from '../../../render/html.ts'
import { gbkFields, pageOf, type SampleSite, withHeaders } from '../exchange.ts'
import { landscape } from '../pictures.ts'
import { newsPage } from './layout.ts'
import type { Members } from './members.ts'
import { type Channel, channelTrail, STORIES, type Story, storyPath } from './stories.ts'

const STORIES_A_PAGE = 6

interface View {
  title: string
  main: Html
}

export function newsSite(members: Members): SampleSite {
  return (request) => {
    const { url, cookie } = request
    const pictured = STORIES.find((story) => picturePath(story) === url.pathname)
    if (pictured !== undefined) return landscape(pictured.id)
    const view = viewOf(url)
    if (view === undefined) return members.answer(request)
    const member = members.sessionOf(cookie)?.name
    const page = newsPage(view.title, view.main, member)
    return member === undefined ? page : withHeaders(page, { 'cache-control': 'private' })
  }
}

function viewOf(url: URL): View | undefined {
  if (url.pathname === '/search') return searchView(gbkFields(url.search).get('q')?.trim() ?? '')
  const story = STORIES.find((candidate) => storyPath(candidate) === url.pathname)
  if (story !== undefined) return storyView(story)
  const trail = channelTrail(url.pathname)
  return trail.length > 0 || url.pathname === '/' ? channelView(url, trail) : undefined
}

function picturePath({ id }: Story): string {
  return `/pictures/${id}.jpg`
}

function topOf({ channel }: Story): Channel | undefined {
  return channelTrail(channel)[0]
}

function breadcrumbs(trail: Channel[]): Html {
  const links = trail.map(({ name, path }) => html` &gt; <a href="${path}">${name}</a>`)
  return html`<div class="crumbs">当前位置：<a href="/">首页</a>${links}</div>`
}

function headlines(stories: Story[]): Html {
  const items = stories.map(
    (story) => html`<li>
      <img src="${picturePath(story)}" width="144" height="90" alt="">
      <a class="title" href="${storyPath(story)}">${story.title}</a>
      <p class="summary">${story.paragraphs[0]}</p>
      <span class="time">${story.time}</span> <span class="source">${story.source}</span> <span class="views">阅读 ${story.views}</span>
    </li>`,
  )
  return html`<ul class="headlines">${items}</ul>`
}

function channelView({ pathname, searchParams }: URL, trail: Channel[]): View {
  const stories = STORIES.filter(({ channel }) => channel.startsWith(pathname))
  const { items, page, pages } = pageOf(stories, searchParams.get('page'), STORIES_A_PAGE)
  const main = html`${breadcrumbs(trail)}${headlines(items)}<div class="pager">
    ${page > 1 && html`<a href="${pathname}?page=${page - 1}">上一页</a> `}
    <span>第 ${page} 页，共 ${pages} 页</span>
    ${page < pages && html` <a href="${pathname}?page=${page + 1}">下一页</a>`}</div>`
  return { title: trail.at(-1)?.name ?? '今日要闻', main }
}

function storyView(story: Story): View {
  const [lead, ...rest] = story.paragraphs
  const related = STORIES.filter((other) => other !== story && topOf(other) === topOf(story)).slice(0, 3)
  const main = html`${breadcrumbs(channelTrail(story.channel))}
    <h1>${story.title}</h1>
    <div class="info" align="center"><span class="time">${story.time}</span> 来源：<span class="source">${story.source}</span></div>
    <div id="story">
      <p>${lead}</p>
      <center><img src="${picturePath(story)}" width="560" height="350" alt="青溪山水"></center>
      ${rest.map((paragraph) => html`<p>${paragraph}</p>`)}
      <p>更多消息请看<a href="${story.channel}">本频道</a>。[广告]</p>
    </div><!-- story ends -->
    ${
      related.length > 0 &&
      html`<div class="related"><b>相关阅读</b><ul>
        ${related.map((other) => html`<li>·<a href="${storyPath(other)}">${other.title}</a></li>`)}</ul></div>`
    }`
  return { title: story.title, main }
}

function searchView(words: string): View {
  const found = STORIES.filter(
    ({ title, paragraphs }) => words && [title, ...paragraphs].join().includes(words),
  )
  const main = html`<h1>搜索结果</h1>
    <p id="found">找到 ${found.length} 条与“${words}”有关的新闻。</p>${headlines(found)}`
  return { title: `搜索：${words}`, main }
}
