version: 1
catalogs:
  - source: source.yaml
    out: test
    go:
      formats:
        date-time: time.Time
        date: time.Time
        unix-time: time.Time
        uint8: uint8
        decimal: json.Number
        ipv4: net/netip.Addr
        int32: int32
      rename: {io.example.core.Pod: Pod, Client2: Customer}
      trimPrefixes: [io.example]
      getters: true
