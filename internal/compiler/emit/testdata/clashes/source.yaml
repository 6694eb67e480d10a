# Names that are wanted twice, or that the client has.
openapi: 3.1.0
info: {title: Clashes, version: "1"}
paths:
  /get:
    get:
      operationId: get
      responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Client"}}}}}
  /tools: {get: {operationId: tools}}
components:
  schemas:
    Client:
      additionalProperties: true
      properties:
        user_id: {type: string}
        userId: {type: string}
        v1: {type: string}
        V1: {type: string}
        MarshalJSON: {type: string}
        additional_properties: {type: string}
        2fa: {type: boolean}
        名前: {type: string}
        input: {$ref: "#/components/schemas/GetInput"}
        state: {$ref: "#/components/schemas/State"}
        open: {$ref: "#/components/schemas/StateOpen"}
    GetInput: {properties: {x: {type: string}}}
    State: {enum: [open, Open, OPEN]}
    StateOpen: {properties: {x: {type: string}}}
