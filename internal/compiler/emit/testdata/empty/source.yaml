# A catalog without tools still has a client.
openapi: 3.1.0
info: {title: Empty, version: "1"}
paths: {}
