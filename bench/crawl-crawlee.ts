// The peer of `bench/crawl.ts speed`: Crawlee's CheerioCrawler, from the folder in which it was installed.
import { createRequire } from 'node:module'
import { resolve } from 'node:path'

const [folder = '', concurrency, ...starts] = process.argv.slice(2)
const { CheerioCrawler, Configuration, LogLevel, log } = createRequire(resolve(folder, 'package.json'))(
  '@crawlee/cheerio',
)
log.setLevel(LogLevel.ERROR)

// It is given its fastest set-up: its queue in memory, and full concurrency from the first request.
const crawler = new CheerioCrawler(
  {
    minConcurrency: Number(concurrency),
    maxConcurrency: Number(concurrency),
    requestHandler: ({ enqueueLinks }: { enqueueLinks(options: object): Promise<unknown> }) =>
      enqueueLinks({ strategy: 'all', regexps: [/^http:\/\/127\.0\.0\.\d+:\d+\/p\/\d+$/] }),
  },
  new Configuration({ persistStorage: false }),
)
await crawler.run(starts)
