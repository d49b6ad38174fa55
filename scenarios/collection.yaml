# A site is kept as a collection and followed. Then its origin and its publisher vanish, and it is still all there.
version: 1
title: A collection outlives its origin and its publisher
seed: 1

nodes: 5
roundTrip: 50ms
settings: { prefetch: false }

origin: { pages: 30 }

phases:
  - name: One node keeps the site, and two follow
    events:
      - { collection: add }
      - { follow: 2, which: newest }
    show: [collectionHolders, followTime, originRequestsPerPage, peerBytes]
    expect:
      collectionHolders: 3
      originRequestsPerPage: 1

  # No one tells the followers to.
  - name: Every page changes
    events:
      - { origin: change }
      - { collection: refresh }
    show: [collectionHolders, followTime, originRequestsPerPage, peerBytes]
    expect:
      collectionHolders: 3
      followTime: { atMost: 60s }

  # Two of the four gateways hold nothing, and read from a follower.
  - name: The origin and the publisher vanish
    events:
      - { origin: off }
      - { crash: 1, which: oldest }
    read: { readers: 4, pick: each, everywhere: true, readOn: 100%, collection: true }
    expect:
      success: 100%
      outdatedReads: 0
      collectionHolders: 2

  - name: A newcomer joins
    events: [{ join: 1 }]
    show: [nodes]

  - name: It follows, and all the others die
    events:
      - { follow: 1, which: newest }
      - { crash: 4, which: oldest }
    read: { readers: 2, pick: each, readOn: 100%, collection: true }
    expect:
      nodes: 1
      success: 100%
      outdatedReads: 0
      collectionHolders: 1
