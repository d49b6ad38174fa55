import { type Html, html } from '../../../render/html.ts'
import { heightAt, MEAN_LEVEL_METRES, WAVES } from './tide.ts'

export const TITLE = 'How to predict the tide with five cosines'

const CODE = `const waves = [
${WAVES.map(({ name, hours, metres, degrees }) => `  { name: '${name}', hours: ${hours}, metres: ${metres}, degrees: ${degrees} },`).join('\n')}
]

function heightAt(hour) {
  let height = ${MEAN_LEVEL_METRES}
  for (const { hours, metres, degrees } of waves) {
    height += metres * Math.cos(2 * Math.PI * (hour / hours - degrees / 360))
  }
  return height
}`

function mark(note: number): Html {
  return html`<sup id="mark-${note}"><a href="#note-${note}">${note}</a></sup>`
}

function notes(first: number, ...texts: string[]): Html {
  const items = texts.map(
    (text, index) => html`<li id="note-${first + index}">${text} <a href="#mark-${first + index}">↩</a></li>`,
  )
  return html`<section class="footnotes"><h2 id="notes">Notes</h2><ol start="${first}">${items}</ol></section>`
}

function tideTable(): Html {
  const hours = Array.from({ length: 12 }, (_, step) => step * 2)
  const rows = Array.from(
    { length: 30 },
    (_, day) =>
      html`<tr><th scope="row">${day + 1}</th>${hours.map((hour) => html`<td>${heightAt(day * 24 + hour).toFixed(2)}</td>`)}</tr>`,
  )
  return html`<table><caption>Height of the water in metres, every second hour</caption>
    <thead><tr><th>Day</th>${hours.map((hour) => html`<th>${String(hour).padStart(2, '0')}:00</th>`)}</tr></thead>
    <tbody>${rows}</tbody></table>`
}

