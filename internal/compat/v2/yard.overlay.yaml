overlay: 1.0.0
info: {title: A missing parameter, version: "1"}
actions:
  - target: $.paths['/trucks'].get
    update:
      parameters: [{name: from, in: query, schema: {type: integer}}]
