// This function runs before the script. It gives it tools and console, and leaves __step for engine.go to call.
// It is no barrier: a script can change what it uses, and so the parent checks every message.
function (mostOpenCalls) {
  'use strict';
  const {send, makeRoom} = globalThis;
  delete globalThis.send;
  delete globalThis.makeRoom;
  const tell = (kind, text, line = 0, id = 0, tool = '') => send(kind, text, line, id, tool);

  // The script is compiled as "<input>", after two lines that make it a function.
  function lineOf(error) {
    const place = /<input>:(\d+)/.exec(error?.stack);
    return place ? Math.min(Math.max(place[1] - 2, 1), lineCount) : 0;
  }
  let lineCount = 1;

  // Values

  BigInt.prototype.toJSON = function () { return JSON.rawJSON(String(this)); };
  const isRounded = value => Number.isInteger(value) && !Number.isSafeInteger(value);
  const keepDigits = (_, value, {source}) => isRounded(value) && /^-?\d+$/.test(source) ? BigInt(source) : value;

  // Scripts copy a record by way of its JSON, and a rounded id would name another record.
  const {parse} = JSON;
  const reviverFor = text => /\d{16}/.test(text) ? keepDigits : undefined;
  JSON.parse = (text, reviver) => parse(text, typeof reviver === 'function' ? reviver : reviverFor(text));

  // JSON.stringify would write each of these as {}.
  function plain(_, value) {
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Set) return [...value];
    if (value instanceof Error) return {message: value.message, ...value};
    if (value instanceof Promise) throw new TypeError('a value holds a promise; await it');
    return value;
  }

  // roundedLiterals maps the numbers that the script's own digits were rounded to, to those digits.
  const roundedLiterals = new Map();

  // JSON.stringify would send these as other values than the script meant.
  function argument(key, value) {
    if (typeof value === 'number') {
      const digits = roundedLiterals.get(Math.abs(value));
      if (digits) throw new RangeError(`${key} has lost digits as a number; write it as ${digits}n`);
      if (!Number.isFinite(value)) throw new RangeError(`${key} is ${value}, which JSON cannot hold`);
    }
    return plain(key, value);
  }

  function show(value) {
    if (typeof value !== 'object' || value === null) return String(value);
    if (value instanceof Error) return `${value.code ?? value.name}: ${value.message}`;
    try {
      return JSON.stringify(value, plain);
    } catch {
      return String(value);
    }
  }

  const log = (...values) => { tell('log', values.map(show).join(' ').slice(0, 1 << 16)); };
  globalThis.console = {log, info: log, warn: log, error: log, debug: log};

  // Calls

  const open = new Map();
  const heldBack = [];
  const callOfError = new WeakMap();
  let lastID = 0;
  let whenIdle = () => {};

  function call(kind, tool, args = {}) {
    // It is made here, so that its stack leads to the line of the call.
    const error = new Error();
    return new Promise((resolve, reject) => {
      const asked = {id: ++lastID, kind, tool, error, resolve, reject, records: []};
      try {
        asked.text = JSON.stringify(args, argument) ?? 'null';
        heldBack.push(asked);
      } catch (refusal) {
        refuse(asked, refusal);
      }
      sendCalls();
    });
  }

  // The parent hears of it too, because the script may never look at the call's promise.
  function refuse(asked, error) {
    asked.reject(error);
    tell('unsent', show(error).slice(0, 200), lineOf(asked.error), asked.id, asked.tool.slice(0, 200));
  }

  function sendCalls() {
    while (heldBack.length > 0 && open.size < mostOpenCalls) {
      const next = heldBack.shift();
      try {
        tell(next.kind, next.text, lineOf(next.error), next.id, next.tool);
        open.set(next.id, next);
      } catch (refusal) {
        next.error.message = refusal.message;
        refuse(next, next.error);
      }
    }
  }

  function answer(kind, id, value) {
    const asked = open.get(id);
    if (kind === 'failure') {
      Object.assign(asked.error, {message: value.detail ?? value.title}, value);
      callOfError.set(asked.error, id);
      asked.reject(asked.error);
    } else if (asked.kind === 'all') {
      for (const record of value) asked.records.push(record);
      if (kind === 'records') return;
      asked.resolve(asked.records);
    } else {
      asked.resolve(value);
    }
    open.delete(id);
    sendCalls();
  }

  // Every name is a function, so that the call path is what refuses an unknown one, and suggests another.
  const toolNamed = name => Object.assign(args => call('call', name, args), {all: args => call('all', name, args)});
  const tools = new Proxy({}, {
    get: (_, name) => typeof name === 'string' && name !== 'then' && name !== 'toJSON' ? toolNamed(name) : undefined,
    ownKeys() { throw new TypeError('the tools cannot be listed; find them with search_tools'); },
  });

  // The script

  async function run(code) {
    lineCount = code.split('\n').length;
    for (const [digits] of code.matchAll(/(?<![\w.])\d{16,}(?![\w.])/g)) {
      const number = Number(digits);
      if (isRounded(number) && String(number) !== digits) roundedLiterals.set(number, digits);
    }
    globalThis.tools = tools;
    try {
      const result = await new run.constructor(code)();
      // A call that the script did not await is still carried out, and so are the calls that follow from it.
      const [unawaited] = open.values();
      if (unawaited) tell('unawaited', '', lineOf(unawaited.error));
      await new Promise(resolve => { whenIdle = resolve; });
      if (typeof result === 'function') throw new TypeError('it returned a function; call that, and return its value');
      tell('return', JSON.stringify(result, plain) ?? '');
    } catch (thrown) {
      makeRoom();
      tell(kindOfFailure(thrown), show(thrown).slice(0, 1 << 12), lineOf(thrown), callOfError.get(thrown));
    }
  }

  function kindOfFailure(thrown) {
    // With no room for an error, the engine throws null.
    if (thrown === null) return 'memory';
    if (!(thrown instanceof InternalError)) return 'throw';
    return {'out of memory': 'memory', 'interrupted': 'interrupt'}[thrown.message] ?? 'throw';
  }

  function step(kind, text, id, mayHoldLargeInteger) {
    if (kind === 'start') {
      run(text);
    } else if (kind === 'idle') {
      whenIdle();
    } else {
      answer(kind, id, mayHoldLargeInteger ? parse(text, keepDigits) : parse(text));
    }
  }
  Object.defineProperty(globalThis, '__step', {value: step});
}
