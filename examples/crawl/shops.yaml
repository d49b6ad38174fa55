# Product records from two of the demo's shops. Start `w2m-node demo`, then:
#
#   w2m-node crawl examples/crawl/shops.yaml --db shops.db --allow-private --report shops.html
#   w2m-node export --db shops.db records > shops.csv

version: 1
delay: 100 # The shops are on this machine. For anyone else's, keep the default of a second.
pictures: true

categories: # One scheme for both shops, with each shop's own names.
  Electronics:
    Phones: [手机, Mobile phones]
    Headphones: [耳机]
  Home:
    Tea sets: [茶具]
    Lamps: []

sources:
  # A shop in GBK with no structured data, so rules pick the fields. Its pages are numbered.
  - &qingxi
    start: http://127.0.0.1:8092/list?cat=7&page={page}
    shop: 青溪百货
    category: 手机
    records:
      select: ul.goods
      item: li
      fields:
        title: { select: .name }
        link: { select: a, attribute: href }
        image: { select: img }
        price: { select: .price }
        sold: { before: 已售, after: 件 }
    itemPage: # These fields stand only on each item's own page.
      fields:
        sku: { select: .sku }
        description: { select: "#description" }
    require: [title, price] # One phone has no price yet. It is dropped, and counted.
    currency: CNY # "1.2万" names none.
  - <<: *qingxi
    start: http://127.0.0.1:8092/list?cat=8&page={page}
    category: 耳机

  # The same shop's tea sets, from the JSONP that its scripts would load.
  - start: http://127.0.0.1:8092/api/goods?cat=9&page={page}&callback=show
    shop: 青溪百货
    category: 茶具
    json:
      items: data.list
      fields: { title: name, link: url, image: pic, price: price }

  # A shop in windows-1252, with no rules: its cards, its "next" links and its items' JSON-LD are found.
  - &lumiere
    start: http://127.0.0.1:8093/c/mobile-phones
    shop: Maison Lumière
    category: Mobile phones
    itemPage: true
    require: [title, price]
  - <<: *lumiere
    start: http://127.0.0.1:8093/c/headphones
    category: Headphones
  - <<: *lumiere
    start: http://127.0.0.1:8093/c/lamps
    category: Lamps
