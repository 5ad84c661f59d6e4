// A link holds a whole program after its #, which a browser never sends to the server. It is the
// program's JSON, compressed with gzip, whose checksum shows damage, and written in base64url.

import { fromJson, MOST_CHARACTERS, type Program, toJson, Unreadable } from "./program";

const MOST_BYTES = 8 * MOST_CHARACTERS;

export async function packed(program: Program): Promise<string> {
  const stream = new Blob([toJson(program)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpacked(text: string): Promise<Program> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, next) {
      if ((size += piece.length) > MOST_BYTES) throw new Unreadable("holds too large a program");
      next.enqueue(piece);
    },
  });
  let json: string;
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
    json = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit)).text();
  } catch {
    throw new Unreadable(size > MOST_BYTES ? "holds too large a program" : "is damaged, or was cut short when it was copied");
  }
  return fromJson(json);
}

export function linkTo(program: string, step: string | null, isEmbedded: boolean): string {
  const page = new URL(isEmbedded ? "?embed" : "?", location.href).href.replace(/\?$/, "");
  return `${page}#link=${program}${step ? `&step=${step}` : ""}`;
}
