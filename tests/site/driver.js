// Calls one method of the engine for tests/in_browser.py, and gathers all that comes of it.
/* global bundled */
const progress = [];
const engine = new bundled.Engine("./", (loaded, total) => progress.push([loaded, total]));

window.drive = async (method, values, replies, done) => {
  const seen = { output: "", stages: [] }, decoder = new TextDecoder(), start = performance.now();
  const reply = () => {
    while (replies.length && [seen.output, ...seen.stages].some((s) => s.includes(replies[0][0]))) {
      const [, keys] = replies.shift();
      if (keys === null) engine.stop();
      else engine.type(new TextEncoder().encode(keys));
    }
  };
  const listeners = {
    onStage: (stage) => (seen.stages.push(stage), reply()),
    onOutput: (bytes) => ((seen.output += decoder.decode(bytes, { stream: true })), reply()),
    onDiagnostics: (diagnostics, text) => Object.assign(seen, { diagnostics, text }),
  };
  try {
    const value = await engine[method](...values, listeners);
    Object.assign(seen, typeof value === "string" ? { value } : value);
  } catch (error) {
    Object.assign(seen, { failure: error.kind ?? String(error), message: error.message });
  }
  done(JSON.stringify({ ...seen, progress: progress.at(-1), seconds: (performance.now() - start) / 1000 }));
};
