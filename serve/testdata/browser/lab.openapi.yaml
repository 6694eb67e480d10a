openapi: 3.1.0
info: {title: Lab, version: "1"}
security: [{key: []}]
paths:
  /issues:
    post:
      operationId: issues/create
      summary: Create an issue
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties:
                title: {oneOf: [{type: integer}, {type: string}]}
                body: {type: string}
                locked: {type: boolean}
                weight: {type: number}
                serial: {type: integer}
                labels: {type: array, items: {type: string}}
                scores: {type: object, additionalProperties: {type: integer}}
                parent: {$ref: "#/components/schemas/Node"}
                anything: {}
      responses: {200: {description: The issue.}}
  /issues/{number}/comments:
    parameters: [{name: number, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: issues/list-comments
      summary: List issue comments
      responses: {200: {description: The comments.}}
    delete:
      operationId: issues/delete-comments
      summary: Delete issue comments
      responses: {204: {description: Gone.}}
  /charges:
    post:
      operationId: charge
      summary: Charge a card
      requestBody:
        content:
          application/x-www-form-urlencoded:
            encoding: {shipping: {style: deepObject, explode: true}}
            schema:
              type: object
              additionalProperties: false
              properties:
                amount: {type: integer}
                shipping:
                  anyOf:
                    - {type: object, properties: {city: {type: string}, phone: {type: string}}}
                    - {type: string, enum: [""]}
      responses: {200: {description: The charge.}}
  /tree:
    get:
      operationId: tree
      summary: Get the tree
      responses:
        200:
          description: The tree.
          content: {application/json: {schema: {$ref: "#/components/schemas/Node"}}}
  /download:
    get:
      operationId: download
      summary: Download a file
      responses:
        200:
          description: The file.
          content: {application/octet-stream: {schema: {type: string, format: binary}}}
  /text:
    get:
      operationId: text
      summary: Read a text
      responses:
        200:
          description: The text.
          content: {text/plain: {schema: {type: string}}}
  /events:
    get:
      operationId: events
      summary: Watch the events
      responses:
        200:
          description: The events.
          content: {text/event-stream: {schema: {type: object, properties: {step: {type: integer}}}}}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
  schemas:
    Node:
      type: object
      required: [name]
      properties:
        name: {type: string, description: What the node is called.}
        children: {type: array, items: {$ref: "#/components/schemas/Node"}}
