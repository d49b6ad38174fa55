import { expect, test } from 'vitest'
import { Forest } from '../../../src/engine/scorer/forest.ts'
import { Table } from '../../../src/engine/scorer/table.ts'

const oddsOf = (chance) => Math.log(chance / (1 - chance))

test('a line that the first trees rule out is shown to no later tree', () => {
  const table = new Table(2)
  table.copy('width', Int32Array.of(5, 50))
  const forest = new Forest(`${'width<10 -1 0.1\n'.repeat(8)}2`)
  const [narrow, wide] = Array.from(forest.predict(table), oddsOf)
  expect(narrow).toBeCloseTo(-8)
  expect(wide).toBeCloseTo(2.8)
})
