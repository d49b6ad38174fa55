# No one reads. What does a metered link pay just for being a member?
version: 1
title: Idle traffic
seed: 1

roundTrip: 600ms
bandwidth: 256kbit
probes: true
origin: { pages: 1 }

runs:
  - { name: 3 nodes, nodes: 3 }
  - { name: 6 nodes, nodes: 6 }

phases:
  - name: Pings slow down
    for: 5min
    show: [wireBytes]

  - name: Idle
    for: 9min # twice the longest wait between pings
    show: [wireBytes, peerBytes, peersPerNode]
    expect: { dailyTraffic: { atMost: 1MB }, peersGivenUp: 0, reachable: 100% }
