import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { Turns } from '../../src/model/turns.ts'

test('a key has only its share, and a free turn goes to the key with the fewest', async () => {
  const turns = new Turns(3, 2)
  const ends = new Map()
  const leaving = new AbortController()
  for (const name of ['a1', 'a2', 'a3', 'b1', 'b2', 'd1', 'c1'])
    turns.take(name[0], name === 'd1' ? leaving.signal : undefined).then(
      (end) => ends.set(name, end),
      () => {},
    )
  leaving.abort()
  for (const name of ['a1', 'b1', 'c1']) {
    await setImmediate()
    ends.get(name)()
  }
  await setImmediate()
  expect([...ends.keys()]).toEqual(['a1', 'a2', 'b1', 'c1', 'b2', 'a3'])
})
