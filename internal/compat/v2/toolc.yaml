# Manifest format 2 as its first release wrote it. Never regenerate or edit anything in this folder.
version: 1
catalogs:
  - source: yard.openapi.yaml
    overlays: [yard.overlay.yaml]
    out: yard
    go:
      formats: {date-time: time.Time}
      getters: true
    tools:
      "*": {bound: [site]}
      add_crate:
        fixed: {label.printer: dock}
        keywords: [box]
      list_trucks:
        pagination: {style: offset, argument: from}
  - source: press.catalog.yaml
    out: press
