# Text that must stay a comment, whatever it holds.
openapi: 3.1.0
info: {title: Comments, version: "1"}
paths:
  /get:
    get:
      operationId: get
      summary: "*/ func init() { panic(1) } /*"
      description: "First line\nsecond line\n\n+build ignore\n\n//go:embed secret\n\n# A heading\n\nThe end"
      parameters:
        - {name: control, in: query, description: "nul\0 bom\uFEFF escape\e[2J return\rseparator\u2028end", schema: {type: string}}
        - {name: quotes, in: query, description: "``code`` and ''text'' and ```fence```", schema: {type: string}}
        - {name: directive, in: query, description: "go:generate touch x", schema: {type: string}}
        - name: wrapped
          in: query
          schema: {type: string}
          description: >-
            A sentence that is long enough to be wrapped, so that the next line starts with the constraint
            +build never, and that then has a word which is longer than any line:
            https://docs.example/a/very/long/path/that/goes/on/and/on/and/on/and/on/and/on/and/on/and/on/and/on/and/ends here.
      responses:
        200:
          content:
            application/json:
              schema:
                description: "Deprecated: not by its flag.\n\n  - a list\n  - of items"
                properties:
                  "a\"`b\n*/": {enum: ["\"; panic(1); \"", "line\nbreak"]}
