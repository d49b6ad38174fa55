/** By their first bytes, in Latin-1. None of the three can hold a script. */
const SIGNATURES = [
  ['image/jpeg', (start: string) => start.startsWith('\xff\xd8\xff')],
  ['image/png', (start: string) => start.startsWith('\x89PNG\r\n\x1a\n')],
  ['image/webp', (start: string) => start.startsWith('RIFF') && start.startsWith('WEBPVP8', 8)],
] as const

/** The media type of an image from a peer, if it is one that a gateway may serve. */
export function imageTypeOf(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 16))
  return SIGNATURES.find(([, matches]) => matches(start))?.[0]
}
