import { Turns } from '../model/turns.ts'

/** As many as a browser asks of one host. */
const PICTURES_PER_HOST = 6
const PICTURES = 24
/** One is converted while the next arrives. */
const LARGE_BODIES = 2

export interface Turn {
  /** Waits until there is room for a large body. */
  beforeLarge(): Promise<void>
}

/**
 * Bounds the bytes that wait for a worker, by having downloads wait instead. Pages, pictures and background
 * work each have their own turns, so none holds up another.
 */
export class DownloadTurns {
  readonly #pictures: Turns
  readonly #large: Record<'page' | 'image' | 'background', Turns>

  constructor(workers: number) {
    // Up to four workers are kept busy by the turns of one.
    const scale = Math.ceil(workers / 4)
    this.#pictures = new Turns(scale * PICTURES, scale * PICTURES_PER_HOST)
    const large = (): Turns => new Turns(scale * LARGE_BODIES)
    this.#large = { page: large(), image: large(), background: new Turns(scale) }
  }

  /** `work` downloads and converts. Its turns end with it. */
  async run<Result>(
    kind: 'page' | 'image' | 'background',
    host: string,
    signal: AbortSignal | undefined,
    work: (turn: Turn) => Promise<Result>,
  ): Promise<Result> {
    const endPicture = kind === 'image' ? await this.#pictures.take(host, signal) : undefined
    let large: Promise<() => void> | undefined
    const beforeLarge = async (): Promise<void> => {
      large ??= this.#large[kind].take(host, signal)
      await large
    }
    try {
      return await work({ beforeLarge })
    } finally {
      endPicture?.()
      large?.then(
        (end) => end(),
        () => {},
      )
    }
  }
}
