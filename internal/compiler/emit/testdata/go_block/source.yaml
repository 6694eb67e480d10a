openapi: 3.1.0
info: {title: Go block, version: "1"}
paths:
  /pods:
    put:
      operationId: putPod
      parameters:
        - {name: since, in: query, schema: {type: string, format: date}}
      requestBody:
        content: {application/json: {schema: {properties: {pod: {$ref: "#/components/schemas/io.example.core.Pod"}}}}}
      responses:
        "200": {description: The pod., content: {application/json: {schema: {$ref: "#/components/schemas/io.example.core.Pod"}}}}
components:
  schemas:
    io.example.core.Pod:
      required: [started, meta]
      properties:
        started: {type: string, format: date-time}
        meta: {$ref: "#/components/schemas/io.example.Meta"}
        phase: {enum: [up, down]}
        days: {type: array, items: {type: string, format: date}}
        created: {type: [integer, "null"], format: unix-time}
        since: {type: string, format: unix-time}
        levels: {type: array, items: {type: integer, format: uint8}}
        ofUnknownUnit: {type: integer, format: date-time}
        price: {type: string, format: decimal}
        rate: {type: number, format: decimal}
        address: {type: string, format: ipv4}
        owner: {oneOf: [{$ref: "#/components/schemas/io.example.Meta"}, {type: string, format: date}]}
        parent: {oneOf: [{$ref: "#/components/schemas/io.example.core.Pod"}, {type: "null"}]}
        other: {$ref: "#/components/schemas/Client"}
    io.example.Meta:
      description: What every object has.
      properties:
        name: {type: string, description: The name.}
        getName: {type: string}
    Client: {properties: {id: {type: integer, format: int32}}}
