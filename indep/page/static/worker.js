// Runs the Python package. Requests and replies pass through as JSON; see inside/answering.py.

const NAMES = { flint: "FLINT, for polynomials", highs: "HiGHS, for linear programmes", bs4: "the file reader", latex: "the LaTeX reader", markdown: "the Markdown reader" };
const plainFetch = fetch;
let places, sizes, python, answer;
let onBytes = () => {};

// Pyodide would wait for ever after a failure, so each is reported where it happens.
function fail(error) {
  const deep = /call stack|much recursion/.test(error) ? "It nests too deeply for a browser. " : "";
  postMessage({ failed: deep + (error?.message ?? error) });
  return new Promise(() => {}); // the page now ends this worker
}

const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(fail);

// Pyodide fetches for itself. This counts its bytes, and names a type that some servers do not know.
self.fetch = async (address, options) => {
  const name = String(address).split("/").pop();
  const lost = (cause) => fail(`The file ${name} could not be loaded (${cause}).`);
  const response = await plainFetch(address, options).catch(() => lost("no connection"));
  if (!response.ok) return lost(response.status);
  const counter = new TransformStream({
    transform(chunk, output) {
      onBytes(chunk.length);
      output.enqueue(chunk);
    },
  });
  const headers = name.endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {};
  response.body.pipeTo(counter.writable).catch(() => lost("it was cut short"));
  return new Response(counter.readable, { headers });
};

const bytesOf = async (path) => (await fetch(path)).arrayBuffer();

async function withProgress(name, parts, load) {
  const paths = Object.keys(sizes).filter((path) => parts.some((part) => path.startsWith(places[part])));
  const total = paths.reduce((sum, path) => sum + (path.endsWith(".js") ? 0 : sizes[path]), 0);
  let done = 0;
  onBytes = (count) => postMessage({ loading: { name, fraction: Math.min(1, (done += count) / total) } });
  onBytes(0);
  await load();
  postMessage({ loading: null });
}

async function loadPython() {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(`./${places.pyodide}${name}`)),
  );
  const indexURL = new URL(places.pyodide, location).href;
  const [archive, loaded] = await Promise.all([bytesOf(places.indep), loadPyodide({ indexURL, createPyodideModule })]);
  python = loaded;
  unpack(archive);
  answer = python.pyimport("indep.page.inside.answering").start((done, total) => postMessage({ progress: { done, total } }));
}

function unpack(archive) {
  python.unpackArchive(archive, "gztar", { extractDir: python.runPython("import site; site.getsitepackages()[0]") });
  python.pyimport("importlib").invalidate_caches();
}

async function loadHighs() {
  const { default: create } = await import(`./${places.highs}highs.js`);
  const highs = await create();
  python.pyimport("indep.page.inside.highs").install((request) => {
    const [programme, options] = JSON.parse(request);
    return highs.withModel(programme, (model) => {
      model.options.set(options);
      return JSON.stringify([model.run().modelStatus, [...model.getSolution().colValue]]);
    });
  });
}

const loaded = new Set();

async function reply(request) {
  const response = JSON.parse(answer(request));
  if (!response.needs) return response;
  const parts = response.needs.filter((part) => !loaded.has(part));
  if (!parts.length) throw new Error(`${response.needs.join(" and ")} did not load.`);
  for (const part of parts) {
    const load = part === "highs" ? loadHighs : async () => unpack(await bytesOf(places[part]));
    await withProgress(NAMES[part] ?? part, [part], load);
    loaded.add(part);
  }
  return reply(request);
}

async function start() {
  ({ places, sizes } = await (await fetch("runtime.json", { cache: "no-cache" })).json());
  await withProgress("Python", ["pyodide", "indep"], loadPython);
  postMessage({ reply: null });
}

onmessage = ({ data }) => reply(data).then((response) => postMessage({ reply: response }), fail);
start().catch(fail);
