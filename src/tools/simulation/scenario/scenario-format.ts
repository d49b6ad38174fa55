import { z } from 'zod'
import { checkShape } from '../../../files/schema-faults.ts'
import { fileVersion, quotable } from '../../../files/yaml-file.ts'
import { MEASURE_NAMES, MEASURES, type MeasureName } from '../results/measures.ts'
import { quantity } from './quantities.ts'
import { eventSchema, networkShape, originSchema, text, time, workloadSchema } from './setup.ts'

function boundsSchema(name: MeasureName): z.ZodType<Bounds> {
  const amount = quantity(MEASURES[name].unit)
  const bounds = z.strictObject({
    atLeast: amount.optional(),
    atMost: amount.optional(),
    run: text.optional(),
  })
  const exactly = amount.transform((value): Bounds => ({ atLeast: value, atMost: value }))
  // Not a union, whose message would not say what is wrong with the form that was meant.
  return z.unknown().transform((value, context) => {
    const checked = checkShape(typeof value === 'object' && value !== null ? bounds : exactly, value)
    if ('value' in checked) return checked.value
    context.addIssue({ code: 'custom', message: checked.faults[0]?.message })
    return z.NEVER
  })
}

const phaseSchema = z.strictObject({
  name: text,
  for: time.default(0),
  read: workloadSchema.optional(),
  events: z.array(eventSchema).default([]),
  show: z.array(z.enum(MEASURE_NAMES)).optional(),
  expect: z
    .strictObject(Object.fromEntries(MEASURE_NAMES.map((name) => [name, boundsSchema(name).optional()])))
    .default({}),
})

export const scenarioSchema = z.strictObject({
  version: fileVersion,
  title: text.optional(),
  about: z.string().optional(),
  seed: quotable(z.uint32()).default(1),
  ...networkShape,
  origin: originSchema.prefault({}),
  runs: z
    .array(z.strictObject({ name: text, ...networkShape }))
    .min(1)
    .optional(),
  phases: z.array(phaseSchema).min(1),
})

export interface Bounds {
  atLeast?: number | undefined
  atMost?: number | undefined
  /** The one run that it is about. Default: every run. */
  run?: string | undefined
}

export type Phase = z.output<typeof phaseSchema>
export type ScenarioFile = z.output<typeof scenarioSchema>
