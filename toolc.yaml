# yaml-language-server: $schema=templates/toolc.schema.json
version: 1
catalogs:
  - source: specs/shop.openapi.yaml
    out: generated/shop
    exports: [catalog, mcp]
    go:
      formats: {date-time: time.Time, date: time.Time, decimal: json.Number}
      rename: {problem_details: Problem}
      trimPrefixes: [billing.v1]
      getters: true
  - source: specs/agent-tools.catalog.yaml
    out: generated/agenttools
    name: agent-tools
