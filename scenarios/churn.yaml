# Every node is replaced while the origin is off. Whatever is read at the end has outlived all who first held it.
version: 1
title: Churn
seed: 1

nodes: 20
roundTrip: 50ms
caches: false # gateways remember nothing, so each read tests the Blocks Table
settings: { prefetch: false }

origin: { pages: 50 }

phases:
  - name: Fill the table
    read: { readers: 5, pick: each }
    show: [reads, originRequests, rows]

  - name: The origin goes off
    for: 2s # the last pages are still on their way to their owners
    events: [{ origin: off }]
    show: [meanCopies, rowsWithOwners]
    expect:
      # With three copies of everything, no two nodes can take a row with them.
      fewestCopies: { atLeast: 3 }

  # Every 5 s the oldest node goes and a new one joins: a crash, then a clean stop, and so on.
  - name: All twenty are replaced
    for: 105s
    events:
      - { at: 5s, every: 10s, times: 10, crash: 1, which: oldest, join: 1 }
      - { at: 10s, every: 10s, times: 10, leave: 1, which: oldest, join: 1 }
    read: { readers: 5, zipf: 0, readOn: 70%, think: 150ms }
    show: [reads, success, movedReads, medianLatency, p95Latency, slowestRead, peerBytes, meanCopies, rowsWithOwners]
    expect:
      firstNodesLeft: 0
      rowsLost: 0
      success: { atLeast: 99.9% }
      # Counted from the crash itself, which is before any peer has seen it.
      repairTime: { atMost: 5s }
      fewestCopies: { atLeast: 3 }

  # The pair that has most rows in common.
  - name: Two crash at once
    events: [{ crash: 2, which: fullest }]
    read: { readers: 5, pick: each, readOn: 100% }
    expect:
      rowsLost: 0
      success: 100%
      repairTime: { atMost: 5s }
      fewestCopies: { atLeast: 3 }
