// Reads at a fixed pace, whatever the answers do, and prints each wait in ms. A wait is counted from when
// the read was due, so a stall of the server shows in every read that it held up.
import { get } from 'node:http'
import { setTimeout } from 'node:timers/promises'

const [perSecond, seconds, ...urls] = process.argv.slice(2)

function read(url, due) {
  return new Promise((resolve, reject) => {
    get(url, { headers: { 'Accept-Encoding': 'gzip, br' } }, (response) => {
      if (response.statusCode !== 200) reject(new Error(`a cached read got status ${response.statusCode}`))
      response.resume().on('end', () => resolve(performance.now() - due))
    }).on('error', reject)
  })
}

// This process warms up, and opens its connections.
for (let round = 0; round < 10; round++) await Promise.all(urls.map((url) => read(url, 0)))

const start = performance.now()
const waits = []
for (let count = 0; count < perSecond * seconds; count++) {
  const due = start + (count * 1000) / perSecond
  while (performance.now() < due) await setTimeout(1)
  waits.push(read(urls[count % urls.length], due))
}
console.log(JSON.stringify(await Promise.all(waits)))
