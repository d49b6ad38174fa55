# A phone site for the demo's town portal, which is laid out in tables and served in GBK.
#
#   w2m-node demo
#   w2m-node --sites examples/sites --http 127.0.0.1:8100 --listen /ip4/127.0.0.1/tcp/0
#
# Then open http://m.qingxi.localhost:8100/. Browsers send every name under .localhost to this machine.
version: 1
origin: http://127.0.0.1:8090
domains: [m.qingxi.localhost, wap.qingxi.localhost]
name: 青溪在线
imageWidth: 180
# This origin states no lifetime for its pages, so without this it would be asked for every visitor.
cacheSeconds: 300
ignoreCookies: [_ga*]
layout: qingxi/layout.liquid

channels:
  - { name: 首页, url: / }
  - name: 新闻
    url: /news/
    channels:
      - name: 本地
        url: /news/local/
        channels:
          - name: 城区
            url: /news/local/town/
            channels:
              - { name: 老街, url: /news/local/town/old-street/ }
              - { name: 码头, url: /news/local/town/wharf/ }
          - { name: 乡镇, url: /news/local/villages/ }
      - { name: 科技, url: /news/tech/ }
  - name: 生活
    url: /life/
    channels:
      - { name: 美食, url: /life/food/ }
      - { name: 出行, url: /life/travel/ }
  - { name: 文化, url: /culture/ }

rules:
  - url: ^/news/\d+\.html
    template: qingxi/story.liquid
    blocks:
      # Who is logged in, or the link to log in. `&account` lets the other rules use it again.
      account: &account
        type: content
        select: '#account'
      # A story's address does not tell its channel. The last link of its breadcrumbs does.
      channel:
        type: content
        select: .crumbs
      title:
        type: content
        select: h1
      info:
        type: content
        description: 时间与来源
        select: .info
      story:
        type: content
        description: 正文
        before: <div id="story">
        after: <!-- story ends -->
        replace: [{ find: '[广告]', with: '' }]
        keepLinks: false
      related:
        type: list
        description: 相关阅读
        optional: true
        select: .related
        item: li
        fields: { title: a, link: a }

  - url: ^/(login|member|upload)\b
    template: qingxi/member.liquid
    blocks:
      account: *account
      main: { type: content, select: '#main' }

  - url: ^/search\?
    template: qingxi/headlines.liquid
    blocks:
      account: *account
      found: { type: content, select: '#found' }
      headlines: &headlines
        type: list
        optional: true
        select: ul.headlines
        item: li
        fields:
          title: { select: a.title }
          link: { select: a.title, attribute: href }
          image: { select: img }
          summary: { select: .summary }
          time: { before: <span class="time">, after: </span> }
          remark1: { select: .source }
          remark2: { select: .views }

  # The home page and every channel: any path that ends in a slash.
  - url: ^[^?]*/(\?|$)
    template: qingxi/headlines.liquid
    blocks:
      account: *account
      headlines: { <<: *headlines, optional: false }
