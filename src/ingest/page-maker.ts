import { ENGINE_VERSION } from '../engine/version.ts'
import type { Maker } from '../model/page.ts'
import { VARIANTS, variantName } from '../model/variant.ts'
import type { Parts } from '../retrieval/parts.ts'
import { Splitter } from './horizontal.ts'
import { Pipeline } from './pipeline.ts'

export function registerPageMaker(parts: Parts, { splitBytes }: { splitBytes: number }): void {
  parts.network.setProfile({ engine: ENGINE_VERSION })
  const pipeline = new Pipeline({ ...parts, splitter: new Splitter(parts, splitBytes) })
  for (const variant of VARIANTS)
    parts.pages.register(variantName(variant), (request) => pipeline.ingest({ ...request, variant }))
}

export const makePage = (parts: Parts, _: unknown, request: Parameters<Maker>[0]) =>
  new Pipeline(parts).ingest(request)
