// Bare node:http. It sends recorded answers, headers and all, and does nothing else.
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'

const recorded = JSON.parse(readFileSync(process.argv[2], 'utf8'))
const answers = new Map(
  recorded.map(({ path, fields, body }) => [path, { fields, body: Buffer.from(body, 'base64') }]),
)

const server = createServer({ keepAliveTimeout: 75_000 }, (request, response) => {
  const { fields, body } = answers.get(request.url)
  response.writeHead(200, fields).end(body)
})
server.listen({ port: 0, host: '127.0.0.1', backlog: 8192 }, () =>
  console.log(`http://127.0.0.1:${server.address().port}`),
)
