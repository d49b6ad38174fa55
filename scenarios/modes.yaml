# One workload on three architectures: a single proxy, collaborating caches, and the DHT.
version: 1
title: Proxy, P2P-collaborative and DHT
about: >
  Readers reach their gateway without delay in every mode, which favours the proxy: one proxy cannot be
  near everyone.
seed: 1

nodes: 12
roundTrip: 100ms
settings: { prefetch: false } # prefetch.yaml measures that on its own

origin:
  pages: 400
  delay: 400ms # a distant server, with its handshakes

runs:
  - { name: Proxy, mode: proxy }
  # Each node adapts for itself, after asking the caches of its four neighbours on a ring.
  - { name: Collaborative, mode: collaborative, neighbours: 4 }
  - { name: DHT, mode: dht }

phases:
  # Each reader makes the same choices in every run.
  - name: Efficiency
    read: { readers: 24, pages: 50, zipf: 0.8, followLinks: 30%, readOn: 40%, think: 500ms }
    show:
      - reads
      - originRequests
      - hitRate
      - medianLatency
      - p95Latency
      - meanLatency
      - peerLatency
      - coldLatency
      - blockLatency
      - peerBytes
      - busiestRequests
      - busiestAdapted
      - busiestUpload
      - fullestStore
      - allStores
      - readerBytes
      - originalBytes
    expect:
      success: 100%
      originRequestsPerPage: { atMost: 1, run: DHT }
      # A page that another peer holds takes one round trip.
      peerLatency: { atMost: 150ms, run: DHT }

  # Effectiveness: of the pages that anyone has read, how many can a random gateway still give in full?
  - name: The origin fails
    events: [{ origin: off }]
    read: { readers: 12, pick: seen, readOn: 100% }
    show: [pagesServed]
    expect:
      pagesServed: { atLeast: 100%, run: DHT }

  # For the proxy that is its only node.
  - name: The two fullest nodes crash too
    events: [{ crash: 2, which: fullest }]
    read: { readers: 12, pick: seen, readOn: 100% }
    show: [pagesServed, rowsLost]
    expect:
      pagesServed: { atLeast: 100%, run: DHT }
