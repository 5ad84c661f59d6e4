// Starts the page, and shows the screen that the address names after its #.

import { Engine } from "../engine/engine";
import type { EngineInterface } from "../engine/protocol";
import type { Site } from "../engine/site";
import { $ } from "./dom";
import { download } from "./files";
import { listLessons, showLesson } from "./lessons";
import { unpacked } from "./links";
import { loadTheRest, showProgress } from "./loading";
import { notify, withdraw } from "./notices";
import { fromJson, joinArguments, type Program, programOf, Unreadable } from "./program";
import { newId, recall, remember, storedText, Work } from "./storage";
import { startTheme } from "./theme";
import { Workbench } from "./workbench";
import "./page.css";

const isEmbedded = new URLSearchParams(location.search).has("embed");

function showScreen(id: "home" | "lesson" | "workbench", title: string): void {
  for (const screen of document.querySelectorAll("main")) screen.hidden = screen.id !== id;
  document.body.dataset.screen = id;
  document.title = title ? `${title} · Cutaway` : "Cutaway";
  if (isEmbedded) return; // the course's page keeps the focus
  $(`#${id} h1`).focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** The saved program with this ID, or else the ORIGINAL from which it would be made. */
function savedOr(id: string, original: () => Program): Work {
  const text = storedText(id);
  try {
    return new Work(id, text === null ? original() : fromJson(text));
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    notify("work", `A saved program ${error.message}, and cannot be opened. It has been left as it is.`,
      ["Download it", () => download([{ name: "program.json", text: text ?? "" }])]);
    return new Work(newId(), original());
  }
}

class Screens {
  private workbench: Workbench | null = null;

  constructor(
    private readonly site: Site,
    private readonly engine: EngineInterface,
  ) {}

  async show(): Promise<void> {
    const { hash } = location, wish = new URLSearchParams(hash.slice(1));
    withdraw("link");
    try {
      const work = await this.workFor(wish);
      if (hash !== location.hash) return;
      if (work) return this.edit(work, wish.get("step"));
      if (wish.has("lesson")) return this.teach(wish.get("lesson"));
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      notify("link", `This link ${error.message}. Your saved work has not been touched.`);
    }
    this.workbench?.leave();
    listLessons(this.site);
    showScreen("home", "");
    if (wish.has("lessons")) $("#lessons").scrollIntoView();
  }

  private lesson(name: string | null) {
    const found = this.site.lessons.find((each) => each.name === name || String(each.number) === name);
    if (!found) throw new Unreadable("names a lesson that this site does not have");
    return found;
  }

  private teach(name: string | null): void {
    const lesson = this.lesson(name);
    this.workbench?.leave();
    showLesson(lesson, this.site, this.engine);
    showScreen("lesson", lesson.name);
  }

  private async workFor(wish: URLSearchParams): Promise<Work | null> {
    const [link, exercise, example, id] = ["link", "exercise", "example", "program"].map((key) => wish.get(key));
    if (typeof link === "string") {
      const program = await unpacked(link);
      // Changes to an embedded program are there again when its page is. A link's end is its checksum.
      return savedOr(isEmbedded ? `embedded ${link.slice(-16)}` : newId(), () => program);
    }
    if (exercise) {
      const { name, files } = this.lesson(exercise);
      return savedOr(`lesson ${name}`, () => programOf(`lesson ${name}`, files));
    }
    if (example) {
      const found = this.site.examples.find(({ name }) => name === example);
      if (!found) throw new Unreadable("names an example that this site does not have");
      return savedOr(`example ${example}`, () =>
        ({ ...programOf(example, found.files), arguments: joinArguments(found.arguments), input: found.input }));
    }
    if (id && storedText(id) === null) throw new Unreadable("names a program that is not saved in this browser. To send one, use Share");
    if (!id && !wish.has("editor")) return null;
    return (!id && this.workbench?.work) || savedOr(id ?? recall("latest") ?? newId(), () => programOf("program"));
  }

  private edit(work: Work, step: string | null): void {
    showScreen("workbench", work.program.name);
    this.workbench ??= new Workbench(this.engine, this.site, (id) => {
      if (!isEmbedded) history.replaceState(null, "", `#program=${encodeURIComponent(id)}`);
    });
    if (work !== this.workbench.work && !this.workbench.open(work)) return;
    if (work.isSaved && !isEmbedded) remember("latest", work.id);
    if (step && /^\d+(\.\d+)?$/.test(step)) this.workbench.run(step);
  }
}

async function start(): Promise<void> {
  let site: Site;
  try {
    site = (await (await fetch("site.json")).json()) as Site;
  } catch {
    const why = location.protocol === "file:" ? "The site must come from a web server: `make serve` starts one." : "Check the network.";
    return notify("download", `The list of lessons could not be fetched. ${why}`, ["Try again", () => void start()]);
  }
  withdraw("download");
  $("#release").textContent = `Cutaway ${site.release}.`;
  const engine = new Engine(new URL(".", location.href).href, showProgress);
  const screens = new Screens(site, engine);
  addEventListener("hashchange", () => void screens.show());
  await screens.show();
  if (typeof WebAssembly === "undefined") {
    notify("browser", "This browser has no WebAssembly, or has it turned off, so no program can run here. "
      + "You can still read the lessons, and write and download programs.");
  } else if (isEmbedded) {
    // A course's page may have many of these, so none loads the machine until it is used.
    addEventListener("focusin", () => void loadTheRest(engine), { once: true });
  } else {
    await loadTheRest(engine);
  }
}

document.body.classList.toggle("embedded", isEmbedded);
startTheme();
void start();
