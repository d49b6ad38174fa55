import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BURST_SECONDS, MAX_ASKERS, RateLimiter } from '../../src/usage/rate-limiter.ts'

function limiterOf(perSecond) {
  const clock = { time: 1_000_000, now: () => clock.time }
  const limiter = new RateLimiter(perSecond, clock, 'one client (--client-rate)')
  const refusal = (key) => {
    try {
      return limiter.take(key)
    } catch (error) {
      return error
    }
  }
  return { clock, refusal }
}

test('an asker past its burst is told the limit and when to retry, and others go on', () => {
  const { refusal } = limiterOf(5)
  for (let n = 0; n < 5 * BURST_SECONDS; n++) expect(refusal('a')).toBeUndefined()
  expect(refusal('a')).toMatchObject({
    code: 'rate-limited',
    retryAfterSeconds: 1,
    message: expect.stringContaining('5 requests a second for one client (--client-rate)'),
  })
  expect(refusal('b')).toBeUndefined()
})

test('a rate of 0 is no limit', () => {
  const { refusal } = limiterOf(0)
  expect(Array.from({ length: 1000 }, () => refusal('a')).filter(Boolean)).toEqual([])
})

test('no pattern of requests beats the rate, and waiting as told always succeeds', () => {
  fc.assert(
    fc.property(fc.constantFrom(0.25, 1, 3, 20), fc.array(fc.nat(300), { size: 'large' }), (rate, gaps) => {
      const { clock, refusal } = limiterOf(rate)
      const start = clock.time
      let passed = 0
      for (const gap of gaps) {
        clock.time += gap
        const error = refusal('a')
        if (error) {
          clock.time += error.retryAfterSeconds * 1000 + 1
          expect(refusal('a')).toBeUndefined()
        }
        passed++
      }
      const allowed = Math.max(1, rate * BURST_SECONDS) + (rate * (clock.time - start)) / 1000
      expect(passed).toBeLessThanOrEqual(allowed + 1e-6)
    }),
    { seed: 7 },
  )
})

test('a crowd of new askers does not free one that keeps asking', () => {
  const { refusal } = limiterOf(0.5)
  refusal('busy')
  for (let n = 0; n < 3 * MAX_ASKERS; n++) {
    refusal(`crowd ${n}`)
    if (n % 10_000 === 0) expect(refusal('busy')).toMatchObject({ code: 'rate-limited' })
  }
})

test('a clock that is set back does not lock an asker out', () => {
  const { clock, refusal } = limiterOf(1)
  refusal('a')
  clock.time -= 500_000
  expect(refusal('a')).toBeUndefined()
})
