// Files from and to the student's own computer.

import type { SourceFile } from "../engine/protocol";
import { $, element } from "./dom";
import { notify, withdraw } from "./notices";
import { MOST_CHARACTERS, MOST_FILES } from "./program";

async function textOf(file: File): Promise<SourceFile> {
  if (file.size > MOST_CHARACTERS) throw new Error(`${file.name} is larger than 1 MB, so it was not opened.`);
  const bytes = await file.arrayBuffer();
  try {
    return { name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n") };
  } catch {
    throw new Error(`${file.name} is not text in UTF-8, so it was not opened. Save it as UTF-8, and try again.`);
  }
}

/** Asks for some files, and passes them to TAKE if all can be read. */
export function chooseFiles(take: (files: SourceFile[]) => void): void {
  const chooser = $<HTMLInputElement>("#chooser");
  chooser.onchange = async () => {
    const chosen = Array.from(chooser.files ?? []);
    try {
      if (chosen.length > MOST_FILES) throw new Error(`A program can have at most ${MOST_FILES} files.`);
      const files = await Promise.all(chosen.map(textOf));
      withdraw("file");
      if (files.length) take(files);
    } catch (error) {
      notify("file", (error as Error).message);
    }
    chooser.value = "";
  };
  chooser.click();
}

export function download(files: SourceFile[]): void {
  for (const { name, text } of files) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
