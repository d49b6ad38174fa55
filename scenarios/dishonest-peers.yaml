# A third of the peers lie, each in its own way. The honest ones name each other with --trust, but the
# dishonest still own their share of the keys. Every read is compared with what the origin published.
version: 1
title: Dishonest peers
seed: 1

nodes: 24
dishonest:
  - alter-blocks
  - forge-records
  - sign-false-pages
  - post-date-records
  - replay-records
  - withhold-rows
  - name-false-peers
  - flood
trust: honest # with "all", the validly signed false pages get through
roundTrip: 20ms
caches: false # gateways remember nothing, so they keep asking their peers
settings:
  prefetch: false
  peerRate: 50 # so that one thread can both flood a node and be flooded

origin:
  pages: 80
  freshFor: 20s

phases:
  # The API gives each block's own HTML, which is compared byte for byte.
  - name: Read every page
    read: { readers: 8, pick: each, through: api, readOn: 100% }
    expect: { success: 100%, alteredReads: 0 }

  - name: The site changes
    for: 21s # until no old record is fresh; a replayed one is now a lie
    events: [{ origin: change }]
    show: []

  - name: Read the new edition
    read: { readers: 8, pick: each, through: api, readOn: 100% }
    expect: { success: 100%, alteredReads: 0, outdatedReads: 0 }

  # Now there is no way round the peers. As records go stale, gateways ask all the owners for a newer one.
  - name: Read with the origin off
    for: 40s
    events: [{ origin: off }]
    read: { readers: 16, zipf: 0, readOn: 80%, think: 200ms }
    show: [reads, medianLatency, p95Latency, faults]
    expect:
      success: 100%
      alteredReads: 0
      outdatedReads: 0
      liarsActive: 8
      liarsAvoided: 8
      honestAvoided: 0
