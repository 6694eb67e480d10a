# Tools that are written in Go.
catalog: 1
numbers: double
schemas:
  Point: {type: object, required: [x], properties: {x: {type: integer}}}
tools:
  - name: MOVE
    description: |
      Moves a point.

      The second paragraph is kept too.
    input:
      type: object
      required: [point]
      properties:
        point: {$ref: "#/schemas/Point"}
        steps: {type: integer, enum: [1, 2]}
    output: {schema: {$ref: "#/schemas/Point"}}
  - name: greet
    description: Says hello.
    output: {kind: text, schema: {type: string}}
  - name: anything
    description: Gives a value of any type.
  - name: page_only
    description: Has no API, and so no method.
    api: false
