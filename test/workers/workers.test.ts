import { afterAll, expect, onTestFinished, test } from 'vitest'
import { Workers } from '../../src/workers/workers.ts'

const workers = new Workers(1)
afterAll(() => workers.stop())

const taskOf = (source) => ({ module: `data:text/javascript,${encodeURIComponent(source)}`, name: 'run' })
const echo = taskOf('export const run = (value) => value')

test('a task that spins is ended at its limit, one that throws is named, and the pool goes on', async () => {
  const spin = workers.run(taskOf('export const run = () => { for (;;); }'), null, { timeoutMs: 200 })
  await expect(spin).rejects.toMatchObject({ code: 'adapt-timeout' })
  const fail = workers.run(taskOf('export const run = () => { throw new Error("no such thing") }'), null)
  await expect(fail).rejects.toThrow('adapting failed: no such thing')
  expect(await workers.run(echo, 7)).toBe(7)
})

test('the time that its code takes to load is not held against a task', async () => {
  const slow = taskOf('await new Promise((done) => setTimeout(done, 3000)); export const run = () => "ran"')
  expect(await workers.run(slow, null, { timeoutMs: 2000 })).toBe('ran')
})

test('pages go before pictures and those before background work, and a task that is given up leaves the queue', async () => {
  const order = []
  const run = (name, options) =>
    workers.run(echo, name, options).then(
      (value) => order.push(value),
      () => {},
    )
  const leaving = new AbortController()
  const all = [
    run('first'),
    run('background', { background: true }),
    run('picture', { isPicture: true }),
    run('left', leaving),
    run('reader'),
  ]
  leaving.abort()
  await Promise.all(all)
  expect(order).toEqual(['first', 'reader', 'picture', 'background'])
  expect(workers.load).toBe(0)
})

test('large tasks run one at a time, and others pass them', async () => {
  const three = new Workers(3)
  onTestFinished(() => three.stop())
  const hold = taskOf('export const run = (cells) => { Atomics.add(cells, 0, 1); Atomics.wait(cells, 1, 0) }')
  const cells = new Int32Array(new SharedArrayBuffer(8))
  const large = [1, 2].map(() => three.run(hold, cells, { isLarge: true }))
  await expect.poll(() => cells[0]).toBe(1)
  expect(await Promise.all([three.run(echo, 1), three.run(echo, 2)])).toEqual([1, 2])
  expect(cells[0]).toBe(1)
  Atomics.store(cells, 1, 1)
  Atomics.notify(cells, 1)
  await Promise.all(large)
  expect(cells[0]).toBe(2)
})

test('a task that outgrows the heap is ended, and the pool goes on', async () => {
  const grow = taskOf(
    'export const run = () => Array.from({ length: 5000 }, () => new Array(10_000).fill(0.5))',
  )
  await expect(workers.run(grow, null)).rejects.toMatchObject({ code: 'adapt-failed' })
  expect(await workers.run(echo, 7)).toBe(7)
})

test('spent bytes are moved to the worker, unless they are part of a pool', async () => {
  const [large, pooled] = [Buffer.alloc(100_000, 1), Buffer.from('pooled')]
  expect(await workers.run(echo, large, { spent: large })).toEqual(new Uint8Array(100_000).fill(1))
  await workers.run(echo, pooled, { spent: pooled })
  expect([large.length, pooled.toString()]).toEqual([0, 'pooled'])
})
