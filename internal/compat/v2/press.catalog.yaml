catalog: 1
name: press
tools:
  - name: print
    description: Prints a text to a file.
    execution: job
    job: {type: press.print, operation: print}
    input: {required: [text], properties: {text: {type: string}}}
    output: {kind: file, mime: [text/plain]}
  - name: stamp
    description: Uses up a stamp, and gives its number.
    sideEffects: Uses up a stamp.
    auth: {anonymous: true}
    output: {schema: {type: integer}}
