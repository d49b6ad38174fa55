import { expect, test, vi } from 'vitest'
import { serve, siteOf } from '../collections/collect/support.ts'
import { runCommand, spawnCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'

test('add goes on after kill -9, says what it kept, and refresh exits 1 when the site is down', async () => {
  const routes = siteOf(30)
  const origin = await serve({ ...routes, '/p20': () => {}, '/p25': { status: 404 } })
  const flags = ['--data', tempFolder(), '--allow-private', '--allow-host', '127.0.0.1']
  const args = ['collection', 'add', 'topics', origin.url(), '--delay', '0', ...flags]
  const first = spawnCommand(args)
  await vi.waitFor(() => expect(origin.count('/p20')).toBe(1), { timeout: 60_000 })
  await first.stop('SIGKILL')

  origin.routes['/p20'] = routes['/p20']
  const { code, stdout, stderr } = await runCommand(args)
  expect([code, origin.count('/'), origin.count('/p5')]).toEqual([0, 1, 1])
  expect(stderr).toMatch(/fetching: \d+ of \d+/)
  expect(stdout).toMatch(/^Kept "topics": 30 pages, 0 pictures and 0 files in .*\nNot kept: .*\/p25: .*404/)

  await origin.stop()
  const refresh = await runCommand(['collection', 'refresh', 'topics', ...flags])
  expect([refresh.code, refresh.stderr]).toEqual([1, expect.stringContaining('refused the connection')])
}, 120_000)
