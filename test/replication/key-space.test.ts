import { expect, test } from 'vitest'
import { seededRandom } from '../../src/model/random.ts'
import { closest, pointOfKey } from '../../src/p2p/routing/distance.ts'
import { KeySpace, overlap } from '../../src/replication/key-space.ts'
import { widthOf } from '../../src/storage/keys/key-index.ts'

const holds = (ranges, place) =>
  ranges.some(([start, bits]) => start <= place && place < start + widthOf(bits))

test.each([1, 2, 3, 4, 7, 30, 200])(
  'among %i members, ranges hold the keys that their members own',
  (size) => {
    const members = Array.from({ length: size }, (_, n) => ({ point: pointOfKey(`${size} ${n}`) }))
    const space = new KeySpace(members)
    const random = seededRandom(size)
    let wronglyIn = 0
    for (let count = 0; count < 300; count++) {
      const point = pointOfKey(`key ${count}`)
      const place = point[0] * 2 ** 16 + (point[1] >>> 16)
      const owners = closest(point, members, 3)
      expect(space.ownersAt([place, 0])).toEqual(owners)
      expect(holds(space.sharedBy(...owners), place)).toBe(true)
      expect(holds(overlap(space.sharedBy(owners[0]), space.sharedBy(owners.at(-1))), place)).toBe(true)
      const other = members[Math.floor(random() * size)]
      if (owners.includes(other)) continue
      expect(holds(space.outside(other), place)).toBe(true)
      wronglyIn += Number(holds(space.sharedBy(other), place))
    }
    expect(wronglyIn).toBeLessThan(6)
  },
)

test('members that chose nearly the same ID cut the key space into few ranges', () => {
  const members = [0, 1, 2, 3, 4].map((n) => ({ point: [n, n, n] }))
  expect(new KeySpace(members).segmentsOf(members[0]).length).toBeLessThanOrEqual(512)
})
