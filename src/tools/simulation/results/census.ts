import { COPIES, closest, pointOfKey } from '../../../p2p/routing/distance.ts'
import type { Member } from '../fleet.ts'

/** Who holds what, read from the nodes' stores at one moment. */
export class Census {
  readonly #holders = new Map<string, Member[]>()

  /** A key is a row's ID, or the address of a page, which stands for any record of it. */
  constructor(private readonly members: Member[]) {
    // The nodes share this thread, so one short query each keeps the census from delaying their reads.
    const sql = `SELECT json_group_array(key) AS keys FROM (SELECT id AS key FROM rows UNION SELECT text ->> 'url' FROM records)`
    for (const member of members) {
      for (const key of JSON.parse(member.node.store.db.get<{ keys: string }>(sql)?.keys ?? '[]')) {
        const holders = this.holdersOf(key)
        if (holders.push(member) === 1) this.#holders.set(key, holders)
      }
    }
  }

  /** How many members were counted. */
  get size(): number {
    return this.members.length
  }

  holdersOf(key: string): Member[] {
    return this.#holders.get(key) ?? []
  }

  fewestCopies(keys: Iterable<string>): number | undefined {
    let fewest: number | undefined
    for (const key of keys) fewest = Math.min(fewest ?? Number.POSITIVE_INFINITY, this.holdersOf(key).length)
    return fewest
  }

  /** Whether each of the members closest to a key holds it. */
  isWithOwners(key: string): boolean {
    const placed = this.members.map((member) => ({ member, point: member.node.network.localPeer.point }))
    return closest(pointOfKey(key), placed, COPIES).every(({ member }) =>
      this.holdersOf(key).includes(member),
    )
  }

  /** The member that holds most, then the one that shares most with those already picked: the worst to lose together. */
  fullest(count: number): Member[] {
    const picked: Member[] = []
    while (picked.length < Math.min(count, this.members.length)) {
      const scores = new Map(
        this.members.filter((member) => !picked.includes(member)).map((member) => [member, 0]),
      )
      for (const holders of this.#holders.values()) {
        const weight =
          this.#holders.size ** (picked.filter((member) => holders.includes(member)).length / count)
        for (const member of holders)
          if (scores.has(member)) scores.set(member, (scores.get(member) ?? 0) + weight)
      }
      picked.push([...scores].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0])
    }
    return picked
  }
}
