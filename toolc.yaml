# yaml-language-server: $schema=templates/toolc.schema.json
version: 1
catalogs:
  - source: specs/shop.openapi.yaml
    out: generated/shop
    exports: [catalog, mcp]
  - source: specs/agent-tools.catalog.yaml
    out: generated/agenttools
    name: agent-tools
