// A call as text to paste elsewhere. A call is {tool, input, files}, where input is the arguments as JSON.

/** Returns a text as one word of a POSIX shell. */
function word(text) {
  return /^[\w./:=@,+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function command(...lines) {
  return lines.flat().filter(Boolean).join(" \\\n  ");
}

/** Returns the curl command for a request to an API: {method, url, headers, text, base64}. */
export function curlToAPI({ method, url, headers, text, base64 }) {
  // Without --globoff, curl would read the brackets in a query as ranges.
  const start = `curl --globoff ${method === "HEAD" ? "--head" : `-X ${word(method)}`} ${word(url)}`;
  // A header that ends in a colon is one that curl removes, and a semicolon sends it empty.
  const lines = headers.map(([name, value]) => `-H ${word(value === "" ? `${name};` : `${name}: ${value}`)}`);
  // A terminal changes the control characters in what is pasted, such as the line ends of a multipart body.
  const isPastable = text !== undefined && !/[^\P{Cc}\n]/u.test(text);
  if (isPastable) {
    return command(start, lines, `--data-raw ${word(text)}`);
  }
  const encoded = text === undefined ? base64 : base64Of(text);
  if (encoded === undefined) {
    return command(start, lines);
  }
  return `printf %s ${word(encoded)} | base64 -d | ${command(start, lines, "--data-binary @-")}`;
}

function base64Of(text) {
  return btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""));
}

/** Returns the curl command that runs a tool at the registry's url. It never holds the token itself. */
export function curlToRegistry({ tool, input, files }, url) {
  const start = [`curl ${word(url)}`, !tool.anonymous && '-H "Authorization: Bearer $TOOLC_TOKEN"'];
  if (files.length === 0) {
    return command(start, "-H 'Content-Type: application/json'", `--data-raw ${word(`{"input":${input}}`)}`);
  }
  const quoted = (name) => `"${name.replace(/["\\]/g, "\\$&")}"`;
  const parts = files.map((file) => `-F ${word(`file=@${quoted(file.name)}`)}`);
  return command(start, `--form-string ${word(`input=${input}`)}`, parts);
}

export function toolcCall({ tool, input }) {
  return `toolc call "$SOURCE" ${word(tool.name)} ${word(input)}`;
}

export function goCall({ tool, input }) {
  // A raw string cannot hold a backtick, and Go allows no byte order mark in the middle of a file.
  const escaped = input.replaceAll("`", "\\u0060").replaceAll("\ufeff", "\\ufeff");
  return [
    `result, err := tools.Call(ctx, ${JSON.stringify(tool.name)}, []byte(\`${escaped}\`))`,
    "if err != nil {",
    "\treturn err",
    "}",
    "fmt.Println(string(result.Value))",
  ].join("\n");
}
