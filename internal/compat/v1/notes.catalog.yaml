catalog: 1
name: notes
families: [{id: notes, name: Notes}]
defaults: {family: notes}
schemas:
  Text: {type: object, required: [text], properties: {text: {type: string}}}
  Link: {type: object, required: [url], properties: {url: {type: string}}}
tools:
  - name: keep
    description: Keep a note.
    sideEffects: Stores the note.
    input:
      required: [note]
      properties:
        note: {anyOf: [{$ref: "#/schemas/Text"}, {$ref: "#/schemas/Link"}]}
        labels: {type: object, properties: {"a,b": {type: integer}}, additionalProperties: {type: string}}
    output: {schema: {type: [string, integer]}}
    examples: [{input: {note: {text: Milk}}, output: Milk}]
