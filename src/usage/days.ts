export const DAY_MS = 86_400_000

/** How long usage is kept. */
export const KEPT_DAYS = 90

/** Peers, and sites, that are named in one day. Later ones are added up under `OTHERS`. */
export const MAX_NAMES_PER_DAY = 1000
export const OTHERS = '(others)'

/** The longest host name. */
const MAX_NAME_LENGTH = 253

export const MEASURES = ['requests', 'uploadBytes', 'downloadBytes', 'originBytes', 'faults'] as const
export type Measure = (typeof MEASURES)[number]
export type Amounts = Record<Measure, number>

/** `node` is the node's own portal, under the empty name. No reader is ever named. */
export const SCOPES = ['peer', 'site', 'node'] as const
export type Scope = (typeof SCOPES)[number]

export interface UsageRow extends Amounts {
  /** Days since 1970, in UTC. */
  day: number
  scope: Scope
  who: string
}

export function noAmounts(): Amounts {
  return { requests: 0, uploadBytes: 0, downloadBytes: 0, originBytes: 0, faults: 0 }
}

/** What each peer and site used in one day. */
export class Day {
  readonly total = noAmounts()
  readonly #rows: Record<Scope, Map<string, UsageRow>> = { peer: new Map(), site: new Map(), node: new Map() }

  constructor(readonly number: number) {}

  /** Gives the row that it changed. */
  add(scope: Scope, who: string, measure: Measure, amount: number): UsageRow {
    const row = this.#rows[scope].get(who) ?? this.#open(scope, who)
    row[measure] += amount
    this.total[measure] += amount
    return row
  }

  rows(scope: Scope): UsageRow[] {
    return [...this.#rows[scope].values()]
  }

  #open(scope: Scope, asked: string): UsageRow {
    const rows = this.#rows[scope]
    const who = rows.size < MAX_NAMES_PER_DAY ? asked.slice(0, MAX_NAME_LENGTH) : OTHERS
    const row = rows.get(who) ?? { day: this.number, scope, who, ...noAmounts() }
    rows.set(who, row)
    return row
  }
}
