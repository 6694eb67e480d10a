# Files that are sent and files that come back.
openapi: 3.0.3
info: {title: Files, version: "1"}
paths:
  /upload:
    post:
      operationId: upload
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              required: [photo]
              properties:
                photo: {type: string, format: binary}
                attachments: {type: array, items: {type: string, format: binary}}
                checksum: {type: string, format: byte}
      responses: {204: {description: Stored.}}
  /blob:
    put:
      operationId: replace
      requestBody: {content: {application/octet-stream: {schema: {type: string, format: binary}}}}
      responses: {200: {content: {image/png: {schema: {type: string, format: binary}}}}}
