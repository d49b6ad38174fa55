import { hash, randomBytes, randomInt } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import { html } from '../../../render/html.ts'
import { fromGbk, gbkFields, type Reply, redirectTo, type SampleRequest, withHeaders } from '../exchange.ts'
import { pictureOfCode } from '../pictures.ts'
import { newsPage } from './layout.ts'

const PASSWORD = 'demo'
const MAX_SESSIONS = 1000

interface Session {
  /** The hidden field, which ties a form to its session. */
  token: string
  code: string
  name?: string
}

/** The portal's log-in, members' page and upload. Any name is a member. */
export class Members {
  readonly #sessions = new LRUCache<string, Session>({ max: MAX_SESSIONS })

  /** `cookie` is a `Cookie` header. */
  sessionOf(cookie: string): Session | undefined {
    return this.#sessions.get(sessionId(cookie))
  }

  async answer(request: SampleRequest): Promise<Reply | undefined> {
    const reply = await this.#route(request)
    return reply && withHeaders(reply, { 'cache-control': 'private, no-store' })
  }

  #route(request: SampleRequest): Promise<Reply> | Reply | undefined {
    const { method, url, cookie } = request
    const session = this.sessionOf(cookie)
    const toLogIn = redirectTo(`${url.origin}/login`)
    switch (url.pathname) {
      case '/login':
        if (method !== 'POST') return session ? logInPage(session) : this.#begin()
        return session ? logIn(request, session) : this.#begin('会话已过期，请允许 Cookie 后重试。')
      case '/code.png':
        return session && pictureOfCode(session.code)
      case '/member':
        return session?.name === undefined ? toLogIn : memberPage(session)
      case '/upload':
        return session?.name === undefined ? toLogIn : uploadPage(request, session)
      case '/logout':
        this.#sessions.delete(sessionId(cookie))
        return withHeaders(redirectTo('/'), { 'set-cookie': 'SID=; Path=/; Max-Age=0' })
      default:
        return undefined
    }
  }

  #begin(fault?: string): Reply {
    const id = randomBytes(16).toString('hex')
    const session = { token: randomBytes(8).toString('hex'), code: String(randomInt(1000, 10_000)) }
    this.#sessions.set(id, session)
    return withHeaders(logInPage(session, fault), { 'set-cookie': `SID=${id}; Path=/; HttpOnly` })
  }
}

function sessionId(cookie: string): string {
  return /(?:^|;\s*)SID=(\w+)/.exec(cookie)?.[1] ?? ''
}

function logIn({ url, body }: SampleRequest, session: Session): Reply {
  const fields = gbkFields(body.toString('latin1'))
  const name = fields.get('name')?.trim().slice(0, 40)
  if (fields.get('token') !== session.token) return logInPage(session, '表单已失效，请重新填写。')
  if (fields.get('code')?.trim() !== session.code) return logInPage(session, '验证码不正确。')
  if (!name || fields.get('password') !== PASSWORD) return logInPage(session, '用户名或密码不正确。')
  session.name = name
  return redirectTo(`${url.origin}/member`)
}

function logInPage({ token, name }: Session, fault?: string): Reply {
  const main = html`<h1>会员登录</h1>
    ${fault && html`<p class="error" align="center">${fault}</p>`}
    <form id="login" action="/login" method="post"><input type="hidden" name="token" value="${token}">
    <table align="center" cellpadding="6" border="0">
      <tr><td><label for="name">用户名</label></td><td><input type="text" id="name" name="name"></td></tr>
      <tr><td><label for="password">密码</label></td><td><input type="password" id="password" name="password"></td></tr>
      <tr><td><label for="code">验证码</label></td><td><input type="text" id="code" name="code" size="6">
        <img src="/code.png" width="112" height="40" align="absmiddle" alt="验证码图片"></td></tr>
      <tr><td></td><td><input type="submit" value="登录"></td></tr>
    </table></form>
    <p align="center">用户名可以随意填写，密码是 ${PASSWORD}。</p>`
  return newsPage('会员登录', main, name)
}

function memberPage({ token, name }: Session): Reply {
  const main = html`<h1>会员中心</h1>
    <p id="greeting">${name}，您好！欢迎回到青溪在线。</p>
    <p>拍到了青溪的好风景？欢迎投稿。示例网站只核对文件，不会保存。</p>
    <form id="upload" action="/upload" method="post" enctype="multipart/form-data">
      <input type="hidden" name="token" value="${token}">
      <p><label>说明 <input type="text" name="caption"></label></p>
      <p><label>照片 <input type="file" name="photo"></label></p>
      <p><input type="submit" value="上传"></p>
    </form>`
  return newsPage('会员中心', main, name)
}

function uploadPage({ contentType, body }: SampleRequest, { token, name }: Session): Reply {
  // Response.formData() would read the names and the caption as UTF-8.
  const boundary = /boundary="?([^";]+)/.exec(contentType)?.[1]
  const parts = `\r\n${body.toString('latin1')}`.split(`\r\n--${boundary}`).map((part) => {
    const end = part.indexOf('\r\n\r\n')
    return { head: part.slice(0, end), content: part.slice(end + 4) }
  })
  const field = (key: string) => parts.find(({ head }) => head.includes(`; name="${key}"`))
  const photo = field('photo')
  if (!photo?.content || field('token')?.content !== token) {
    const main = html`<h1>上传失败</h1><p class="error">没有收到文件，请回到<a href="/member">会员中心</a>重试。</p>`
    return { ...newsPage('上传失败', main, name), status: 400 }
  }
  const main = html`<h1>上传成功</h1><ul id="receipt">
    <li>说明：${fromGbk(field('caption')?.content ?? '')}</li>
    <li>文件：${fromGbk(/filename="([^"]*)"/.exec(photo.head)?.[1] ?? '')}</li>
    <li>大小：${photo.content.length} 字节</li>
    <li>SHA-256：${hash('sha256', Buffer.from(photo.content, 'latin1'))}</li></ul>`
  return newsPage('上传成功', main, name)
}
