# yaml-language-server: $schema=../templates/catalog.schema.json
catalog: 1
name: agent-tools
title: Agent tools
numbers: double
families:
  - {id: variables, name: Variable tools}
  - {id: math, name: Math & numeric}
  - {id: logic, name: Comparison & logic}
  - {id: strings, name: Strings}
  - {id: lists, name: Lists}
  - {id: objects, name: Objects}
  - {id: encoding, name: Encoding & misc}
  - {id: hashing, name: Hash & encode}
  - {id: formatting, name: Formatting & regex helpers}
  - {id: conversions, name: Deterministic conversions}
  - {id: math-helpers, name: Additional math helpers}
defaults:
  limits: {timeoutMs: 10000}
schemas:
  Key:
    type: object
    properties: {key: {type: string}}
    required: [key]
  OneNumber:
    type: object
    properties: {x: {type: number}}
    required: [x]
  TwoNumbers:
    type: object
    properties: {a: {type: number}, b: {type: number}}
    required: [a, b]
  TwoValues:
    type: object
    properties: {a: {}, b: {}}
    required: [a, b]
  Text:
    type: object
    properties: {text: {type: string}}
    required: [text]
  List:
    type: object
    properties: {arr: {type: array}}
    required: [arr]
  ObjectAndKeys:
    type: object
    properties: {o: {type: object}, keys: {type: array, items: {type: string}}}
    required: [o, keys]
  Search:
    type: object
    properties:
      text: {type: string}
      pattern: {type: string}
      flags: {$ref: "#/schemas/RegexFlags"}
    required: [text, pattern]
  RegexFlags:
    type: string
    description: "i ignores case, m makes ^ and $ match at each line, s makes . match a line break."
    enum: ["", i, m, s, im, is, ms, ims]
  Point:
    type: object
    properties: {x: {type: number}, y: {type: number}}
    required: [x, y]
    additionalProperties: false
