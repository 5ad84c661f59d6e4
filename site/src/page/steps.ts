// Shows the page of `cutaway trace` in a frame, and gives it each step's drawings when it asks.

import type { EngineInterface } from "../engine/protocol";
import { $, element, messageOf } from "./dom";
import { notify } from "./notices";
import { isDark, onThemeChange } from "./theme";

export class Steps {
  /** The label of the step that is shown, or null if there is no trace. */
  current: string | null = null;
  private frame: HTMLIFrameElement | null = null;
  private wanted: number | null = null;
  private isDrawing = false;

  constructor(private readonly engine: EngineInterface) {
    onThemeChange(() => this.tell({ isDark: isDark() }));
    addEventListener("message", (event: MessageEvent<{ step: number; label: string; needsDrawing: boolean }>) => {
      if (!this.frame || event.source !== this.frame.contentWindow) return;
      this.current = event.data.label;
      this.wanted = event.data.needsDrawing ? event.data.step : null;
      void this.draw();
    });
    $("#close-steps").onclick = () => {
      this.close();
      $("#trace").focus();
    };
  }

  open(page: string, label: string): void {
    this.close();
    const frame = (this.frame = element("iframe", { title: "The program's steps" }));
    frame.sandbox.add("allow-scripts"); // and so it cannot reach this page, or the saved work
    frame.srcdoc = page;
    frame.onload = () => {
      this.tell({ isDark: isDark(), label });
      frame.focus();
    };
    this.current = label;
    $("#steps").append(frame);
    $("#steps").hidden = false;
    $("#panes").hidden = $("#run-bar").hidden = true;
  }

  close(): void {
    this.frame?.remove();
    this.frame = this.current = this.wanted = null;
    $("#steps").hidden = true;
    $("#panes").hidden = $("#run-bar").hidden = false;
  }

  private tell(message: object): void {
    this.frame?.contentWindow?.postMessage(message, "*");
  }

  /** One at a time, so that a held key skips the steps that it has passed. */
  private async draw(): Promise<void> {
    if (this.isDrawing || this.wanted === null) return;
    const { frame, wanted } = this;
    this.isDrawing = true;
    try {
      const drawn = await this.engine.drawStep(wanted);
      if (frame === this.frame) this.tell({ drawn });
    } catch (error) {
      if (frame === this.frame) notify("work", `Step ${wanted} could not be drawn. ${messageOf(error)}`);
    }
    this.isDrawing = false;
    if (frame === this.frame && this.wanted === wanted) this.wanted = null;
    void this.draw();
  }
}
