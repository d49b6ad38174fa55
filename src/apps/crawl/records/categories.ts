/** Top level, then second level, then the shops' own names for it. */
export type Scheme = Record<string, Record<string, string[]>>

/** Case, width and spacing differ between shops, and mean nothing. */
function foldName(name: string): string {
  return name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim()
}

/** Puts shops' names for their categories into the job's scheme. */
export class Categories {
  readonly #places = new Map<string, string[][]>()

  constructor(scheme: Scheme) {
    for (const [top, seconds] of Object.entries(scheme)) {
      for (const [second, names] of Object.entries(seconds)) {
        for (const name of [second, `${top} > ${second}`, ...names]) this.#add(name, [top, second])
      }
    }
    for (const top of Object.keys(scheme)) if (!this.#places.has(foldName(top))) this.#add(top, [top])
  }

  get names(): string[] {
    return [...this.#places.keys()]
  }

  /** Every place that bears this name. */
  placesOf(name: string): string[][] {
    return this.#places.get(foldName(name)) ?? []
  }

  /**
   * The place of a name, or of a trail such as `Home > Digital > Phones`, where the last known
   * name wins. With no scheme, the trail's own last two names stand.
   */
  place(name: string): string[] | undefined {
    const trail = name.split(/[>›»]| \/ /).flatMap((step) => step.trim() || [])
    if (this.#places.size === 0) return trail.length > 0 ? trail.slice(-2) : undefined
    const above = new Set(trail.map(foldName))
    for (const step of [name, ...trail.reverse()]) {
      const places = this.placesOf(step)
      const fitting = places.length > 1 ? places.filter(([top = '']) => above.has(foldName(top))) : places
      if (fitting.length === 1) return fitting[0]
    }
    return undefined
  }

  #add(name: string, place: string[]): void {
    const others = this.placesOf(name).filter((other) => other.join('\n') !== place.join('\n'))
    this.#places.set(foldName(name), [...others, place])
  }
}
