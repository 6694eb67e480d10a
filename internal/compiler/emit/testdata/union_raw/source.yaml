# Unions whose variants overlap.
openapi: 3.1.0
info: {title: Test, version: "1"}
paths:
  /get: {get: {operationId: get, responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/All"}}}}}}}
components:
  schemas:
    All:
      properties:
        owner: {anyOf: [{$ref: "#/components/schemas/User"}, {$ref: "#/components/schemas/Team"}]}
        target:
          oneOf:
            - {title: By name, properties: {name: {type: string}}}
            - {properties: {id: {type: integer}}}
            - {properties: {url: {type: string}}}
    User: {properties: {login: {type: string}}}
    Team: {properties: {slug: {type: string}}}
