# Job and file tools get an interface of their own, and Handler stays as it is.
catalog: 1
tools:
  - name: greet
    description: Says hello.
    output: {kind: text}
  - name: png
    description: Gives a file and nothing else, and has a preset that its input does not name.
    execution: job
    job: {type: img.process, operation: convert, preset: {format: png, depth: 8, strip: true}}
    input: {type: object, properties: {strip: {type: boolean}}, additionalProperties: false}
    files: {min: 1, max: 1, accept: ["image/*"], maxBytes: 1000}
    output: {kind: file, mime: [image/png]}
  - name: split
    description: Gives files with data.
    execution: job
    job: {type: pdf.process, operation: split}
    output: {kind: files, schema: {type: object, required: [pages], properties: {pages: {type: integer}}}}
  - name: count_lines
    description: Takes files, and is no job.
    files: {min: 0, max: 3, accept: [text/plain], maxBytes: 1000}
    output: {schema: {type: integer}}
  - name: page_only
    description: Has no API, and so no method.
    execution: job
    api: false
