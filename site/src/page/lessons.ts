// The list of lessons, and one lesson: read, predict, run, see the answer, and do the exercise.

import { EngineError, type EngineInterface } from "../engine/protocol";
import type { Lesson, Site } from "../engine/site";
import { $, element, messageOf, prose, showColoured } from "./dom";
import { recall, remember } from "./storage";

const LANGUAGES: Partial<Record<Lesson["language"], string>> = { cpp: "C++", pascal: "Pascal" };

function linkTo(lesson: Lesson, className: string, ...children: (Node | string)[]): HTMLAnchorElement {
  return element("a", { href: `#lesson=${lesson.name}`, className }, ...children);
}

export function listLessons(site: Site): void {
  const chapters = [...new Set(site.lessons.map(({ chapter }) => chapter))];
  const tile = (lesson: Lesson) => element("li", {}, linkTo(
    lesson, recall(`done ${lesson.name}`) ? "done" : "",
    element("b", {}, `${lesson.number}. ${lesson.name}`), element("span", {}, lesson.title)));
  $("#lessons").replaceChildren(...chapters.flatMap((chapter) => [
    element("h2", {}, chapter),
    element("ul", { className: "tiles" }, ...site.lessons.filter((each) => each.chapter === chapter).map(tile)),
  ]));
  $("#examples").hidden = !site.examples.length;
  $("#examples ul").replaceChildren(...site.examples.map(({ name }) =>
    element("li", {}, element("a", { href: `#example=${encodeURIComponent(name)}` }, element("b", {}, name)))));
}

function prediction(lesson: Lesson): HTMLElement {
  if (lesson.choices.length) {
    const choices = lesson.choices.map((choice, index) =>
      element("label", {}, element("input", { type: "radio", name: "choice", value: String(index + 1) }), prose(choice)));
    return element("div", { id: "choices", role: "radiogroup", ariaLabel: "Your prediction" }, ...choices);
  }
  const key = `prediction ${lesson.name}`;
  const box = element("textarea", { id: "prediction", rows: 2, value: recall(key) ?? "", placeholder: "Your prediction", ariaLabel: "Your prediction" });
  box.oninput = () => remember(key, box.value);
  return box;
}

function judgement(lesson: Lesson): string {
  const chosen = document.querySelector<HTMLInputElement>("#choices :checked");
  if (!chosen) return "What happened";
  return Number(chosen.value) === lesson.right ? "Your prediction was right" : "Your prediction was not right";
}

function exercise(lesson: Lesson): HTMLElement {
  const way = lesson.canCompile
    ? element("p", {}, element("a", { id: "exercise", className: "button", href: `#exercise=${lesson.name}` }, "Open the source in the editor"))
    : element("p", { className: "quiet" }, `This site has no ${LANGUAGES[lesson.language]} compiler, so it runs the lesson as it was built. `
      + "To change the program, use Cutaway on your own computer.");
  const sources = lesson.files.map(({ name, text }) =>
    element("details", {}, element("summary", {}, `Read ${name}`), element("pre", { tabIndex: 0 }, text)));
  return element("section", {}, element("h2", {}, "Exercise"), prose(lesson.exercise), way, ...sources,
    element("details", {}, element("summary", {}, "The exercise's answer"), prose(lesson.answer)));
}

function running(lesson: Lesson, engine: EngineInterface): HTMLElement {
  const button = element("button", { id: "run-lesson", className: "primary", disabled: !lesson.canRun }, "▶ Run it");
  const status = element("span", { id: "lesson-status", role: "status" }, lesson.canRun ? "" : "This site was built without this lesson's compiler.");
  const output = element("pre", { id: "lesson-output", tabIndex: 0, hidden: true, ariaLabel: "The program's output" });
  const report = element("pre", { id: "lesson-report", tabIndex: 0, hidden: true, ariaLabel: "Cutaway's report" });
  const heading = element("h2");
  const outcome = element("div", { id: "outcome", hidden: true }, heading, prose(lesson.outcome));
  let count = 0;
  button.onclick = async () => {
    const number = ++count, decoder = new TextDecoder();
    let text = "";
    const onOutput = (bytes: Uint8Array) => {
      if (number !== count) return;
      showColoured(output, (text += decoder.decode(bytes, { stream: true })));
      output.hidden = false;
    };
    output.hidden = report.hidden = outcome.hidden = true;
    status.className = "";
    try {
      const onStage = (stage: string) => (status.textContent = stage === "running" ? "Running…" : "Loading…");
      const result = await engine.lesson(lesson.name, { onOutput, onStage });
      showColoured(report, result.report);
      report.hidden = !result.report.trim();
      if (result.outcome.exit_code !== lesson.intendedStatus)
        throw new Error(`The lesson did not go as intended: its status was ${result.outcome.exit_code}.`);
      status.textContent = lesson.ends ? `It ended with ${lesson.ends}, as it was meant to.` : "It has finished.";
      heading.textContent = judgement(lesson);
      outcome.hidden = false;
      remember(`done ${lesson.name}`, "yes");
    } catch (error) {
      if (error instanceof EngineError && error.kind === "stopped") return;
      status.textContent = messageOf(error);
      status.className = "bad";
    }
  };
  return element("section", {}, element("p", { className: "actions" }, button, status), output, report, outcome);
}

export function showLesson(lesson: Lesson, site: Site, engine: EngineInterface): void {
  const [before, after] = [-1, 1].map((distance) => site.lessons.find(({ number }) => number === lesson.number + distance));
  $("#lesson").replaceChildren(
    element("p", { className: "quiet" }, `Lesson ${lesson.number} of ${site.lessons.length} · ${lesson.chapter}`),
    element("h1", { tabIndex: -1 }, `${lesson.name}: ${lesson.title}`),
    prose(lesson.idea),
    element("section", { className: "predict" }, element("h2", {}, "Predict"), prose(lesson.predict), prediction(lesson)),
    running(lesson, engine),
    exercise(lesson),
    element("nav", { className: "actions ends", ariaLabel: "Other lessons" },
      before ? linkTo(before, "button", `◀ ${before.name}`) : element("span"),
      after ? linkTo(after, "button", `${after.name} ▶`) : ""),
  );
}
