// The large files of the site. They are compressed already, so that any host will do.

import { EngineError } from "../protocol";
import type { OnProgress } from "../protocol";

export type Bytes = Uint8Array<ArrayBuffer>;

/** `make site` writes this into the worker, so that the two always belong together. */
declare const CONTENTS: {
  packs: Record<string, { path: string; size: number }>;
  /** The packs that make up each lesson's archive. */
  lessons: Record<string, string[]>;
};

export function packsOfLesson(name: string): string[] {
  if (!Object.hasOwn(CONTENTS.lessons, name)) {
    throw new EngineError("refused", `This site was built without the lesson "${name}".`);
  }
  return CONTENTS.lessons[name]!;
}

export class Packs {
  private readonly downloads = new Map<string, Promise<Blob>>();
  /** The browser's cache may hold a damaged copy of these. */
  private readonly suspects = new Set<string>();
  private loaded = 0;
  private total = 0;

  constructor(private readonly onProgress: OnProgress) {}

  /** Downloads them, unless that has been done. */
  async fetch(...names: string[]): Promise<void> {
    await Promise.all(names.map((name) => this.compressed(name)));
  }

  async open(name: string): Promise<Bytes> {
    const stream = (await this.compressed(name)).stream();
    try {
      const plain = new Response(stream.pipeThrough(new DecompressionStream("gzip")));
      return new Uint8Array(await plain.arrayBuffer());
    } catch {
      this.downloads.delete(name);
      this.suspects.add(name);
      throw failure(name, "it arrived damaged");
    }
  }

  private compressed(name: string): Promise<Blob> {
    let download = this.downloads.get(name);
    if (!download) {
      this.downloads.set(name, (download = this.download(name)));
      download.catch(() => this.downloads.delete(name));
    }
    return download;
  }

  private async download(name: string): Promise<Blob> {
    const { path, size } = CONTENTS.packs[name]!;
    const pieces: Bytes[] = [];
    let arrived = 0;
    this.count(0, size);
    try {
      const response = await fetch(new URL(path, location.href),
        { cache: this.suspects.has(name) ? "reload" : "default" });
      if (!response.ok || !response.body) throw new Error(`the server said ${response.status}`);
      const reader = response.body.getReader();
      for (let piece; (piece = (await reader.read()).value); arrived += piece.length) {
        pieces.push(piece);
        this.count(piece.length, 0);
      }
      if (arrived !== size) throw new Error("it arrived damaged");
      return new Blob(pieces);
    } catch (error) {
      this.count(-arrived, -size);
      this.suspects.add(name);
      throw failure(name, error instanceof TypeError ? "the connection failed"
        : (error as Error).message);
    }
  }

  private count(loaded: number, total: number): void {
    this.onProgress((this.loaded += loaded), (this.total += total));
  }
}

function failure(name: string, reason: string): EngineError {
  return new EngineError("download", `A part of Cutaway (${name}) could not be downloaded: `
    + `${reason}. Check the connection and try again, or reload the page.`);
}
