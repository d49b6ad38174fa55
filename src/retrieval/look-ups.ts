import type { Meter } from '../usage/meter.ts'

export const countLookUp = (meter: Meter): void =>
  meter.counter('look_ups', 'Searches among peers for a page or for rows').add()

export const countLookUpRequest = (meter: Meter): void =>
  meter.counter('look_up_requests', 'Requests that those searches took').add()
