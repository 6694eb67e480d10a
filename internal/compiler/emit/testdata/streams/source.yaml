openapi: 3.2.0
info: {title: Streams}
paths:
  /logs:
    get:
      operationId: tail
      responses: {200: {content: {text/event-stream: {}}}}
  /logs/stream:
    get:
      operationId: tailStream
      responses: {200: {content: {application/jsonl: {itemSchema: {properties: {line: {type: string}}}}}}}
  /pods:
    get:
      operationId: listPods
      x-kubernetes-action: list
      parameters: [{name: watch, in: query, schema: {type: boolean}}]
      responses:
        200:
          content:
            application/json:
              schema: {properties: {items: {type: array, items: {$ref: "#/components/schemas/Pod"}}}}
components:
  schemas:
    Pod: {type: object, properties: {name: {type: string}}}
