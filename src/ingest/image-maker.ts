export { scaleImageTask } from './pipeline.ts'

export function registerImageMakers(_: unknown): void {}
