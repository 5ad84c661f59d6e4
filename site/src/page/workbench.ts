// The editor's screen: the program that is open, its files and its settings.

import type { EngineInterface, SourceFile } from "../engine/protocol";
import type { Site } from "../engine/site";
import { $, element } from "./dom";
import { Editor } from "./editor";
import { chooseFiles, download } from "./files";
import { linkTo, packed } from "./links";
import { notify, withdraw } from "./notices";
import { MOST_FILES, type Program, programOf, type StepKind, swappingOf } from "./program";
import { Runs } from "./runs";
import { newId, remember, savedPrograms, Work } from "./storage";

const field = (id: string) => $<HTMLInputElement>(`#${id}`);

export class Workbench {
  work = new Work(newId(), programOf("program"));
  private shown = this.work.program.files[0] as SourceFile;
  private readonly editor = new Editor($("#editor"), () => this.save(), () => this.run(null));
  private readonly runs: Runs;

  /** ON_SAVED is told the id under which the open program can be found again. */
  constructor(
    engine: EngineInterface,
    private readonly site: Site,
    private readonly onSaved: (id: string) => void,
  ) {
    this.runs = new Runs(engine, this.editor, (name, line, column) => {
      const file = this.program.files.find((each) => each.name === name);
      if (!file) return;
      this.showFile(file);
      this.editor.goTo(line, column);
    });
    $("#heap").append(...site.heaps.map((heap) => new Option(heap)));
    this.connectPrograms();
    this.connectFiles();
    for (const id of ["arguments", "input", "has-input", "check", "heap", "by", "replace", "frames"])
      field(id).oninput = field(id).onchange = () => this.readSettings();
    $("#run").onclick = () => this.run(null);
    $("#trace").onclick = () => this.run("1");
    $("#share").onclick = () => void this.share();
    addEventListener("beforeunload", (event) => this.work.isSafe || event.preventDefault());
  }

  private get program(): Program {
    return this.work.program;
  }

  /** False if the student would rather keep a program that could not be saved. */
  open(work: Work): boolean {
    if (!this.work.isSafe && !confirm(`"${this.program.name}" is not saved, and would be lost. Go on?`)) return false;
    const { program } = (this.work = work);
    if (!this.site.heaps.includes(program.heap)) program.heap = "glibc";
    this.runs.clear();
    field("arguments").value = program.arguments;
    field("input").value = program.input ?? "";
    field("has-input").checked = program.input !== null;
    field("input").hidden = program.input === null;
    field("check").checked = program.check;
    field("heap").value = program.heap;
    field("by").value = program.by;
    field("replace").value = program.replace ?? "";
    field("frames").value = String(program.frames ?? "");
    $("#frames-label").hidden = !program.replace;
    $("#saved").textContent = work.isSaved ? "Saved in this browser." : "It is saved when you change it.";
    this.showFile(program.files[0] as SourceFile);
    this.listPrograms();
    return true;
  }

  run(step: string | null): void {
    void this.runs.run(this.program, step);
  }

  leave(): void {
    this.runs.clear();
  }

  private readSettings(): void {
    field("input").hidden = !field("has-input").checked;
    Object.assign(this.program, {
      arguments: field("arguments").value, input: field("has-input").checked ? field("input").value : null,
      check: field("check").checked, heap: field("heap").value, by: field("by").value as StepKind,
      ...swappingOf(field("replace").value, Number(field("frames").value)),
    });
    $("#frames-label").hidden = !this.program.replace;
    this.save();
  }

  private save(): void {
    const { isSaved, id } = this.work;
    try {
      if (this.work.save()) notify("work", `Another tab has changed this program. Yours is now "${this.program.name}".`);
    } catch (error) {
      const why = error instanceof DOMException && error.name === "QuotaExceededError" ? "is full" : "is blocked";
      notify("storage", `Your work cannot be saved, because the browser's storage ${why}. It stays here until you close this tab.`,
        ["Download it", () => download(this.program.files)]);
      $("#saved").textContent = "Not saved.";
      return;
    }
    withdraw("storage");
    $("#saved").textContent = "Saved in this browser.";
    if (isSaved && id === this.work.id) return;
    remember("latest", this.work.id);
    this.listPrograms();
    this.onSaved(this.work.id);
  }

  // Programs.

