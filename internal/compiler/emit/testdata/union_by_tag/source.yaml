# Unions of objects that one property tells apart.
openapi: 3.1.0
info: {title: Test, version: "1"}
paths:
  /get: {get: {operationId: get, responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/All"}}}}}}}
components:
  schemas:
    All:
      properties:
        pet: {oneOf: [{$ref: "#/components/schemas/Cat"}, {$ref: "#/components/schemas/Dog"}]}
        event:
          oneOf:
            - {properties: {type: {enum: [opened, "re&opened"]}, by: {type: string}}}
            - {properties: {type: {const: unknown}}}
            - {type: string}
    Cat: {required: [kind], properties: {kind: {const: cat}, lives: {type: integer}}}
    Dog: {required: [kind], properties: {kind: {const: dog}}}
