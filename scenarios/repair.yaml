# Two boxes with many pages: a restart, a short window after a cut, and a third box that reads while it is filled.
version: 1
title: Repair on a slow link
seed: 1

nodes: 2
settings: { prefetch: false }

origin: { pages: 520 }

phases:
  - name: Fill the table
    read: { readers: 5, pick: new, pages: 100 }
    show: [rows]

  - name: The last copies arrive
    for: 3s
    expect: { rowsWithOwners: 100% }

  - name: One node restarts
    for: 10s
    events: [{ restart: 1, which: newest }]
    expect: { peerBytes: { atMost: 50000 }, peersPerNode: 1 }

  - name: Its link goes down, and the other reads 20 new pages
    for: 20s
    events: [{ freeze: 1, which: newest, links: { roundTrip: 600ms, bandwidth: 256kbit } }]
    read: { readers: 4, pick: new, pages: 5 }
    expect: { success: 100% }

  - name: The link is up for 40 s
    events: [{ thaw: all }]
    show: [peerBytes, mergeTime]
    expect: { catchUpTime: { atMost: 40s } }

  - name: A third node joins
    for: 15s
    events: [{ join: 1, origin: off }]
    show: [toCopy]

  - name: It is read from while it is filled
    for: 30s
    read: { readers: 4, zipf: 0, gateways: newest, readOn: 80%, think: 3s }
    show: [reads, medianLatency, peerLatency, blockLatency]
    expect:
      success: 100%
      slowestFirstScreen: { atMost: 3.5s }
      # Less than a round trip.
      slowestBlock: { atMost: 550ms }
      toCopy: { atLeast: 1 }
