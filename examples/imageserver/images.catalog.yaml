catalog: 1
name: images
families:
  - {id: img, name: Image tools}
  - {id: demo, name: Demonstrations}
tools:
  - name: png
    title: PNG converter
    description: Converts a JPEG, GIF, WebP, BMP, TIFF or PNG image to PNG.
    family: img
    execution: job
    job: {type: img.process, operation: convert, preset: {format: png}}
    input: {type: object, properties: {}, additionalProperties: false}
    files:
      min: 1
      max: 1
      accept: [image/jpeg, image/gif, image/webp, image/bmp, image/tiff, image/png]
      maxBytes: 52428800
    output:
      kind: file
      mime: [image/png]
      schema:
        type: object
        required: [width, height]
        properties: {width: {type: integer}, height: {type: integer}}
    limits: {timeoutMs: 120000, maxPixels: 50000000}
    quotaClass: tools-job
    cost: 5
  - name: slow
    title: Slow count
    description: Counts for some seconds, and reports how far it is.
    family: demo
    execution: job
    job: {type: demo.slow, operation: count}
    input:
      type: object
      additionalProperties: false
      properties:
        seconds: {type: number, minimum: 0, maximum: 100, default: 3, description: How long to take.}
    output:
      schema: {type: object, required: [steps], properties: {steps: {type: integer}}}
    limits: {timeoutMs: 120000}
    quotaClass: tools-job
