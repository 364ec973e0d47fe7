// The worker, seen from the page. Python cannot be interrupted, so to stop it is to start another.

const PATIENCE = 3000; // how long a stale request may hold up a newer one, in milliseconds

let worker = null;
let queue = [];
let running = null;
let impatience;
let ready = false;

// What is being loaded, as { name, fraction }, or null. The event "loading" tells of a change.
export let loading = null;

function setLoading(news) {
  loading = news;
  dispatchEvent(new Event("loading"));
}

export function start() {
  end();
  worker = new Worker("worker.js", { type: "module" });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => receive({ failed: event.message ?? "The worker could not be loaded." });
  setLoading({ name: "Python", fraction: 0 });
}

function end() {
  if (worker) Object.assign(worker, { onmessage: null, onerror: null }).terminate();
  clearTimeout(impatience);
  [worker, running, ready] = [null, null, false];
}

function receive(message) {
  if ("loading" in message) return setLoading(message.loading);
  if (message.progress) return running?.resolve && dispatchEvent(new CustomEvent("proofreading", { detail: message.progress }));
  if (message.failed) {
    const waiting = [running, ...queue.splice(0)];
    end();
    setLoading(null);
    return waiting.forEach((job) => job?.resolve?.(message));
  }
  clearTimeout(impatience);
  running?.resolve?.(message.reply);
  [running, ready] = [null, true];
  next();
}

function next() {
  if (!worker) start();
  if (!ready || running || !queue.length) return;
  running = queue.shift();
  worker.postMessage(JSON.stringify(running.request));
}

// The reply. If `forget` comes first, the promise never settles, so a stale answer has no way in.
export function ask(request) {
  return new Promise((resolve) => {
    queue.push({ request, resolve });
    next();
  });
}

export function forget() {
  queue = [];
  if (!running?.resolve) return;
  running.resolve = null;
  const wait = () => (impatience = setTimeout(() => (loading ? wait() : start()), PATIENCE));
  wait();
}

export function stop() {
  queue = [];
  if (running) start();
}
