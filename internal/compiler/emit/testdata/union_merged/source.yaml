# Unions, conditions and inheritance that one struct or slice holds.
openapi: 3.1.0
info: {title: Test, version: "1"}
paths:
  /get: {get: {operationId: get, responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/All"}}}}}}}
components:
  schemas:
    All:
      properties:
        either: {properties: {a: {type: string}, b: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]}
        common:
          properties: {id: {type: integer}, value: {}}
          anyOf: [{properties: {value: {type: string}}}, {properties: {extra: {type: boolean}}}]
        conditional: {properties: {k: {}}, if: {required: [k]}, then: {properties: {x: {type: string}}}}
        list: {type: array, items: {type: string}, anyOf: [{type: array, maxItems: 0}, {type: array, minItems: 2}]}
        described: {allOf: [{$ref: "#/components/schemas/Pet"}, {description: Still a Pet., required: [size]}]}
        cat: {$ref: "#/components/schemas/Cat"}
    Cat: {allOf: [{$ref: "#/components/schemas/Pet"}, {properties: {lives: {type: integer}}}]}
    Pet: {properties: {size: {enum: [small, large]}}}
