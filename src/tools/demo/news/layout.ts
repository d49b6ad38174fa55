import { type Content, Html, html } from '../../../render/html.ts'
import { type Reply, textReply } from '../exchange.ts'
import { CHANNELS, type Channel, STORIES, storyPath } from './stories.ts'

const STYLE = new Html(`body{margin:0;font:14px/1.7 SimSun,sans-serif;color:#222}
a{color:#14508c;text-decoration:none}a:hover{color:#c22}ul{margin:0;padding:0;list-style:none}
.logo a{font:bold 34px SimHei,sans-serif;color:#1b6b52}.bar a{color:#fff;font-weight:bold;padding:0 18px}
.box{background:#e3f0ea;color:#1b6b52;font-weight:bold}#menu ul ul{padding-left:16px}
.headlines li{overflow:hidden;padding:12px 0;border-bottom:1px dotted #bbb}
.headlines img{float:left;margin-right:12px}.headlines .title{font-size:17px;font-weight:bold}
.headlines p{margin:4px 0;color:#555}.time,.source,.views,.info{color:#888;font-size:12px;margin-right:10px}
#story{font-size:16px;line-height:1.9}#story p{text-indent:2em}h1{font-size:24px;text-align:center}
.error{color:#c22}.pager{padding:12px;text-align:center}.pager *{margin:0 5px}`)

function menu(channels: Channel[]): Html {
  const items = channels.map(
    ({ name, path, channels: below }) => html`<li><a href="${path}">${name}</a>${below && menu(below)}</li>`,
  )
  return html`<ul>${items}</ul>`
}

function sideBox(title: string, content: Content): Html {
  return html`<table width="100%" cellpadding="6" cellspacing="0" border="0">
    <tr><td class="box">${title}</td></tr><tr><td>${content}</td></tr></table>`
}

/** A page as portals were built around 2005: nested tables, 980 pixels wide, in GBK. */
export function newsPage(title: string, main: Content, member: string | undefined): Reply {
  const mostRead = STORIES.toSorted((a, b) => b.views - a.views).slice(0, 6)
  const account =
    member === undefined
      ? html`<a href="/login">会员登录</a>`
      : html`欢迎您，<b class="member">${member}</b> | <a href="/member">会员中心</a> | <a href="/logout">退出</a>`
  const page = html`<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">
    <html><head><meta http-equiv="Content-Type" content="text/html; charset=gb2312">
    <title>${title}_青溪在线</title><style>${STYLE}</style></head><body>
    <table width="980" align="center" cellpadding="8" cellspacing="0" border="0">
      <tr>
        <td class="logo" width="300"><a href="/">青溪在线</a></td>
        <td><form action="/search" method="get"><input type="hidden" name="in" value="全站">
          <input type="text" name="q" size="24" title="关键词"> <input type="submit" value="搜索"></form></td>
        <td id="account" align="right">${account}</td>
      </tr>
      <tr><td class="bar" colspan="3" bgcolor="#1b6b52">
        <a href="/">首页</a>${CHANNELS.map(({ name, path }) => html` <a href="${path}">${name}</a>`)}
      </td></tr>
    </table>
    <table width="980" align="center" cellpadding="8" cellspacing="0" border="0"><tr valign="top">
      <td id="menu" width="130" bgcolor="#f7faf8">${sideBox('频道导航', menu(CHANNELS))}</td>
      <td id="main">${main}</td>
      <td id="side" width="200" bgcolor="#f7faf8">
        ${sideBox(
          '阅读排行',
          html`<ul class="ranking">${mostRead.map((story) => html`<li>·<a href="${storyPath(story)}">${story.title}</a></li>`)}</ul>`,
        )}
        ${sideBox('今日天气', html`多云转晴，9～18℃<br>东南风二级，渡船正常开行`)}
      </td>
    </tr></table>
    <table width="980" align="center" cellpadding="14" cellspacing="0" border="0"><tr>
      <td id="footer" align="center" bgcolor="#eeeeee"><font size="2" color="#666666">
        青溪在线是 w2m 的示例网站，地名与新闻均属虚构。<br>建议使用 1024×768 分辨率浏览
      </font></td>
    </tr></table></body></html>`
  return textReply(page, 'text/html', 'gbk')
}
