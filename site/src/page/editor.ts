// The editor. Each file keeps its own cursor, history and marks.

import { cpp } from "@codemirror/lang-cpp";
import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { gas } from "@codemirror/legacy-modes/mode/gas";
import { pascal } from "@codemirror/legacy-modes/mode/pascal";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, Prec, StateEffect, StateField, type TransactionSpec } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

import type { Diagnostic, SourceFile } from "../engine/protocol";

const nasm = StreamLanguage.define({
  languageData: { commentTokens: { line: ";" } },
  token(stream) {
    if (stream.match(/^;.*/)) return "comment";
    if (stream.match(/^("[^"]*"|'[^']*'|`[^`]*`)/)) return "string";
    if (stream.match(/^\d\w*/)) return "number";
    if (stream.match(/^(e?([abcd]x|[sd]i|[sb]p)|[abcd][lh])\b/i)) return "typeName";
    if (stream.match(/^(section|global|extern|equ|d[bwdq]|res[bwdq]|times|%\w+)\b/i)) return "keyword";
    if (!stream.match(/^[\w.]+/)) stream.next();
    return null;
  },
});

function languageOf(name: string): Extension {
  if (/\.n?asm$/i.test(name)) return nasm;
  if (/\.s$/i.test(name)) return StreamLanguage.define(gas);
  if (/\.(pas|pp|p)$/i.test(name)) return StreamLanguage.define(pascal);
  return /\.([ch](pp|xx|\+\+)?|cc|hh)$/i.test(name) ? cpp() : [];
}

// The colours are the page's, so they follow its theme.
const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.processingInstruction, tags.meta], color: "var(--keyword)" },
  { tag: [tags.string, tags.character, tags.escape], color: "var(--string)" },
  { tag: [tags.number, tags.typeName, tags.null, tags.bool], color: "var(--accent)" },
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
]);

const blame = StateEffect.define<number | null>();
const blamedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, change) {
    const effect = change.effects.find((each) => each.is(blame));
    if (!effect) return marks.map(change.changes);
    return Decoration.set(effect.value === null ? [] : Decoration.line({ class: "blamed" }).range(effect.value));
  },
  provide: (field) => EditorView.decorations.from(field),
});

function lineOf(state: EditorState, number: number) {
  return state.doc.line(Math.min(Math.max(number, 1), state.doc.lines));
}

export class Editor {
  private readonly view: EditorView;
  private readonly states = new WeakMap<SourceFile, EditorState>();
  private readonly language = new Compartment();
  private shown: SourceFile | null = null;

  constructor(
    parent: HTMLElement,
    private readonly onEdit: () => void,
    private readonly onRun: () => void,
  ) {
    this.view = new EditorView({ parent });
  }

  show(file: SourceFile): void {
    if (this.shown) this.states.set(this.shown, this.view.state);
    this.shown = file;
    this.view.setState(this.stateOf(file));
    this.view.dispatch({ effects: this.language.reconfigure(languageOf(file.name)) });
  }

  goTo(line: number, column: number | null): void {
    const { from, to } = lineOf(this.view.state, line);
    const anchor = Math.min(from + (column ?? 1) - 1, to);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  }

  focus(): void {
    this.view.focus();
  }

  markDiagnostics(file: SourceFile, diagnostics: Diagnostic[]): void {
    this.change(file, (state) => setDiagnostics(state, diagnostics.map(({ line, column, severity, message }) => {
      const { from, to } = lineOf(state, line);
      const word = column ? state.wordAt(Math.min(from + column - 1, to)) : null;
      return { from: word?.from ?? from, to: word?.to ?? to, severity: severity === "note" ? "info" : severity, message };
    })));
  }

  markBlamed(file: SourceFile, line: number | null): void {
    this.change(file, (state) => ({ effects: blame.of(line === null ? null : lineOf(state, line).from) }));
  }

  private change(file: SourceFile, how: (state: EditorState) => TransactionSpec): void {
    if (file === this.shown) this.view.dispatch(how(this.view.state));
    else this.states.set(file, this.stateOf(file).update(how(this.stateOf(file))).state);
  }

  // Tab is left to the browser, so that the keyboard can always leave the editor.
  private stateOf(file: SourceFile): EditorState {
    return this.states.get(file) ?? EditorState.create({
      doc: file.text,
      extensions: [
        Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => (this.onRun(), true) }])),
        basicSetup, lintGutter(), blamedLine, indentUnit.of("    "), syntaxHighlighting(colours),
        this.language.of([]), EditorView.contentAttributes.of({ "aria-label": "Source code" }),
        EditorView.updateListener.of((update) => {
          if (!update.docChanged) return;
          file.text = update.state.doc.toString();
          this.onEdit();
        }),
      ],
    });
  }
}
