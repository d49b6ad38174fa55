import type { Command } from 'commander'
import { hasCode } from '../../model/errors.ts'
import type { RunningNode } from '../../node/compose.ts'
import { DEMO_PORT, type DemoSite, startDemoSite } from '../../tools/demo/site.ts'
import { wholeNumber } from '../arguments.ts'
import { stopSignal, untilAborted } from '../stop-signal.ts'

export function define(command: Command): void {
  command
    .option(
      '--port <N>',
      `The first of the sample sites' four ports; 0 takes any free ones. Default: ${DEMO_PORT}.`,
      wholeNumber(0, 65_532),
    )
    .action(async ({ port }: { port?: number }) => {
      const stopping = stopSignal()
      const site = await (port === undefined ? startOnUsualPorts() : startDemoSite({ port }))
      try {
        process.stderr.write('Starting three nodes…\n')
        const { keepSite, startDemoNetwork } = await import('../../tools/demo/network.ts')
        const { nodes, stop } = await startDemoNetwork()
        try {
          const kept = await keepSite(nodes[0] as RunningNode, 'tides', `${site.urls.journal}/`)
          process.stdout.write(
            tour(
              site,
              nodes.map(({ url }) => url),
              kept,
            ),
          )
          await untilAborted(stopping)
        } finally {
          await stop()
        }
      } finally {
        await site.stop()
      }
    })
}

async function startOnUsualPorts(): Promise<DemoSite> {
  try {
    return await startDemoSite({ port: DEMO_PORT })
  } catch (error) {
    if (!hasCode(error, 'port-busy')) throw error
    process.stderr.write(
      `Ports ${DEMO_PORT} to ${DEMO_PORT + 3}, which the files in examples/ name, are not all free: taking others.\n`,
    )
    return startDemoSite()
  }
}

function tour({ urls }: DemoSite, gateways: string[], kept: string): string {
  const samples = [
    ['A long article', `${urls.journal}/tides`],
    ['A Chinese news portal, laid out in tables, in GBK', `${urls.news}/`],
    ['A shop with prices in euros', `${urls.europeanShop}/`],
    ['A Chinese shop', `${urls.chineseShop}/`],
  ]
  const stops = samples.map(
    ([title, url], index) =>
      `${title}\n  through w2m  ${gateways[index % gateways.length]}/read?url=${url}\n  original     ${url}\n\n`,
  )
  const nodes = gateways.map((gateway) => `  ${gateway}/status\n`)
  return (
    'The demo is running. Its nodes read only from this machine. Ctrl-C stops it.\n' +
    'Open these in a narrow window, and compare each with its original.\n\n' +
    `${stops.join('')}The first node keeps the article's site as a collection, which needs no origin.\n` +
    `  catalogue    ${gateways[0]}/collections\n  its start    ${kept}\n\n` +
    `Any of the three nodes serves any page. See what each of them holds:\n${nodes.join('')}`
  )
}
