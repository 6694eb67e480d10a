openapi: 3.1.0
info: {title: Pages, version: "1"}
paths:
  /pets:
    get:
      operationId: listPets
      parameters:
        - {name: cursor, in: query, schema: {type: string}}
      responses:
        "200":
          description: Records in an envelope.
          content:
            application/json:
              schema:
                properties:
                  data: {type: [array, "null"], items: {properties: {name: {type: string}}}}
                  next_cursor: {type: string}
  /pets/all:
    # This tool keeps the name that the one above would like for its second method.
    get:
      operationId: listPetsAll
  /tags:
    # The Input has no field for the argument that carries a URL.
    get:
      operationId: listTags
      deprecated: true
      x-ms-pageable: {nextLinkName: nextLink}
      responses:
        "200":
          description: Records that are text.
          content:
            application/json:
              schema:
                properties:
                  value: {type: array, items: {type: string}}
                  nextLink: {type: string}
