import { expect, test } from 'vitest'
import { Categories } from '../../../../src/apps/crawl/records/categories.ts'

const categories = new Categories({
  Electronics: { Phones: ['手机', 'Mobile phones'], Other: [] },
  Home: { Other: [] },
})

test.each([
  ['手机', ['Electronics', 'Phones']],
  [' ＭＯＢＩＬＥ  Phones', ['Electronics', 'Phones']],
  ['首页 > 数码 > 手机 > 老人机', ['Electronics', 'Phones']],
  ['Home', ['Home']],
  ['Shop › Home › Other', ['Home', 'Other']],
  ['Other', undefined],
  ['Toys', undefined],
])('"%s" is placed under %j', (name, place) => {
  expect(categories.place(name)).toEqual(place)
})

test("with no scheme, a shop's own last two levels stand", () => {
  expect(new Categories({}).place('Shop > Kitchen > Kettles')).toEqual(['Kitchen', 'Kettles'])
})
