import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCommand, spawnCommand } from '../support/command.ts'
import { tempFolder } from '../support/folder.ts'

test('the smoke scenario passes, and gives JSON and a report with charts', async () => {
  const report = join(tempFolder(), 'smoke.html')
  const { code, stdout } = await runCommand([
    'simulate',
    'scenarios/smoke.yaml',
    '--json',
    '--report',
    report,
  ])
  const { passed, runs } = JSON.parse(stdout)
  expect(runs[0].phases.flatMap(({ expectations }) => expectations.filter(({ passed }) => !passed))).toEqual(
    [],
  )
  expect({ code, passed }).toEqual({ code: 0, passed: true })
  expect(readFileSync(report, 'utf8')).toMatch(/Expectations met: 5 of 5.*<svg/s)
})

test('an expectation that is missed, or that has nothing to measure, fails the command', async () => {
  const scenario = `nodes: 1
origin: { pages: 2 }
phases:
  - name: Down
    events: [{ origin: off }]
    read: { pick: each }
    expect: { reads: 2, success: { atLeast: 50% }, repairTime: { atMost: 5s } }`
  const { code, stdout } = await runCommand(['simulate', 's.yaml'], {
    cwd: tempFolder({ 's.yaml': scenario }),
  })
  expect(code).toBe(1)
  expect(stdout).toMatch(/ok +Down +reads +2 +2\n/)
  expect(stdout).toMatch(/FAILED +Down +success +at least 50% +0%\n/)
  expect(stdout).toMatch(/FAILED +Down +repairTime +at most 5 s +not measured\n/)
})

test('a missing folder of pages is told with its line', async () => {
  const cwd = tempFolder({ 's.yaml': 'nodes: 1\norigin:\n  folder: none\nphases: [{ name: One }]' })
  const { code, stderr } = await runCommand(['simulate', 's.yaml'], { cwd })
  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: expect.stringMatching(/s\.yaml:3: .*none: no such file/),
  })
})

test('Ctrl-C stops a scenario, and leaves no files behind', async () => {
  const cwd = tempFolder({
    's.yaml': 'nodes: 2\norigin: { pages: 2 }\nphases: [{ name: Long, for: 1h, read: { think: 50ms } }]',
  })
  const command = spawnCommand(['simulate', 's.yaml'], { cwd, env: { TMPDIR: cwd } })
  await command.waitFor(/^Long$/m)
  expect(readdirSync(cwd)).toHaveLength(2)
  expect(await command.stop('SIGINT')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('was stopped'),
  })
  expect(readdirSync(cwd)).toEqual(['s.yaml'])
})
