openapi: 3.2.0
info: {title: Yard, version: "1"}
servers: [{url: "https://yard.example"}]
paths:
  /{site}/crates:
    parameters: [{name: site, in: path, required: true, schema: {type: string}}]
    get:
      operationId: listCrates
      parameters: [{name: pageToken, in: query, schema: {type: string}}]
      responses:
        "200":
          description: A page of crates.
          content:
            application/json:
              schema:
                type: object
                properties:
                  crates: {type: array, items: {$ref: "#/components/schemas/Crate"}}
                  nextPageToken: {type: string}
    post:
      operationId: addCrate
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                label: {type: object, properties: {text: {type: string}, printer: {type: string}}}
                owner: {oneOf: [{type: string, format: uuid}, {type: string}]}
      responses:
        "201":
          description: The crate.
          content: {application/json: {schema: {$ref: "#/components/schemas/Crate"}}}
        "409":
          description: There is no room.
          content: {application/json: {schema: {$ref: "#/components/schemas/Full"}}}
  /trucks:
    get:
      operationId: listTrucks
      responses:
        "200":
          description: Some trucks.
          content: {application/json: {schema: {type: array, items: {type: string}}}}
  /arrivals:
    get:
      operationId: watchArrivals
      responses:
        "200":
          description: Each crate as it arrives.
          content: {application/jsonl: {itemSchema: {$ref: "#/components/schemas/Crate"}}}
  /papers/{key+}:
    put:
      operationId: putPaper
      parameters: [{name: key, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content:
          image/png: {schema: {type: string, format: binary}}
          application/pdf: {schema: {type: string, format: binary}}
      responses: {"204": {description: Stored.}}
components:
  schemas:
    Crate: {type: object, required: [id], properties: {id: {type: integer}, arrived: {type: string, format: date-time}}}
    Full: {type: object, required: [places], properties: {places: {type: integer}}}
