# The network is cut in two. The site changes, and only one half learns of it. Then the cut heals.
version: 1
title: Partition
seed: 1

nodes: 12
roundTrip: 50ms
settings: { prefetch: false }

origin:
  pages: 30
  freshFor: 15s

phases:
  - name: One network
    read: { readers: 6, pick: each }
    expect: { success: 100%, peersPerNode: 11 }

  # Packets between the halves vanish, and no one is told. Both can still reach the origin.
  - name: Both halves serve
    for: 70s # until even the peers that are seldom pinged have been given up
    events: [{ partition: split }]
    read: { readers: 12, readOn: 50%, think: 500ms }
    show: [reads, medianLatency, p95Latency, slowestRead, originRequests]
    expect: { success: 100%, peersPerNode: 5 }

  - name: The site changes
    for: 16s # until no old record is fresh
    events: [{ origin: change }]
    show: []

  - name: One half reads the new edition
    read: { readers: 6, pick: each, gateways: first-half }
    expect: { success: 100%, outdatedReads: 0 }

  # With the origin off, the other half can get the new edition only from the first.
  - name: The cut heals
    for: 20s
    events: [{ origin: off }, { partition: heal }]
    show: [mergeTime, rowsWithOwners]
    expect: { peersPerNode: 11 }

  # Every gateway is asked for every page. The API tells which record each one goes by.
  - name: All agree on the newest record
    read: { readers: 12, pick: each, everywhere: true, through: api, readOn: 100% }
    expect: { success: 100%, outdatedReads: 0, pagesInDispute: 0 }