  private listPrograms(): void {
    const others = savedPrograms().filter(({ id }) => id !== this.work.id);
    $("#programs").replaceChildren(new Option(this.program.name, this.work.id), ...others.map(({ id, name }) => new Option(name, id)));
  }

  private start(program: Program): void {
    if (this.open(new Work(newId(), program))) this.save();
  }

  private connectPrograms(): void {
    field("programs").onchange = () => {
      location.hash = `program=${encodeURIComponent(field("programs").value)}`;
      field("programs").value = this.work.id;
    };
    $("#new-program").onclick = () => this.start(programOf(`program ${savedPrograms().length + 1}`));
    $("#open").onclick = () => chooseFiles((files) => this.start(programOf(files[0]?.name ?? "", files)));
    $("#download").onclick = () => download(this.program.files);
    $("#rename-program").onclick = () => {
      this.program.name = prompt("The program's name:", this.program.name)?.trim() || this.program.name;
      this.save();
      this.listPrograms();
    };
    $("#delete-program").onclick = () => {
      if (!confirm(`Delete "${this.program.name}" and its files? This cannot be undone.`)) return;
      this.work.delete();
      this.open(new Work(newId(), programOf("program")));
      location.hash = "editor";
    };
  }

  private async share(): Promise<void> {
    const program = await packed(this.program), step = this.runs.steps.current;
    field("link").value = linkTo(program, step, false);
    field("embedding").value =
      `<iframe src="${linkTo(program, step, true).replaceAll("&", "&amp;")}" title="Cutaway" width="100%" height="600"></iframe>`;
    $("#shared-step").textContent = step ? `, and opens at step ${step}` : "";
    $("#copy").textContent = "Copy the link";
    $("#copy").onclick = async () => {
      field("link").select();
      try {
        await navigator.clipboard.writeText(field("link").value);
        $("#copy").textContent = "Copied";
      } catch {
        $("#copy").textContent = "Press Ctrl+C to copy it";
      }
    };
    $<HTMLDialogElement>("#sharing").showModal();
  }

  // Files.

  private showFile(file: SourceFile): void {
    const hadFocus = $("#files").contains(document.activeElement);
    this.editor.show((this.shown = file));
    $("#files").replaceChildren(...this.program.files.map((each) =>
      element("button", { ariaPressed: String(each === file), onclick: () => this.showFile(each) }, each.name)));
    if (hadFocus) $('#files [aria-pressed="true"]').focus();
    field("remove-file").disabled = this.program.files.length === 1;
  }

  /** Null if no name was given, or one that cannot be used. */
  private askName(suggestion: string): string | null {
    const name = prompt("The file's name, such as list.c, list.h, sum.s or sum.asm:", suggestion)?.trim();
    withdraw("file");
    if (!name || name === suggestion) return null;
    if (this.program.files.some((file) => file.name === name)) notify("file", `The program already has a file ${name}.`);
    else if (/[/\\]|^\.\.?$/.test(name)) notify("file", "A file's name cannot be that of a folder, or have a slash in it.");
    else return name;
    return null;
  }

  private addFiles(added: SourceFile[]): void {
    const isReplaced = (file: SourceFile) => added.some(({ name }) => name === file.name);
    const replaced = this.program.files.filter(isReplaced).map(({ name }) => name);
    const files = [...this.program.files.filter((file) => !isReplaced(file)), ...added];
    if (files.length > MOST_FILES) return notify("file", `A program can have at most ${MOST_FILES} files.`);
    if (replaced.length && !confirm(`Replace ${replaced.join(", ")}?`)) return;
    this.program.files = files;
    this.showFile(added[0] as SourceFile);
    this.save();
  }

  private connectFiles(): void {
    $("#add-files").onclick = () => chooseFiles((files) => this.addFiles(files));
    $("#new-file").onclick = () => {
      const name = this.askName("");
      if (name) this.addFiles([{ name, text: "" }]);
    };
    $("#rename-file").onclick = () => {
      this.shown.name = this.askName(this.shown.name) ?? this.shown.name;
      this.showFile(this.shown);
      this.save();
    };
    $("#remove-file").onclick = () => {
      if (this.shown.text && !confirm(`Remove ${this.shown.name}? This cannot be undone.`)) return;
      this.program.files = this.program.files.filter((file) => file !== this.shown);
      this.showFile(this.program.files[0] as SourceFile);
      this.save();
    };
  }
}
