# The lock beside this file holds names from before the newcomers were added.
openapi: 3.1.0
info: {title: Test, version: "1"}
paths:
  /get: {get: {operationId: get, responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/All"}}}}}}}
components:
  schemas:
    All:
      properties:
        userId: {type: string}
        user_id: {type: string}
        newcomer: {$ref: "#/components/schemas/Order-Item"}
        item: {$ref: "#/components/schemas/order_item"}
        state: {$ref: "#/components/schemas/State"}
        open: {$ref: "#/components/schemas/StateOpen"}
    Order-Item: {properties: {new: {type: string}}}
    order_item: {properties: {old: {type: string}}}
    State: {enum: [open]}
    StateOpen: {properties: {new: {type: string}}}
