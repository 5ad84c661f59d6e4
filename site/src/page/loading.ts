// Fetches the machine while the student reads, and then keeps the site for use without a network.

import { EngineError, type EngineInterface } from "../engine/protocol";
import { $, messageOf } from "./dom";
import { notify, withdraw } from "./notices";

const MEGABYTE = 1e6;
const PATIENCE = 2000; // milliseconds

export function showProgress(loaded: number, total: number): void {
  Object.assign($<HTMLProgressElement>("#loading progress"), { max: total || 1, value: loaded });
  $("#loading-words").textContent = `${(loaded / MEGABYTE).toFixed(0)} of ${(total / MEGABYTE).toFixed(0)} MB`;
  $("#loading").hidden = loaded >= total;
}

/** Null where the browser has none to offer, as on a site without https. */
async function serviceWorker(): Promise<ServiceWorker | null> {
  try {
    await navigator.serviceWorker.register("offline.js");
    return (await navigator.serviceWorker.ready).active;
  } catch {
    return null;
  }
}

function keepAll(worker: ServiceWorker | null): Promise<boolean> {
  return new Promise((resolve) => {
    if (!worker) return resolve(false);
    const channel = new MessageChannel();
    channel.port1.onmessage = (event: MessageEvent<boolean>) => resolve(event.data);
    worker.postMessage("keep all", [channel.port2]);
  });
}

export async function loadTheRest(engine: EngineInterface): Promise<void> {
  // What is fetched through the worker is kept, and so need not be fetched twice.
  const worker = serviceWorker();
  await Promise.race([worker, new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  withdraw("download");
  try {
    await engine.prefetch();
  } catch (error) {
    $("#loading").hidden = true;
    if (error instanceof EngineError && error.kind === "unsupported") notify("browser", error.message);
    else notify("download", messageOf(error), ["Try again", () => void loadTheRest(engine)]);
    return;
  }
  $("#offline").textContent = (await keepAll(await worker))
    ? "The site now works without a network."
    : "This browser cannot keep the site for use without a network.";
}
