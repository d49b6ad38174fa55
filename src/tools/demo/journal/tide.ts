/** The made-up harbour of the article. The periods are the real ones; heights and phases are invented. */
export const WAVES = [
  { name: 'M2', cause: 'The Moon, twice a day', hours: 12.4206, metres: 1.6, degrees: 40 },
  { name: 'S2', cause: 'The Sun, twice a day', hours: 12, metres: 0.55, degrees: 75 },
  { name: 'N2', cause: 'The changing distance of the Moon', hours: 12.6583, metres: 0.3, degrees: 20 },
  { name: 'K1', cause: 'The tilt of Moon and Sun together', hours: 23.9345, metres: 0.15, degrees: 130 },
  { name: 'O1', cause: 'The tilt of the Moon alone', hours: 25.8193, metres: 0.1, degrees: 310 },
]

export const MEAN_LEVEL_METRES = 2.8

export function heightAt(hour: number): number {
  return WAVES.reduce(
    (sum, { hours, metres, degrees }) =>
      sum + metres * Math.cos(2 * Math.PI * (hour / hours - degrees / 360)),
    MEAN_LEVEL_METRES,
  )
}
