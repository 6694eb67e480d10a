# Unions whose variants differ in their JSON type.
openapi: 3.1.0
info: {title: Test, version: "1"}
paths:
  /get: {get: {operationId: get, responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/All"}}}}}}}
components:
  schemas:
    All:
      properties:
        id: {type: [string, integer]}
        same_type_again: {oneOf: [{type: string}, {type: integer}]}
        pets: {anyOf: [{$ref: "#/components/schemas/Pet"}, {type: array, items: {$ref: "#/components/schemas/Pet"}}]}
        address:
          anyOf:
            - {title: Postal address, properties: {country: {enum: [fr, nz]}}}
            - {type: array, items: {properties: {line: {type: string}}}}
            - {enum: [unknown]}
        setting: {$ref: "#/components/schemas/Setting"}
    Pet: {properties: {name: {type: string}}}
    Setting: {description: A switch or a level., type: [boolean, number]}
