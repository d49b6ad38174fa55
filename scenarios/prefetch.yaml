# What vertical prefetch gains a reader, and what it costs the origin, on a site that is mostly unread.
version: 1
title: Prefetch
seed: 1

nodes: 6
roundTrip: 100ms

origin:
  pages: 2000
  delay: 400ms

runs:
  - { name: Without, settings: { prefetch: false } }
  - { name: With, settings: { prefetch: links } }

phases:
  # A story's first screen has up to eight links, and the k-th is followed in proportion to 1/k. That is an
  # assumption about readers: with "linkBias: 0" they take any link, and prefetch guesses right less often.
  - name: Follow links
    read: { readers: 6, pages: 25, followLinks: 80%, linkBias: 1, think: 6s }
    show: [reads, linkHitRate, linkLatency, medianLatency, meanLatency, p95Latency, originRequests, peerBytes]
    expect:
      success: 100%
      originRequestsPerPage: 1
