import fc from 'fast-check'

const TAGS =
  `div p span a a b i font em ul ol li li dl dt dd table tbody thead tr tr td td th caption h1 h2 pre code br br hr img
  blockquote figure figcaption details summary form input button select option textarea label fieldset legend math mi mfrac svg
  script style noscript template iframe video object section nav footer body html head title ruby rt time sup xmp nobr frameset frame`.split(
    /\s+/,
  )

const ATTRIBUTES = [
  ...[
    '',
    '',
    '',
    '',
    ' href="/a?b=1&c=2"',
    ' href=#top',
    ' href="javascript:alert(1)"',
    " href='http://other.example/é x'",
  ],
  ...[
    ' src="/i.png" alt="a <b> &quot;c"',
    ' data-src=/lazy.jpg',
    ' id=top',
    ' name="q" value="v"',
    ' type=hidden name=t',
  ],
  ...[
    ' class="comment"',
    ' class="language-js"',
    ' onclick="go()"',
    ' dir=rtl',
    ' lang="fr"',
    ' colspan=2',
    ' start="4"',
    ' hidden',
    '/',
    ' A=1 a=2 =x "',
  ],
]

const TEXTS = [
  ' ',
  '\n',
  'word',
  'Two words',
  ' spaced out ',
  '渡轮票价',
  'مرحبا',
  '😀',
  '&amp;',
  '&lt;b&gt;',
  '&nbsp;',
  '&notit;',
  '<',
  '>',
  '"',
  '12',
  '\r\n',
  '2024-05-01',
]
const ODDITIES = [
  '<!-- note -->',
  '<!--',
  '-->',
  '<!-->',
  '<?php ?>',
  '<![CDATA[x]]>',
  '</>',
  '</ x>',
  '<!doctype html>',
  '<a href="',
]

const tag = fc.constantFrom(...TAGS)

const token = fc.oneof(
  {
    weight: 10,
    arbitrary: fc.tuple(tag, fc.constantFrom(...ATTRIBUTES)).map(([name, rest]) => `<${name}${rest}>`),
  },
  { weight: 5, arbitrary: tag.map((name) => `</${name}>`) },
  { weight: 12, arbitrary: fc.constantFrom(...TEXTS) },
  { weight: 1, arbitrary: fc.constantFrom(...ODDITIES) },
)

/** Tag soup of every kind that the engine knows. */
export const soup = fc.array(token, { maxLength: 60, size: 'max' }).map((tokens) => tokens.join(''))

/** Soup with some stretches repeated until they need several blocks. */
export const largeSoup = fc
  .array(fc.tuple(fc.array(token, { maxLength: 8 }), fc.constantFrom(1, 1, 40, 700)), {
    minLength: 1,
    maxLength: 5,
  })
  .map((runs) => runs.map(([tokens, count]) => tokens.join('').repeat(count)).join(''))

const SHOWN =
  'div p span a b font ul ol li dl dt dd table tr td th h1 h2 pre br blockquote figure form section nav footer'.split(
    ' ',
  )

/** Broken markup in which every word is visible and unlike the others. */
export const wordyPage = fc
  .array(fc.tuple(fc.constantFrom(...SHOWN), fc.boolean(), fc.constantFrom(0, 1, 1, 3, 30, 900)), {
    maxLength: 50,
    size: 'max',
  })
  .map((parts) => {
    const words: string[] = []
    const html = parts.map(([name, isEnd, count]) => {
      const fresh = Array.from({ length: count }, (_, index) => `w${words.length + index}x`)
      words.push(...fresh)
      return `${isEnd ? `</${name}>` : `<${name} href="/${words.length}">`} ${fresh.join(' ')} `
    })
    return { html: html.join(''), words }
  })

export const URL = 'https://news.example.com/local/ferry.html'

/** The same runs each time, unless a longer search is asked for. */
export const runs = (count: number) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: count * Number(process.env.RUNS ?? 1),
})

export const PARAGRAPHS = [
  'The ferry to the outer islands will keep its winter timetable for another month, the harbour office said on Tuesday, because the new boat is still waiting for a part.',
  'Islanders had hoped for an evening crossing by Easter. Several of them told the council that they cannot take work on the mainland while the last boat leaves at four.',
  'The operator has promised to refund season tickets for the weeks that were lost, and to publish a plan for the summer before the next meeting of the transport committee.',
  'Fuel now takes a third of the route’s budget. A study last year found that an electric boat would pay for itself in nine years, but the quay has no cable to charge one.',
]

/** A news page around a story, with a menu above it and a footer below. */
export function newsPage(inStory = '', afterStory = '', inHead = ''): string {
  const [first, ...rest] = PARAGRAPHS.map((text) => `<p>${text}</p>`)
  return `<!doctype html><html lang="en"><head><title>Ferry keeps winter times | Island Post</title>${inHead}</head><body>
    <nav><a href="/">Home</a> <a href="/news/">News</a> <a href="/sport/">Sport</a></nav>
    <article><h1>Ferry keeps winter times</h1>${first}${inStory}${rest.join('')}</article>${afterStory}
    <footer>© Island Post. <a href="/privacy">Privacy</a></footer></body></html>`
}
