openapi: 3.1.0
info: {title: Answers, version: "1"}
paths:
  /shared:
    post:
      operationId: shared
      responses:
        "200": {$ref: "#/components/responses/Report"}
        "201": {description: The same in other words., content: {application/json: {schema: {properties: {id: {type: integer, description: New.}}}}}}
        "202": {$ref: "#/components/responses/Ticket"}
        "204": {description: Nothing.}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "422": {description: Refused., content: {application/json: {schema: {properties: {field: {type: string}}}}}}
        "502": {description: A page., content: {text/html: {schema: {type: string}}}}
        default: {description: Else., content: {application/json: {schema: {type: array, items: {type: string}}}}}
  /own:
    post:
      operationId: own
      responses:
        "200": {description: Done., content: {application/json: {schema: {properties: {accepted: {type: boolean}}}}}}
        "202": {$ref: "#/components/responses/Ticket"}
  /old:
    post:
      operationId: old
      responses:
        "200": {$ref: "#/components/responses/Report"}
        "202": {$ref: "#/components/responses/Ticket"}
components:
  responses:
    Report: {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}
    Ticket: {description: Queued., content: {application/json: {schema: {$ref: "#/components/schemas/Ticket"}}}}
    Problem: {description: Failed., content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}}
  schemas:
    Report: {properties: {id: {type: integer}, rows: {type: integer}}}
    Ticket: {properties: {ticket: {type: string}}}
    Problem: {properties: {detail: {type: string}}}
