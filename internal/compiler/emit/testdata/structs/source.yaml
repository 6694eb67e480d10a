# Each kind of field, and each kind of answer.
openapi: 3.1.0
info: {title: Structs, version: "1"}
paths:
  /orders/{id}:
    put:
      operationId: putOrder
      summary: Replace an order
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
        - {name: dry_run, in: query, description: Only check it., schema: {type: boolean}}
      requestBody:
        content:
          application/json:
            schema:
              required: [lines]
              properties:
                lines: {type: array, items: {properties: {sku: {type: string}}}}
                note: {}
      responses:
        200: {content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
    delete: {operationId: deleteOrder, deprecated: true, responses: {204: {description: Gone.}}}
  /text: {get: {operationId: text, responses: {200: {content: {text/plain: {}}}}}}
  /unknown: {get: {operationId: unknown, responses: {200: {content: {application/json: {}}}}}}
  /inline:
    get:
      operationId: inline
      responses:
        200: {content: {application/json: {schema: {description: A count., properties: {n: {type: number}}}}}}
components:
  schemas:
    Order:
      description: What a customer asked for.
      required: [id, only_required]
      properties:
        id: {type: integer}
        serial: {type: integer, format: uint64}
        total: {type: number, deprecated: true}
        never: false
        pair: {prefixItems: [{type: string}, {type: integer}]}
        labels: {additionalProperties: {type: string}}
        extensions: {patternProperties: {"^x-": {type: integer}}, additionalProperties: false}
        nothing: {type: object, additionalProperties: false}
        open: {properties: {known: {type: string}}, additionalProperties: {type: number}}
        odd: {required: ["-"], properties: {"a,b": {type: boolean}, "-": {type: boolean}}}
        stock: {$ref: "#/components/schemas/Stock"}
        prices: {$ref: "#/components/schemas/Prices"}
        delivery_instructions_for_the_carrier:
          properties:
            preferred_time_windows:
              properties:
                earliest_possible: {properties: {hour: {type: integer}}}
    Stock: {type: array, items: {properties: {count: {type: integer}}}}
    Prices: {additionalProperties: {properties: {cents: {type: integer}}}}
    Unused: {properties: {x: {}}}
