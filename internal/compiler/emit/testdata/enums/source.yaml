# Lists of values that become constants, and those that do not.
openapi: 3.1.0
info: {title: Test, version: "1"}
paths:
  /get: {get: {operationId: get, responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/All"}}}}}}}
components:
  schemas:
    All:
      properties:
        state: {enum: [open, in-progress, "", "+1", "1.5", "*"]}
        level: {type: integer, enum: [-1, 0, 1.0, 4294967296, 1e30]}
        one: {const: only}
        joined: {oneOf: [{const: a}, {enum: [b, a]}]}
        colour: {$ref: "#/components/schemas/Colour"}
        colours: {type: array, items: {$ref: "#/components/schemas/Colour"}}
        open_ended: {type: string, anyOf: [{const: a}, {maxLength: 3}]}
        only_empty: {enum: [""]}
        fractions: {enum: [0.5, 1]}
        flag: {const: true}
    Colour: {description: A colour of the rainbow., enum: [red, green]}
