version: 1
catalogs:
  - source: images.catalog.yaml
    out: images
