import { type RunningNode, startNode } from '../../src/node/compose.ts'
import { resolveSettings } from '../../src/node/settings.ts'
import type { SearchResult } from '../../src/search/commands.ts'
import { TEST_SETTINGS } from '../../test/support/network.ts'

export function nodeOn(data: string): Promise<RunningNode> {
  const settings = { data, mdns: false, allowHost: ['127.0.0.1'], maxStoreBytes: '100GB', logLevel: 'warn' }
  return startNode(resolveSettings({ ...TEST_SETTINGS, ...settings }))
}

export async function ask(node: RunningNode, q: string, collection = ''): Promise<SearchResult[]> {
  const response = await fetch(`${node.url}/api/search?${new URLSearchParams({ q, collection })}`)
  if (!response.ok) throw new Error(await response.text())
  const { results, leftOut } = await response.json()
  if (leftOut.length > 0) throw new Error(`${leftOut[0].collection} is not indexed`)
  return results
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))]
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length
}