/** The article's pages, in order. */
export const PAGES: Html[] = [
  html`<p>A weather forecast is doubtful after a week. A tide table is printed a year ahead, and people trust their boats to it. The sea is no simpler than the air, so the difference must lie elsewhere: the tide is driven by the Moon and the Sun, and they keep their appointments.</p>
  <p>This article builds a tide table for Heron Quay, a harbour that exists only here. It takes five waves, one line of arithmetic and no knowledge of the sea bed at all.</p>
  <figure><img src="/pictures/harbour.jpg" width="960" height="600" alt="A sailing boat on still water below hills"><figcaption>Heron Quay near high water.</figcaption></figure>
  <h2 id="contents">Contents</h2>
  <ol><li><a href="#twice">Why twice a day</a></li><li><a href="#springs">Springs and neaps</a></li><li><a href="#waves">The five waves</a></li><li><a href="#month">A month at Heron Quay</a></li><li><a href="/tides?page=2#program">The program</a></li><li><a href="/tides?page=3#limits">What the table cannot know</a></li></ol>
  <h2 id="twice">Why twice a day</h2>
  <p>The Moon pulls on the whole Earth, but not evenly. The side that faces it is pulled a little harder than the centre, and the far side a little less. Seen from the centre, both sides are being drawn outwards. A harbour on the turning Earth meets that stretch twice in each round, and so most coasts have two high waters a day.${mark(1)}</p>
  <p>While the Earth turns once, the Moon moves on along its orbit, and the harbour needs about fifty minutes more to catch up with it. That is why the beach that was dry at noon today is dry at ten to one tomorrow, and why no one who works on the shore keeps office hours.</p>
  <p>It is tempting to picture two heaps of water sliding round the globe. The continents are in the way of that. Each ocean behaves more like a basin carried across a room: it is nudged at a steady beat, and it slops at that beat, by an amount and with a delay that depend on its shape. <em>The sky sets the rhythm, and the coast sets everything else.</em></p>
  <h2 id="springs">Springs and neaps</h2>
  <p>The Sun raises a tide too, a little under half as strong as the Moon's. Its beat is twelve hours exactly, against the Moon's twelve hours and twenty-five minutes, so the two drift in and out of step like a pair of clocks that disagree. Near new and full moon they push together, and the water climbs higher and falls further. These are the spring tides.${mark(2)} A week later they work against each other, and give the mild tides called neaps.</p>
  <figure><img src="/pictures/fortnight.png" width="960" height="360" alt="A wave that shrinks for a week, then grows again"><figcaption>Fifteen days at Heron Quay, one band a day: from springs through neaps, and back.</figcaption></figure>
  <p>Nothing in that picture has a period of a fortnight. The slow swelling appears by itself when two quick waves are added, just as two strings that are almost in tune give a slow throb. This is the whole trick of tide prediction: a curve that never quite repeats can be the sum of a few that always do.</p>
  <h2 id="waves">The five waves</h2>
  <p>Each wave has a period, a height and a phase. The periods come from astronomy, and are the same in every harbour in the world. The heights and phases belong to the place, and are found by watching the water there.</p>
  <table><thead><tr><th>Wave</th><th>Cause</th><th>Period in hours</th><th>Amplitude in metres</th><th>Phase in degrees</th></tr></thead>
  <tbody>${WAVES.map(({ name, cause, hours, metres, degrees }) => html`<tr><td>${name}</td><td>${cause}</td><td>${hours}</td><td>${metres.toFixed(2)}</td><td>${degrees}</td></tr>`)}</tbody></table>
  <p>The digit in a name says how often the wave comes in a day. The two daily waves are small here, but they are the reason that the morning's high water seldom matches the evening's. Add all five to the mean level of ${MEAN_LEVEL_METRES} metres, and you have the height at any hour that you care to name.${mark(3)}</p>
  <h2 id="month">A month at Heron Quay</h2>
  <p>Read along a row to follow one day. Read down a column to see what a person finds who walks to the quay at the same hour every morning: deep water one week, and mud the next.</p>
  ${tideTable()}
  <p>A boat that needs two metres of water can use any hour whose figure is above two. A careful skipper adds half a metre to that, for reasons that the last page explains.</p>
  ${notes(1, 'Most, but not all. Parts of the Gulf of Mexico have one high water a day, because that basin answers more readily to the daily waves.', 'The name has nothing to do with the season. It is the spring of springing up.', 'Heights are counted from a level that the water hardly ever falls below, so the figures stay positive.')}`,

  html`<h2 id="program">The program</h2>
  <p>For most of a century this sum was worked by machines of brass. Each wave had a crank, geared to its period, that moved a pulley up and down. One wire ran over all the pulleys in turn, and a pen on its end drew the total. The same machine now fits in a dozen lines.</p>
  <pre><code class="language-js">${CODE}</code></pre>
  <p>Call <code>heightAt(0)</code> for midnight on the first day, and it gives ${heightAt(0).toFixed(2)} metres: the first figure in <a href="/tides#month">the table</a>. To find the time of high water, step through the day a minute at a time, and note where the height stops rising.</p>
  <h2 id="measuring">Measuring a harbour of your own</h2>
  <p>The phases and heights have to be earned. The method is dull and dependable:</p>
  <ol><li>Fix a marked pole where it never dries out.</li><li>Write down the level every hour.<ul><li>Fifteen days will tell the Moon's wave from the Sun's.</li><li>A month will bring out the third wave as well.</li></ul></li><li>Find the heights and phases whose sum lies closest to your readings.${mark(4)}</li></ol>
  <p>The waiting cannot be skipped. Two waves of nearly the same period look like one until the faster has gained a whole turn on the slower, and no cleverness in the arithmetic makes up for a record that is too short.</p>
  <h2 id="twelfths">Without a computer</h2>
  <p>Between low and high water the curve is close to half a cosine, and sailors carry that in their heads as the rule of twelfths:</p>
  <blockquote><p>In the six hours of a rising tide, the water gains one, two, three, three, two and one twelfths of its range.</p></blockquote>
  <p>So half of all the water arrives in the middle two hours. A walker who has watched the sea creep in for an hour, and judges by that how long the sandbank will last, is about to be wrong by a factor of three.</p>
  ${notes(4, 'This is a linear least-squares fit, if each wave is written as a sine plus a cosine.')}`,

  html`<h2 id="limits">What the table cannot know</h2>
  <p>The five waves describe a sea with no weather. The real one has plenty, and it comes on top of the prediction.</p>
  <dl><dt>Air pressure</dt><dd>The sea stands about a centimetre higher for each hectopascal that the barometer falls. A deep low is worth a third of a metre.</dd>
  <dt>Wind</dt><dd>A gale that blows towards a shallow coast piles water against it. When that meets a spring tide, the quay goes under.</dd>
  <dt>Rivers</dt><dd>In an estuary, last week's rain in the hills is part of today's level.</dd>
  <dt>Shallows</dt><dd>The crest of the tide travels faster than its trough, so the flood grows short and the ebb long. Official tables add dozens of small waves to follow this.</dd></dl>
  <h2 id="ending">What it is good for</h2>
  <p>Do not steer by this article: its harbour is invented, and yours has a proper table. But the next time that you open one, you will know what lies behind the columns. Someone watched a pole for a long time, and the Moon did the rest.</p>`,
]

export const COMMENTS = [
  [
    'mudlark',
    'I tried the pole for two weeks on our creek. The hard part is not the fit, it is the reading at three in the morning.',
  ],
  [
    'second-reef',
    'The rule of twelfths fails badly where there is a double high water. Look at the curve for your port before you rely on it.',
  ],
  [
    'brass-and-wire',
    'If you ever get to see one of the old machines turning, go. You can watch springs become neaps in about a minute.',
  ],
  [
    'low-water-mark',
    'Could you do currents next? Slack water is not at high tide here, and it catches visitors out every summer.',
  ],
] as const
