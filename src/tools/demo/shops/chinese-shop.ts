import { type Content, Html, html } from '../../../render/html.ts'
import { pageOf, type Reply, type SampleSite, textReply } from '../exchange.ts'
import { productPicture, type Shape } from '../pictures.ts'
import { crawlerFile } from './crawler-files.ts'

const GOODS_A_PAGE = 5

/** Prices are written in all the ways that such shops write them. One item has none. */
const SHELVES: Array<{ cat: number; name: string; shape: Shape; note: string; goods: string[][] }> = [
  {
    cat: 7,
    name: '手机',
    shape: 'phone',
    note: '双卡双待，电池可以自行更换，保修两年。',
    goods: [
      ['云雀 5 手机 128GB', '￥1,299.00'],
      ['云雀 5 手机 256GB', '￥1,599.00'],
      ['云雀 5 大屏版', '￥2,199.00'],
      ['云雀 mini 小屏手机', '999元'],
      ['白鹭 折叠屏手机 典藏版', '1.2万'],
      ['白鹭 影像手机', '￥４５９９'],
      ['松果 老人手机 大字大声', '￥199.00'],
      ['松果 按键手机 超长待机', '￥159-189'],
      ['山岩 三防手机', '￥1,899.00'],
      ['山岩 三防手机 对讲版', '2,399.00元'],
      ['竹影 墨水屏手机', '￥1,699.00'],
      ['云雀 6 手机（即将上市）', ''],
    ],
  },
  {
    cat: 8,
    name: '耳机',
    shape: 'headphones',
    note: '耳罩可以拆洗，附送收纳袋和一米二的连接线。',
    goods: [
      ['听泉 头戴式耳机', '￥269.00'],
      ['听泉 降噪耳机', '￥699.00'],
      ['听泉 监听耳机', '￥1,080.00'],
      ['松果 儿童耳机', '89元'],
      ['山岩 运动耳机', '￥１４９'],
      ['竹影 折叠耳机', '￥199.50'],
    ],
  },
  {
    cat: 9,
    name: '茶具',
    shape: 'teapot',
    note: '本地窑口烧制，釉色每件略有不同，破损包换。',
    goods: [
      ['青瓷茶壶 400毫升', '￥128.00'],
      ['粗陶茶壶 600毫升', '￥86.00'],
      ['白瓷茶壶 一壶四杯', '￥238.00'],
      ['手作柴烧茶壶', '￥1,350.00'],
    ],
  },
]

const GOODS = SHELVES.flatMap((shelf) =>
  shelf.goods.map(([name = '', price = ''], index) => {
    const id = shelf.cat * 100 + index + 1
    return { id, name, price, shelf, path: `/item/${id}.html`, picture: `/pictures/${id}.jpg` }
  }),
)

type Good = (typeof GOODS)[number]

const STYLE =
  new Html(`body{width:980px;margin:0 auto;font:14px/1.7 sans-serif;color:#333}a{color:#333;text-decoration:none}
#top{background:#c8322b;padding:14px 20px}#top a{color:#fff;margin-right:28px;font-size:16px}#top .logo{font-size:26px}
.goods{overflow:hidden;margin:0;padding:0;list-style:none}.goods li{float:left;width:180px;margin:8px}
.name{display:block}.price{color:#c8322b;font-size:18px;font-weight:bold}.sold{color:#999;font-size:12px}
.crumbs,.pager,#bottom{padding:14px 8px;color:#777}.pager a{border:1px solid #ccc;padding:4px 12px}td{padding:4px 16px}`)

/** 青溪百货: GBK, no structured data, and a JSONP source at `/api/goods`. */
export const chineseShop: SampleSite = ({ url }) => {
  const { pathname, searchParams } = url
  const good = GOODS.find(({ path, picture }) => path === pathname || picture === pathname)
  if (good !== undefined)
    return good.path === pathname ? itemPage(good) : productPicture(good.shelf.shape, good.id)
  if (pathname === '/')
    return page('首页', html`<h1>本周热卖</h1>${cards(GOODS.filter(({ id }) => id % 100 <= 3))}`)
  if (pathname === '/cart') return page('购物车', html`<h1>购物车</h1><p>示例商店不能下单。</p>`)

  const shelf = SHELVES.find(({ cat }) => String(cat) === searchParams.get('cat'))
  const onShelf = GOODS.filter((candidate) => candidate.shelf === shelf)
  const { items, page: number, pages } = pageOf(onShelf, searchParams.get('page'), GOODS_A_PAGE)
  if (shelf !== undefined && pathname === '/api/goods') return jsonp(items, searchParams.get('callback'))
  if (shelf === undefined || pathname !== '/list')
    return crawlerFile(
      url,
      GOODS.map(({ path }) => path),
    )
  const main = html`${crumbs(shelf)}<h1>${shelf.name}</h1>
    ${items.length > 0 ? cards(items) : html`<p>没有更多商品了。</p>`}
    <div class="pager">第 ${number} 页，共 ${pages} 页 ${number < pages && html`<a href="/list?cat=${shelf.cat}&amp;page=${number + 1}">下一页</a>`}</div>`
  return page(shelf.name, main)
}

function shelfLink({ cat, name }: Good['shelf']): Html {
  return html`<a href="/list?cat=${cat}&amp;page=1">${name}</a> `
}

function crumbs(shelf: Good['shelf']): Html {
  return html`<div class="crumbs"><a href="/">首页</a> &gt; ${shelfLink(shelf)}</div>`
}

function cards(goods: Good[]): Html {
  const items = goods.map(
    ({ id, name, price, path, picture }) => html`<li>
      <a href="${path}"><img src="${picture}" width="180" height="180" alt=""></a>
      <a class="name" href="${path}">${name}</a>
      ${price && html`<span class="price">${price}</span> `}<span class="sold">${price ? `已售 ${(id * 37) % 900} 件` : '敬请期待'}</span>
    </li>`,
  )
  return html`<ul class="goods">${items}</ul>`
}

function itemPage({ id, name, price, picture, shelf }: Good): Reply {
  const main = html`${crumbs(shelf)}<table id="item"><tr valign="top">
    <td><img id="photo" src="${picture}" width="400" height="400" alt="${name}"></td>
    <td><h1>${name}</h1>${price && html`<p>售价：<span class="price">${price}</span></p>`}
      <p id="description">${shelf.note}</p>
      <table class="specs"><tr><th>货号</th><td class="sku">QX-${id}</td></tr><tr><th>发货</th><td>青溪仓，两天内发出</td></tr></table>
      <p><a href="/cart?add=${id}">加入购物车</a></p></td></tr></table>`
  return page(name, main)
}

function jsonp(goods: Good[], callback: string | null): Reply {
  const list = goods.map(({ id, name, price, path, picture }) => ({
    id,
    name,
    price,
    url: path,
    pic: picture,
  }))
  const name = /^\w+$/.test(callback ?? '') ? callback : 'showGoods'
  return textReply(`${name}(${JSON.stringify({ code: 0, data: { list } })});`, 'text/javascript', 'gbk')
}

function page(title: string, main: Content): Reply {
  const document = html`<!DOCTYPE html><html><head><meta charset="gbk"><title>${title} - 青溪百货</title>
    <style>${STYLE}</style></head><body>
    <div id="top"><a class="logo" href="/">青溪百货</a> ${SHELVES.map(shelfLink)}<a href="/cart">购物车</a></div>
    <div id="content">${main}</div>
    <div id="bottom">青溪百货是 w2m 的示例网站，商品与价格均属虚构。</div></body></html>`
  return textReply(document, 'text/html', 'gbk')
}
