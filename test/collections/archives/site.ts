import sharp from 'sharp'

const SENTENCE = 'The ferry leaves the north pier at high water, and returns before the tide turns again. '

export const page = (title, body = '', attributes = 'lang="en"') =>
  `<!doctype html><html ${attributes}><head><meta charset="utf-8"><title>${title}</title></head>
<body><main><h1>${title}</h1><p>${SENTENCE.repeat(3)}</p>${body}</main></body></html>`

export const picture = (width = 900) =>
  sharp({ create: { width, height: 300, channels: 3, background: '#369' } })
    .png()
    .toBuffer()

/** A small site with what is hard for an archive or a book, by path: `[media type, body]`. */
export async function harbourSite() {
  const html = (...parts) => ['text/html', page(...parts)]
  return {
    'index.html': html(
      'Harbour & Co',
      `<p>Read <a href="guide/tides.html#mar%C3%A9e">tides</a>, <a href="guide/Ray%27s%20%E6%B8%AF.html">港</a>,
      <a href="guide/arabic.html#gone">Arabic</a>, <a href="times.bin">the timetable</a> and
      <a href="http://other.example/a|b?c=[d]%#e#f">another site</a>.</p>
      <p><a href="chart.png"><img src="chart.png" alt="Chart" width="900" height="300"></a> <img src="lost.png" alt="Lost"></p>
      <script>alert(1)</script><p onclick="alert(2)"><a href="javascript:alert(3)">Mind the step</a> on the pier.</p>`,
    ),
    'guide/tides.html': html(
      'Tides',
      `<h2 id="marée">Spring tide</h2><p>Its height is <math><mfrac><mi>a</mi><mn>2</mn></mfrac></math> at most.</p>
      <table><tr><th>Day<th>Height<tr><td>Monday<td>4 m</table><p><img src="../chart.png?v=2" alt="Chart again" width="900" height="300"></p>`,
    ),
    "guide/Ray's 港.html": [
      'text/html',
      `<html lang="zh-Hans"><meta charset="utf-8"><title>港口</title><h1>港口</h1><p>${'渡轮在涨潮时从北码头出发，退潮前返回。'.repeat(9)}`,
    ],
    'guide/arabic.html': [
      'text/html',
      `<html lang="ar" dir="rtl"><meta charset="utf-8"><title>الميناء</title><h1>الميناء</h1><p>${'تغادر العبارة الرصيف الشمالي عند المد. '.repeat(9)}`,
    ],
    'chart.png': ['image/png', await picture()],
    'times.bin': [
      'application/octet-stream',
      Buffer.from(Array.from({ length: 200_000 }, (_, index) => (index * index) % 251)),
    ],
    'style.css': ['text/css', 'p { color: navy }'],
  }
}
