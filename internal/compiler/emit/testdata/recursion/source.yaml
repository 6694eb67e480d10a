# Types that lead back to themselves.
openapi: 3.1.0
info: {title: Test, version: "1"}
paths:
  /get: {get: {operationId: get, responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/All"}}}}}}}
components:
  schemas:
    All:
      properties:
        node: {$ref: "#/components/schemas/Node"}
        hen: {$ref: "#/components/schemas/Hen"}
        nest: {$ref: "#/components/schemas/Nest"}
        value: {$ref: "#/components/schemas/Value"}
        merged: {$ref: "#/components/schemas/Merged"}
    Node:
      required: [children]
      properties:
        parent: {$ref: "#/components/schemas/Node"}
        children: {type: array, items: {$ref: "#/components/schemas/Node"}}
    Hen: {required: [egg], properties: {egg: {$ref: "#/components/schemas/Egg"}}}
    Egg: {required: [hen], properties: {hen: {$ref: "#/components/schemas/Hen"}}}
    Nest: {type: array, items: {$ref: "#/components/schemas/Nest"}}
    Value: {oneOf: [{type: string}, {type: array, items: {$ref: "#/components/schemas/Value"}}]}
    Merged: {properties: {x: {allOf: [{$ref: "#/components/schemas/Merged"}, {properties: {y: {type: string}}}]}}}
