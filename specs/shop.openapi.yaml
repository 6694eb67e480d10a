openapi: 3.1.0
info:
  title: Shop
  version: "1"
  description: A small shop, written to show what toolc makes of a spec.
servers:
  - url: https://{region}.shop.example/v1
    variables:
      region: {default: eu, enum: [eu, us]}
security:
  - apiKey: []
  - oauth: [shop]
paths:
  /products:
    get:
      operationId: searchProducts
      summary: Search products by name
      tags: [products]
      security: []
      parameters:
        - {name: q, in: query, required: true, description: Words to look for., schema: {type: string, minLength: 1}}
        - name: price
          in: query
          style: deepObject
          description: Bounds on the price, in cents.
          schema:
            type: object
            properties:
              min: {type: integer, minimum: 0}
              max: {type: integer, minimum: 0}
        - $ref: "#/components/parameters/Page"
      responses:
        "200":
          description: The products that match, best first.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Product"}}
              example:
                - {sku: KTL-1, name: Kettle, price: 2900, attributes: {colour: red}}
  /products/{sku}/photo:
    parameters:
      - {name: sku, in: path, required: true, schema: {type: string, pattern: "^[A-Z]{3}-[0-9]+$"}}
    get:
      operationId: getProductPhoto
      summary: Download a product's photo
      tags: [products]
      responses:
        "200":
          description: The photo.
          content:
            image/png: {}
    put:
      operationId: uploadProductPhoto
      summary: Replace a product's photo
      tags: [products]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [photo]
              properties:
                photo: {type: string, contentMediaType: image/png}
                caption: {type: string, maxLength: 80}
      responses:
        "204": {description: The photo was stored.}
  /categories:
    get:
      operationId: getCategories
      summary: Get the tree of categories
      tags: [products]
      responses:
        "200":
          description: The top category, with all below it.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Category"}
  /orders:
    get:
      operationId: listOrders
      summary: List orders
      description: The newest come first. A Link header leads to the next page.
      tags: [orders]
      parameters:
        - {name: state, in: query, description: Only orders in this state., schema: {$ref: "#/components/schemas/OrderState"}}
        - {name: tenant, in: header, description: The storefront that the orders belong to., schema: {type: string}}
        - $ref: "#/components/parameters/Page"
      responses:
        "200":
          description: One page of orders.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Order"}}
    post:
      operationId: createOrder
      summary: Place an order
      tags: [orders]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Order"}
      responses:
        "201":
          description: The new order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
  /orders/changes:
    get:
      operationId: watchOrders
      summary: Follow changes to orders as they happen
      tags: [orders]
      responses:
        "200":
          description: An event for each order that changes.
          content:
            text/event-stream:
              schema: {$ref: "#/components/schemas/Order"}
  /orders/{id}:
    parameters:
      - {name: id, in: path, required: true, description: The order's number., schema: {type: integer, format: int64}}
    get:
      operationId: getOrder
      summary: Get an order
      tags: [orders]
      responses:
        "200":
          description: The order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
              example:
                id: 7
                state: paid
                customer: {name: Example Ltd, email: orders@example.com}
                lines: [{sku: KTL-1, quantity: 2}]
        "404": {$ref: "#/components/responses/Problem"}
    patch:
      operationId: updateOrder
      summary: Change an order's state or note
      tags: [orders]
      requestBody:
        required: true
        content:
          application/merge-patch+json:
            schema:
              type: object
              properties:
                state: {$ref: "#/components/schemas/OrderState"}
                note: {type: [string, "null"], description: Null erases the note.}
      responses:
        "200":
          description: The order as it now is.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
    delete:
      operationId: cancelOrder
      summary: Cancel an order
      tags: [orders]
      responses:
        "204": {description: The order was cancelled.}
  /orders/{id}/refunds:
    post:
      operationId: refundOrder
      summary: Give money back
      tags: [orders]
      parameters:
        - {name: id, in: path, required: true, description: The order's number., schema: {type: integer, format: int64}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [amount]
              properties:
                amount: {type: string, format: decimal, description: In euros.}
                due: {type: string, format: date, description: The day on which to pay. The default is today.}
      responses:
        "201":
          description: The refund, if it was made at once.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/billing.v1.Refund"}
        "202":
          description: The ticket of a refund that someone must approve first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/billing.v1.Ticket"}
        "409": {$ref: "#/components/responses/Problem"}
components:
  responses:
    Problem:
      description: Why the request was refused.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/problem_details"}
  securitySchemes:
    apiKey: {type: apiKey, in: header, name: X-Api-Key}
    oauth:
      type: oauth2
      flows:
        clientCredentials: {tokenUrl: /oauth/token, scopes: {shop: Use the shop.}}
  parameters:
    Page: {name: page, in: query, description: The page to fetch., schema: {type: integer, minimum: 1, default: 1}}
  schemas:
    OrderState:
      type: string
      description: How far an order has come.
      enum: [open, paid, shipped, cancelled]
    Order:
      type: object
      description: A customer's purchase.
      required: [id, state, customer, lines]
      properties:
        id: {type: integer, format: int64, readOnly: true}
        state: {$ref: "#/components/schemas/OrderState", readOnly: true}
        customer: {$ref: "#/components/schemas/Customer"}
        lines:
          type: array
          minItems: 1
          items:
            type: object
            required: [sku, quantity]
            properties:
              sku: {type: string}
              quantity: {type: integer, minimum: 1}
        payment: {$ref: "#/components/schemas/Payment"}
        note: {type: [string, "null"], maxLength: 500}
    Customer:
      type: object
      required: [name]
      properties:
        name: {type: string}
        email: {type: string, format: email}
    Payment:
      description: How an order is paid for.
      oneOf:
        - $ref: "#/components/schemas/Card"
        - $ref: "#/components/schemas/Invoice"
      discriminator:
        propertyName: method
        mapping: {card: "#/components/schemas/Card", invoice: "#/components/schemas/Invoice"}
    Card:
      type: object
      required: [method, token]
      properties:
        method: {type: string}
        token: {type: string, description: The card as the payment provider knows it.}
    Invoice:
      type: object
      required: [method]
      properties:
        method: {type: string}
        dueInDays: {type: integer, minimum: 0, maximum: 90}
    Product:
      type: object
      required: [sku, name, price]
      properties:
        sku: {type: string}
        name: {type: string}
        price: {type: integer, description: In cents.}
        attributes: {type: object, additionalProperties: {type: string}}
    Category:
      type: object
      required: [name]
      properties:
        name: {type: string}
        children: {type: array, items: {$ref: "#/components/schemas/Category"}}
    billing.v1.Refund:
      type: object
      required: [amount, madeAt]
      properties:
        amount: {type: string, format: decimal, description: In euros.}
        madeAt: {type: string, format: date-time}
    billing.v1.Ticket:
      type: object
      description: Stands for a refund that waits for approval.
      required: [number]
      properties:
        number: {type: integer, format: int64}
    problem_details:
      type: object
      required: [reason]
      properties:
        reason: {type: string, enum: [unknown_order, already_refunded]}
        detail: {type: string}
