# Null beside absence, in a body and in a parameter.
openapi: 3.1.0
info: {title: Nullable, version: "1"}
paths:
  /patch:
    patch:
      operationId: patch
      parameters: [{name: cursor, in: query, schema: {type: [string, "null"]}}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [title, tags]
              properties:
                title: {type: [string, "null"]}
                tags: {type: [array, "null"], items: {type: [string, "null"]}}
                due: {type: [integer, "null"]}
                state: {enum: [open, null]}
                owner: {anyOf: [{$ref: "#/components/schemas/User"}, {type: "null"}]}
                anything: {}
      responses:
        200: {content: {application/json: {schema: {oneOf: [{$ref: "#/components/schemas/User"}, {type: "null"}]}}}}
components:
  schemas:
    User: {properties: {name: {type: string}}}
