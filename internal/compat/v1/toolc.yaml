# Format 1 as the first release wrote it. Never regenerate or edit anything in this folder.
version: 1
catalogs:
  - source: shop.openapi.yaml
    out: shop
    exclude: {names: [get_categories]}
    exports: [catalog, openai-strict]
    maxTokens: 5000
    tools:
      list_orders:
        name: find_orders
        fixed: {state: paid}
        bound: [tenant]
        select: [id, customer.name]
  - source: notes.catalog.yaml
    out: notes
    prefix: note_
