// The service worker. It keeps one version of the site, and answers from that. A newer version
// takes over only when the old one's tabs have closed, so a page never gets parts of two.

import type { Site } from "../engine/site";

// TypeScript's own types for a worker cannot be used beside those for a page.
interface Lasting extends Event {
  waitUntil(work: Promise<unknown>): void;
}
interface Worker {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  addEventListener(type: "install" | "activate", listener: (event: Lasting) => void): void;
  addEventListener(type: "message", listener: (event: Lasting & MessageEvent) => void): void;
  addEventListener(type: "fetch", listener: (event: Lasting & { request: Request; respondWith(answer: Promise<Response>): void }) => void): void;
}

declare const SITE_VERSION: string;
const worker = self as unknown as Worker;
const { scope } = worker.registration;
const CACHES = `cutaway ${scope} `, CACHE = CACHES + SITE_VERSION;

function keyOf(url: string): string {
  return new URL(url, scope).pathname.replace(/\/$/, "/index.html");
}

async function keep(withLazy: boolean): Promise<void> {
  const cache = await caches.open(CACHE);
  const add = async (path: string) => {
    if (!(await cache.match(keyOf(path)))) await cache.add(new Request(keyOf(path), { cache: "no-cache" }));
  };
  await add("site.json");
  const site = (await (await cache.match(keyOf("site.json")))?.json()) as Site;
  for (const { path, isLazy } of site.files) if (withLazy || !isLazy) await add(path);
}

// Someone who has used the old version without a network must be able to use the new one so.
worker.addEventListener("install", (event) => event.waitUntil(keep(worker.registration.active !== null)));

worker.addEventListener("activate", (event) => event.waitUntil((async () => {
  for (const name of await caches.keys()) if (name.startsWith(CACHES) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
})()));

worker.addEventListener("message", (event) =>
  event.waitUntil(keep(true).then(() => true, () => false).then((isKept) => event.ports[0]?.postMessage(isKept))));

worker.addEventListener("fetch", (event) => {
  const { url, method } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  event.respondWith((async () => {
    const isDamaged = event.request.cache === "reload" && url.startsWith(`${scope}packs/`); // says the engine
    const cache = await caches.open(CACHE), kept = isDamaged ? undefined : await cache.match(keyOf(url));
    // A host may have redirected index.html, and a browser refuses such an answer for a page.
    if (kept) return kept.redirected ? new Response(kept.body, kept) : kept;
    const fetched = await fetch(event.request);
    if (fetched.status === 200) event.waitUntil(cache.put(keyOf(url), fetched.clone()).catch(() => undefined));
    return fetched;
  })());
});
