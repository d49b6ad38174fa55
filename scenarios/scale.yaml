# What a node costs, and what a look-up costs, at 10 nodes and at 100. It takes about ten minutes.
version: 1
title: Scale
seed: 1

settings: { prefetch: false }

origin: { pages: 500 }

runs:
  - { name: 10 nodes, nodes: 10 }
  - { name: 100 nodes, nodes: 100 }

phases:
  - name: The last joins settle
    for: 20s
    show: []

  # Long enough for a round of the slowest pings.
  - name: Idle
    for: 1min
    show: [memoryPerNode, peersPerNode, connectionsPerNode, peerTraffic]

  - name: Fill the table
    read: { readers: 4, pick: each }
    show: [peersPerNode, threadBusy, originRequests, lookUps, requestsPerLookUp, peerBytes, blockCopies]
    expect:
      bytesPerNewPage: { atMost: 50000 }
      success: 100%
      requestsPerLookUp: { atMost: 1.5 }

  - name: Look up pages and blocks
    read: { readers: 100, pages: 10, zipf: 0, readOn: 70%, think: 1s }
    show:
      - reads
      - lookUps
      - requestsPerLookUp
      - kademliaWalks
      - peerBytes
      - storageSpread
      - fullestStore
      - allStores
      - meanCopies
      - rowsWithOwners
      - connectionsPerNode
      - memoryPerNode
    expect:
      success: 100%
      requestsPerLookUp: { atMost: 1.5 }
