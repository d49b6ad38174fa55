# A thousand readers come at the same moment, through twenty gateways, for pages that no node has yet.
version: 1
title: Flash crowd
seed: 1

nodes: 20
roundTrip: 100ms

origin:
  pages: 10
  delay: 5s # slower than the silence after which a peer is given up

phases:
  # Prefetching is on, as it is by default, and must not cost a page a second request.
  - name: The crowd
    read: { readers: 1000, pages: 3, zipf: 1, followLinks: 30% }
    show: [reads, originRequests, hitRate, medianLatency, p95Latency, peerBytes, busiestRequests]
    expect:
      success: 100%
      originRequestsPerPage: 1