tools:
  - name: GET_ALPHA
    family: variables
    description: >-
      Look up the string stored under a key, such as A1, in ALPHA. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: string}}
    examples:
      - {input: {key: "A1"}, output: "delta"}

  - name: GET_BETA
    family: variables
    description: >-
      Look up the number stored under a key, such as B1, in BETA. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: number}}
    examples:
      - {input: {key: "B1"}, output: 7}

  - name: GET_GAMMA
    family: variables
    description: >-
      Look up the point {x, y} stored under a key, such as G1, in GAMMA. An unknown key is an error that lists the
      known ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {$ref: "#/schemas/Point"}}
    examples:
      - {input: {key: "G1"}, output: {x: 1, y: 2}}

  - name: GET_DELTA
    family: variables
    description: >-
      Look up the string stored under a key, such as D1, in DELTA. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: string}}
    examples:
      - {input: {key: "D1"}, output: "order 66 ships on 2030-01-02"}

  - name: GET_EPSILON
    family: variables
    description: >-
      Look up the list of numbers stored under a key, such as E1, in EPSILON. An unknown key is an error that lists
      the known ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: array, items: {type: number}}}
    examples:
      - {input: {key: "E1"}, output: [1, 2, 3]}

  - name: GET_ZETA
    family: variables
    description: >-
      Look up the string stored under a key, such as Z1, in ZETA. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: string}}
    examples:
      - {input: {key: "Z1"}, output: "aGVsbG8gd29ybGQ="}

  - name: GET_ETA
    family: variables
    description: >-
      Look up the number stored under a key, such as T1, in ETA. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: number}}
    examples:
      - {input: {key: "T1"}, output: 2.5}

  - name: GET_THETA
    family: variables
    description: >-
      Look up the string stored under a key, such as TH1, in THETA. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: string}}
    examples:
      - {input: {key: "TH1"}, output: "the quick brown fox"}

  - name: GET_IOTA
    family: variables
    description: >-
      Look up the object stored under a key, such as I1, in IOTA. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: object}}
    examples:
      - {input: {key: "I1"}, output: {shelf: {row: 2, items: ["cup", "plate"]}, locked: false}}

  - name: GET_KAPPA
    family: variables
    description: >-
      Look up the list of strings stored under a key, such as K1, in KAPPA. An unknown key is an error that lists
      the known ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: array, items: {type: string}}}
    examples:
      - {input: {key: "K1"}, output: ["a", "b"]}

  - name: GET_LAMBDA
    family: variables
    description: >-
      Look up the number stored under a key, such as L1, in LAMBDA. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: number}}
    examples:
      - {input: {key: "L1"}, output: 0.125}

  - name: GET_MU
    family: variables
    description: >-
      Look up the string stored under a key, such as M1, in MU. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: string}}
    examples:
      - {input: {key: "M1"}, output: "report"}

  - name: GET_NU
    family: variables
    description: >-
      Look up the list of objects stored under a key, such as N1, in NU. An unknown key is an error that lists the
      known ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: array, items: {type: object}}}
    examples:
      - {input: {key: "N1"}, output: [{id: 1, name: "bolt", price: 0.25}, {id: 2, name: "nut", price: 0.1}]}

  - name: GET_XI
    family: variables
    description: >-
      Look up the number stored under a key, such as X1, in XI. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: number}}
    examples:
      - {input: {key: "X1"}, output: 10}

  - name: GET_OMICRON
    family: variables
    description: >-
      Look up the string stored under a key, such as O1, in OMICRON. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: string}}
    examples:
      - {input: {key: "O1"}, output: "shelf.items.1"}

  - name: GET_PI
    family: variables
    description: >-
      Look up the mathematical constant stored under a key, such as P1, in PI. An unknown key is an error that lists
      the known ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: number}}
    examples:
      - {input: {key: "P1"}, output: 3.141592653589793}

  - name: GET_RHO
    family: variables
    description: >-
      Look up the string stored under a key, such as R1, in RHO. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: string}}
    examples:
      - {input: {key: "R1"}, output: "\\d+"}

  - name: GET_SIGMA
    family: variables
    description: >-
      Look up the object stored under a key, such as S1, in SIGMA. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: object}}
    examples:
      - {input: {key: "S1"}, output: {colour: "red", size: 3}}

  - name: GET_TAU
    family: variables
    description: >-
      Look up the list of numbers stored under a key, such as T1, in TAU. An unknown key is an error that lists the
      known ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: array, items: {type: number}}}
    examples:
      - {input: {key: "T1"}, output: [10, 20, 30, 40]}

  - name: GET_UPSILON
    family: variables
    description: >-
      Look up the string stored under a key, such as U1, in UPSILON. An unknown key is an error that lists the known
      ones.
    input: {$ref: "#/schemas/Key"}
    output: {schema: {type: string}}
    examples:
      - {input: {key: "U1"}, output: "B9"}

  - name: ADD
    family: math
    description: Add two numbers, as doubles. A result too large for a double is an error.
    input: {$ref: "#/schemas/TwoNumbers"}
    output: {schema: {type: number}}
    examples:
      - {input: {a: 2, b: 3}, output: 5}

  - name: SUB
    family: math
    description: Subtract b from a. A result too large for a double is an error.
    input: {$ref: "#/schemas/TwoNumbers"}
    output: {schema: {type: number}}
    examples:
      - {input: {a: 9, b: 4}, output: 5}

  - name: MUL
    family: math
    description: Multiply two numbers. A result too large for a double is an error.
    input: {$ref: "#/schemas/TwoNumbers"}
    output: {schema: {type: number}}
    examples:
      - {input: {a: 6, b: 7}, output: 42}

  - name: DIV
    family: math
    description: Divide a by b. A b of 0 is an error.
    input: {$ref: "#/schemas/TwoNumbers"}
    output: {schema: {type: number}}
    examples:
      - {input: {a: 9, b: 2}, output: 4.5}

  - name: MOD
    family: math
    description: >-
      Give the remainder of a divided by b, with the sign of a. Both must be integers, and a b of 0 is an error.
    input: {$ref: "#/schemas/TwoNumbers"}
    output: {schema: {type: number}}
    examples:
      - {input: {a: -9, b: 4}, output: -1}

  - name: POW
    family: math
    description: Raise a to the power b. A result that is infinite or not a real number is an error.
    input: {$ref: "#/schemas/TwoNumbers"}
    output: {schema: {type: number}}
    examples:
      - {input: {a: 3, b: 4}, output: 81}

  - name: ABS
    family: math
    description: Give the absolute value of a number.
    input: {$ref: "#/schemas/OneNumber"}
    output: {schema: {type: number}}
    examples:
      - {input: {x: -8}, output: 8}

  - name: MIN
    family: math
    description: Give the smaller of two numbers.
    input: {$ref: "#/schemas/TwoNumbers"}
    output: {schema: {type: number}}
    examples:
      - {input: {a: 4, b: -2}, output: -2}

  - name: MAX
    family: math
    description: Give the larger of two numbers.
    input: {$ref: "#/schemas/TwoNumbers"}
    output: {schema: {type: number}}
    examples:
      - {input: {a: 4, b: -2}, output: 4}

  - name: ROUND
    family: math
    description: >-
      Round a number to some decimal places, 0 if digits is left out and 1074 at most. The double's exact value is
      rounded, ties away from zero: 2.5 gives 3, and 1.005 to two digits gives 1.
    input:
      type: object
      properties: {x: {type: number}, digits: {type: integer, minimum: 0}}
      required: [x]
    output: {schema: {type: number}}
    examples:
      - {input: {x: 2.71828, digits: 2}, output: 2.72}

  - name: FLOOR
    family: math
    description: Round a number down to an integer.
    input: {$ref: "#/schemas/OneNumber"}
    output: {schema: {type: number}}
    examples:
      - {input: {x: -2.5}, output: -3}

  - name: CEIL
    family: math
    description: Round a number up to an integer.
    input: {$ref: "#/schemas/OneNumber"}
    output: {schema: {type: number}}
    examples:
      - {input: {x: 2.1}, output: 3}

  - name: GT
    family: logic
    description: >-
      Tell whether a is greater than b. It compares two numbers, or two strings by code point; anything else is an
      error.
    input: {$ref: "#/schemas/TwoValues"}
    output: {schema: {type: boolean}}
    examples:
      - {input: {a: 5, b: 3}, output: true}

  - name: GTE
    family: logic
    description: >-
      Tell whether a is greater than or equal to b. It compares two numbers, or two strings by code point; anything
      else is an error.
    input: {$ref: "#/schemas/TwoValues"}
    output: {schema: {type: boolean}}
    examples:
      - {input: {a: 3, b: 3}, output: true}

  - name: LT
    family: logic
    description: >-
      Tell whether a is less than b. It compares two numbers, or two strings by code point; anything else is an
      error.
    input: {$ref: "#/schemas/TwoValues"}
    output: {schema: {type: boolean}}
    examples:
      - {input: {a: "apple", b: "pear"}, output: true}

  - name: LTE
    family: logic
    description: >-
      Tell whether a is less than or equal to b. It compares two numbers, or two strings by code point; anything
      else is an error.
    input: {$ref: "#/schemas/TwoValues"}
    output: {schema: {type: boolean}}
    examples:
      - {input: {a: 5, b: 3}, output: false}

  - name: EQ
    family: logic
    description: >-
      Tell whether two JSON values are deeply equal. 1 equals 1.0, the order of keys does not count, and true is not
      1.
    input: {$ref: "#/schemas/TwoValues"}
    output: {schema: {type: boolean}}
    examples:
      - {input: {a: {p: 1, q: [2]}, b: {q: [2], p: 1}}, output: true}

  - name: NOT
    family: logic
    description: Negate a boolean. Any other value is an error.
    input:
      type: object
      properties: {x: {}}
      required: [x]
    output: {schema: {type: boolean}}
    examples:
      - {input: {x: false}, output: true}

  - name: CONCAT
    family: strings
    description: Join two strings, a then b.
    input:
      type: object
      properties: {a: {type: string}, b: {type: string}}
      required: [a, b]
    output: {schema: {type: string}}
    examples:
      - {input: {a: "sun", b: "flower"}, output: "sunflower"}

  - name: UPPER
    family: strings
    description: Put text in upper case, by full Unicode case mapping with no locale, so that ß gives SS.
    input: {$ref: "#/schemas/Text"}
    output: {schema: {type: string}}
    examples:
      - {input: {text: "Maß"}, output: "MASS"}

  - name: LOWER
    family: strings
    description: Put text in lower case, by full Unicode case mapping with no locale.
    input: {$ref: "#/schemas/Text"}
    output: {schema: {type: string}}
    examples:
      - {input: {text: "ÉCOLE"}, output: "école"}

  - name: TITLE_CASE
    family: strings
    description: >-
      Put the first character of each word in upper case and the rest in lower case. Words are split at white space
      only, and the spacing is kept.
    input: {$ref: "#/schemas/Text"}
    output: {schema: {type: string}}
    examples:
      - {input: {text: "the wELL-known fox"}, output: "The Well-known Fox"}

  - name: TRIM
    family: strings
    description: Remove Unicode white space from both ends of text.
    input: {$ref: "#/schemas/Text"}
    output: {schema: {type: string}}
    examples:
      - {input: {text: "  two words "}, output: "two words"}

  - name: REPLACE
    family: strings
    description: >-
      Replace every occurrence of find in text. Both find and replace are literal; an empty find, or a result above
      4 MiB, is an error.
    input:
      type: object
      properties: {text: {type: string}, find: {type: string}, replace: {type: string}}
      required: [text, find, replace]
    output: {schema: {type: string}}
    examples:
      - {input: {text: "1-2-3", find: "-", replace: "+"}, output: "1+2+3"}

  - name: REGEX_EXTRACT
    family: strings
    description: >-
      Give the whole first match of a regular expression anywhere in text, or null. The syntax is ECMAScript, with
      lookaround and backreferences; a bad pattern, or a match that runs past its time limit, is an error.
    input: {$ref: "#/schemas/Search"}
    output: {schema: {type: [string, "null"]}}
    examples:
      - {input: {text: "room 101, floor 3", pattern: "\\d+"}, output: "101"}

  - name: LIST_LEN
    family: lists
    description: Count the items of a list.
    input: {$ref: "#/schemas/List"}
    output: {schema: {type: integer}}
    examples:
      - {input: {arr: ["a", "b", "c"]}, output: 3}

  - name: LIST_GET
    family: lists
    description: >-
      Give the item at an index, counting from 0. A negative index counts from the end, and one out of range is an
      error.
    input:
      type: object
      properties: {arr: {type: array}, index: {type: integer}}
      required: [arr, index]
    output: {schema: {}}
    examples:
      - {input: {arr: ["a", "b", "c"], index: -1}, output: "c"}

  - name: LIST_SLICE
    family: lists
    description: >-
      Give the items from start up to but not including end, or to the last if end is left out. Negative indices
      count from the end, and bounds are clamped to the list.
    input:
      type: object
      properties: {arr: {type: array}, start: {type: integer}, end: {type: integer}}
      required: [arr, start]
    output: {schema: {type: array}}
    examples:
      - {input: {arr: [10, 20, 30, 40], start: 1, end: -1}, output: [20, 30]}

  - name: LIST_SORT
    family: lists
    description: >-
      Sort a list stably, ascending unless order is desc. The items must be all numbers or all strings, which go by
      code point; anything else is an error.
    input:
      type: object
      properties: {arr: {type: array, items: {}}, order: {type: string, enum: [asc, desc]}}
      required: [arr]
    output: {schema: {type: array}}
    examples:
      - {input: {arr: [3, 10, 2], order: "desc"}, output: [10, 3, 2]}

  - name: LIST_UNIQUE
    family: lists
    description: >-
      Remove repeated items from a list, keeping the first of each. Equality is deep: 1 equals 1.0, the order of
      keys does not count, and true is not 1.
    input: {$ref: "#/schemas/List"}
    output: {schema: {type: array}}
    examples:
      - {input: {arr: [1, "1", 1, true]}, output: [1, "1", true]}

  - name: MERGE
    family: objects
    description: Merge two objects at the top level only. Where both have a key, the value of b wins.
    input:
      type: object
      properties: {a: {type: object}, b: {type: object}}
      required: [a, b]
    output: {schema: {type: object}}
    examples:
      - {input: {a: {p: 1, q: 2}, b: {q: 3}}, output: {p: 1, q: 3}}

  - name: PICK
    family: objects
    description: Keep only the listed keys of an object. Keys that it does not have are passed over.
    input: {$ref: "#/schemas/ObjectAndKeys"}
    output: {schema: {type: object}}
    examples:
      - {input: {o: {p: 1, q: 2}, keys: ["q", "r"]}, output: {q: 2}}

  - name: OMIT
    family: objects
    description: Remove the listed keys from an object. Keys that it does not have are passed over.
    input: {$ref: "#/schemas/ObjectAndKeys"}
    output: {schema: {type: object}}
    examples:
      - {input: {o: {p: 1, q: 2}, keys: ["q", "r"]}, output: {p: 1}}

  - name: GET_PATH
    family: objects
    description: >-
      Give the value at a path, or null if there is none. A path that starts with / is an RFC 6901 pointer, and an
      empty one is the whole value; any other is split at / if it has one, and otherwise at dots.
    input:
      type: object
      properties: {o: {}, path: {type: string}}
      required: [o, path]
    output: {schema: {}}
    examples:
      - {input: {o: {p: {q: [5, 6]}}, path: "p.q.1"}, output: 6}

  - name: SET_PATH
    family: objects
    description: >-
      Give a copy of an object with the value at a path set. A path that starts with / is an RFC 6901 pointer, and
      an empty one is the whole value; any other is split at / if it has one, and otherwise at dots. Missing objects
      on the way are created, and - or the length appends to a list. A path through a scalar or past a list's end,
      or a result that is no object, is an error.
    input:
      type: object
      properties: {o: {type: object}, path: {type: string}, value: {}}
      required: [o, path, value]
    output: {schema: {type: object}}
    examples:
      - {input: {o: {p: [5]}, path: "/p/-", value: 6}, output: {p: [5, 6]}}

  - name: TO_STRING
    family: encoding
    description: Write a value as canonical JSON (RFC 8785), compact, with keys sorted and no HTML escapes.
    input:
      type: object
      properties: {value: {}}
      required: [value]
    output: {schema: {type: string}}
    examples:
      - {input: {value: {q: 1, p: [true]}}, output: "{\"p\":[true],\"q\":1}"}

  - name: PARSE_INT
    family: encoding
    description: >-
      Read a decimal integer from text: an optional sign and ASCII digits, with white space allowed around them.
      Anything else, or a value beyond ±(2^53 − 1), is an error.
    input: {$ref: "#/schemas/Text"}
    output: {schema: {type: integer}}
    examples:
      - {input: {text: " -012 "}, output: -12}

  - name: HASH_SHA256
    family: hashing
    description: Give the SHA-256 digest of text's UTF-8 bytes, as 64 lower-case hex digits.
    input: {$ref: "#/schemas/Text"}
    output: {schema: {type: string}}
    examples:
      - {input: {text: "hello"}, output: "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824"}

  - name: BASE64_ENCODE
    family: hashing
    description: Encode text's UTF-8 bytes as base64, in the standard alphabet with padding.
    input: {$ref: "#/schemas/Text"}
    output: {schema: {type: string}}
    examples:
      - {input: {text: "hello"}, output: "aGVsbG8="}

  - name: BASE64_DECODE
    family: hashing
    description: >-
      Decode base64 in the standard alphabet with padding. Anything else, or bytes that are not UTF-8, is an error.
    input: {$ref: "#/schemas/Text"}
    output: {schema: {type: string}}
    examples:
      - {input: {text: "aGVsbG8="}, output: "hello"}

  - name: PREFIX
    family: formatting
    description: Put a prefix before text, unless the text already starts with it.
    input:
      type: object
      properties: {text: {type: string}, prefix: {type: string}}
      required: [text, prefix]
    output: {schema: {type: string}}
    examples:
      - {input: {text: "42", prefix: "id-"}, output: "id-42"}

  - name: SUFFIX
    family: formatting
    description: Put a suffix after text, unless the text already ends with it.
    input:
      type: object
      properties: {text: {type: string}, suffix: {type: string}}
      required: [text, suffix]
    output: {schema: {type: string}}
    examples:
      - {input: {text: "notes.md", suffix: ".md"}, output: "notes.md"}

  - name: REGEX_MATCH
    family: formatting
    description: >-
      Tell whether a regular expression matches anywhere in text. The syntax is ECMAScript, with lookaround and
      backreferences; a bad pattern, or a match that runs past its time limit, is an error.
    input: {$ref: "#/schemas/Search"}
    output: {schema: {type: boolean}}
    examples:
      - {input: {text: "Report.PDF", pattern: "\\.pdf$", flags: "i"}, output: true}

  - name: NUM_TO_FIXED
    family: conversions
    description: >-
      Write a number with exactly so many decimal places. The double's exact value is rounded, ties away from zero;
      the text never has an exponent and is never -0.
    input:
      type: object
      properties: {x: {type: number}, digits: {type: integer, minimum: 0, maximum: 10}}
      required: [x, digits]
    output: {schema: {type: string}}
    examples:
      - {input: {x: 7.5, digits: 2}, output: "7.50"}

  - name: JOIN
    family: conversions
    description: Join a list of strings with a separator between them. A result above 4 MiB is an error.
    input:
      type: object
      properties: {arr: {type: array, items: {type: string}}, sep: {type: string}}
      required: [arr, sep]
    output: {schema: {type: string}}
    examples:
      - {input: {arr: ["x", "y", "z"], sep: "/"}, output: "x/y/z"}

  - name: SPLIT
    family: conversions
    description: >-
      Split text at every occurrence of a separator, keeping empty parts. An empty sep splits it into code points.
    input:
      type: object
      properties: {text: {type: string}, sep: {type: string}}
      required: [text, sep]
    output: {schema: {type: array, items: {type: string}}}
    examples:
      - {input: {text: "x;;z", sep: ";"}, output: ["x", "", "z"]}

  - name: CLAMP
    family: math-helpers
    description: Move a number into the range from min to max. A min above max is an error.
    input:
      type: object
      properties: {x: {type: number}, min: {type: number}, max: {type: number}}
      required: [x, min, max]
    output: {schema: {type: number}}
    examples:
      - {input: {x: -4, min: 0, max: 9}, output: 0}

  - name: SIGN
    family: math-helpers
    description: Give -1 for a negative number, 1 for a positive one, and 0 for zero.
    input: {$ref: "#/schemas/OneNumber"}
    output: {schema: {type: number}}
    examples:
      - {input: {x: -12}, output: -1}

  - name: HYPOT
    family: math-helpers
    description: >-
      Give the hypotenuse of a right triangle with sides a and b. A result too large for a double is an error.
    input: {$ref: "#/schemas/TwoNumbers"}
    output: {schema: {type: number}}
    examples:
      - {input: {a: 5, b: 12}, output: 13}

  - name: RANGE
    family: math-helpers
    description: >-
      List the integers from start up to but not including end, by step, which is 1 if left out. More than 100,000
      items, or an item beyond ±(2^53 − 1), is an error.
    input:
      type: object
      properties: {start: {type: integer}, end: {type: integer}, step: {type: integer, minimum: 1}}
      required: [start, end]
    output: {schema: {type: array, items: {type: integer}}}
    examples:
      - {input: {start: 2, end: 11, step: 3}, output: [2, 5, 8]}
