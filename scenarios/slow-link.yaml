# Three boxes behind satellite links. Slow must not be taken for dead, nor a short window be spent on dialling.
version: 1
title: A slow link
seed: 1

nodes: 3
roundTrip: 1500ms
bandwidth: 256kbit
probes: true
settings: { prefetch: false }

origin:
  pages: 30

phases:
  - name: The nodes meet, and find their ports open
    for: 40s
    show: [wireBytes]
    expect: { peersPerNode: 2, reachable: 100%, peersGivenUp: 0 }

  - name: New pages fill the links
    for: 40s
    read: { readers: 6, pick: each, readOn: 100% }
    show: [medianLatency, slowestRead, wireBytes]
    expect: { success: 100%, peersGivenUp: 0, honestAvoided: 0 }

  - name: One link goes down
    for: 70s
    events: [{ freeze: 1, which: newest }]
    read: { readers: 2, think: 2s }
    show: [peersGivenUp, slowestRead]
    expect: { success: 100%, peersPerNode: 1 }

  # A dial and a hello take five round trips, or 7.5 s.
  - name: It is up for 40 s
    for: 40s
    events: [{ thaw: all }]
    expect: { mergeTime: { atMost: 12s }, peersGivenUp: 0, reachable: 100% }
