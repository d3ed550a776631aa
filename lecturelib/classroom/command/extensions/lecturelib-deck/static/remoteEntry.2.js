// A prebuilt JupyterLab extension that needs no build step.
// Browsers keep this file for ever: after a change, raise the number in its name.
(() => {
  const DECK_SETTINGS = "@deathbeds/jupyterlab-deck:plugin";
  const PLACE = "lecturelib-deck:place";
  const BLANK = "lecturelib-blank";
  const CLICKER_KEYS = { PageDown: 1, PageUp: -1 };
  const OTHER_KEYS = { ArrowRight: 1, ArrowDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1 };
  const TYPED_IN = "textarea, [contenteditable=true], input:not([type=checkbox])";
  const STYLE = `<style>
    details.option {
      margin: 0.5em 0; padding: 0.4em 0.8em; border: 1px solid var(--jp-border-color1);
    }
    details.option > summary { cursor: pointer }
    details.option > summary > p { display: inline }
    details.option > p { margin: 0.5em 0 0.2em 1.1em !important }
    /* The slide is centred, so its options would jump when one opens. */
    .jp-Deck .jp-RenderedMarkdown:has(.option) { min-height: 540px; font-size: 21px }

    /* An audience needs none of the editor's marks, and no formula broken across two lines. */
    body[data-jp-deck-mode="presenting"] #main { background: var(--jp-layout-color0) }
    .jp-Deck .jp-Notebook.jp-mod-commandMode .jp-Cell { box-shadow: none !important }
    .jp-Deck :is(.jp-Collapser, .jp-InputPlaceholder, .jp-cell-toolbar, .jp-collapseHeadingButton,
      .jp-OutputArea-promptOverlay, .jp-InternalAnchorLink) { visibility: hidden !important }
    .jp-Deck mjx-container:not([display]) { white-space: nowrap }

    .lecturelib-signs {
      position: fixed; top: 2px; right: 18px; z-index: 1000; display: flex; gap: 1em;
    }
    .lecturelib-signs, .lecturelib-signs select {
      font: 14px var(--jp-ui-font-family); color: var(--jp-ui-font-color2);
    }
    .lecturelib-signs select { border: none; background: none; text-align: right }
    .lecturelib-signs output { color: var(--jp-error-color0); background: var(--jp-layout-color0) }
    .${BLANK}::after { content: ""; position: fixed; inset: 0; z-index: 10000; background: black }
  </style>`;
  const SIGNS = `<div class="lecturelib-signs">
    <output></output><select aria-label="Section"></select><span></span>
  </div>`;

  let app, NotebookActions;

  const slideType = (cell) => cell.model.getMetadata("slideshow")?.slide_type || null;
  const sourceOf = (cell) => cell.model.sharedModel.getSource();
  const isCode = (cell) => cell.model.type === "code";
  const isPresenting = () => document.body.dataset.jpDeckMode === "presenting";

  // Questions

  const optionsIn = (step) =>
    step.cells.flatMap((cell) => [...cell.node.querySelectorAll(".option")]);
  const isRight = (option) => option.querySelector(":scope > p > strong")?.textContent === "Yes.";

  /** JupyterLab strips the `name` that would keep one option open at a time. */
  function closeOthers(chosen) {
    for (const option of chosen.parentElement.querySelectorAll(".option")) {
      if (option !== chosen) option.open = false;
    }
  }

  /** A double click, or Enter, would show the cell's source and with it every reply. */
  function keepOptionRendered(event) {
    const opensSource = event.type === "dblclick" || (event.key === "Enter" && !event.shiftKey);
    if (opensSource && event.target.closest?.(".option")) event.stopPropagation();
  }

  // Keeping the outputs what Run All would give

  /** Knows how far down a notebook the cells have been run, in order and as they now read. */
  class Runs {
    sources = []; // of the code cells that the kernel has been given, from the top
    failure = "";
    unfounded = new Set(); // cells that were on their way to the kernel when one above failed

    constructor(panel) {
      this.panel = panel;
    }

    get cells() {
      return this.panel.content.widgets.filter(isCode);
    }

    /** Count `cell`, and so every cell below it, as not run. */
    forgetFrom(cell) {
      this.sources = this.sources.slice(0, this.cells.indexOf(cell));
    }

    onScheduled(cell) {
      this.unfounded.delete(cell);
      this.forgetFrom(cell);
      if (this.cells[this.sources.length] !== cell) return; // a cell above it is still to run
      this.sources.push(sourceOf(cell));
      this.failure = "";
    }

    /** The kernel drops only the cells that it already has. It runs later ones on old values. */
    onSucceeded(cell) {
      if (this.unfounded.delete(cell) && isPresenting()) cell.model.outputs.clear();
    }

    onFailed(cell, error) {
      const below = this.cells.slice(this.cells.indexOf(cell) + 1, this.sources.length);
      for (const later of below) this.unfounded.add(later);
      this.forgetFrom(cell);
      this.failure ||= `${error?.errorName ?? "Error"} in the cell ${cell.model.id}`;
    }

    /** Run what is out of date, skipped cells too, as far down as the cell `last`. */
    catchUp(last) {
      const { content: notebook, sessionContext } = this.panel;
      const first = this.cells.find((cell, index) => sourceOf(cell) !== this.sources[index]);
      if (!first) return;
      const { widgets } = notebook;
      const due = widgets.slice(widgets.indexOf(first), widgets.indexOf(last) + 1);
      if (due.length) NotebookActions.runCells(notebook, due.filter(isCode), sessionContext);
    }
  }

  // The show

  /** Group the cells by the press that shows them: a slide or fragment, and its untyped cells. */
  function stepsOf(notebook) {
    const steps = [];
    let slide = 0;
    for (const cell of notebook.widgets) {
      const type = slideType(cell);
      const startsSlide = ["slide", "subslide"].includes(type) || (type === null && !steps.length);
      if (startsSlide) steps.push({ slide: ++slide, cells: [cell] });
      else if (type === "fragment") steps.push({ slide, cells: [cell] });
      else if (type === null) steps.at(-1).cells.push(cell);
    }
    return steps;
  }

  const cellsIn = (steps) => steps.flatMap((step) => step.cells);

  /** Return each section's title, and the slide on which it starts. */
  function sectionsOf(steps) {
    return steps.flatMap(({ slide, cells }) => {
      const prose = cells.filter((cell) => !isCode(cell)).map(sourceOf).join("\n");
      const title = prose.replace(/```[^]*?```/g, "").match(/^##? (.+)/m)?.[1];
      return title ? [{ slide, title: title.replaceAll("$", "") }] : [];
    });
  }

  /** One notebook's place in its slides. jupyterlab-deck shows the slide of the active cell. */
  class Show {
    reached = 0; // the last step on the screen
    typed = ""; // the digits of a slide to go to

    constructor(panel) {
      this.panel = panel;
      this.notebook = panel.content;
      this.runs = new Runs(panel);
      // The deck redraws on these signals, so we follow it.
      const follow = () => queueMicrotask(() => this.onScreen && this.followActiveCell());
      this.notebook.activeCellChanged.connect(follow);
      panel.model.stateChanged.connect(follow);
      panel.sessionContext.kernelChanged.connect(() => (this.runs = new Runs(panel)));
      panel.sessionContext.statusChanged.connect((_, status) => {
        if (["restarting", "autorestarting", "dead"].includes(status)) this.runs = new Runs(panel);
        if (this.onScreen) this.writeSigns();
      });
    }

    get onScreen() {
      return isPresenting() && app.shell.currentWidget === this.panel;
    }

    get steps() {
      return stepsOf(this.notebook);
    }

    get step() {
      return this.steps[this.reached] ?? this.steps.at(-1);
    }

    get cellsOfSlide() {
      const { slide } = this.step;
      return cellsIn(this.steps.filter((step) => step.slide === slide));
    }

    /** A click on a slide's upper cells must not take back the answer beneath them. */
    followActiveCell() {
      const { steps, notebook } = this;
      const begun = ({ cells }) => notebook.widgets.indexOf(cells[0]) <= notebook.activeCellIndex;
      const active = Math.max(0, steps.findLastIndex(begun));
      const sameSlide = steps[active].slide === steps[this.reached]?.slide;
      this.reached = sameSlide ? Math.max(active, this.reached) : active;
      if (!sameSlide) this.prepareSlide();
      const { slide } = steps[active];
      const revealed = steps.slice(0, this.reached + 1).filter((step) => step.slide === slide);
      for (const cell of cellsIn(revealed)) cell.addClass("jp-deck-mod-visible");
      const { path } = this.panel.context;
      sessionStorage[PLACE] = JSON.stringify({ path, reached: this.reached });
      this.writeSigns();
    }

    prepareSlide() {
      // JupyterLab builds cells lazily, so a jump soon after opening would find a blank slide.
      for (const cell of this.cellsOfSlide.filter((cell) => cell.isPlaceholder())) {
        this.notebook._updateForDeferMode?.(cell, this.notebook.widgets.indexOf(cell));
      }
      // Nothing runs until the presenter has run something, since the notebook may be a stranger's.
      if (this.runs.sources.length) this.runs.catchUp(this.cellsOfSlide.at(-1));
    }

    goTo(index) {
      const { notebook, steps } = this;
      this.reached = Math.max(0, Math.min(steps.length - 1, index));
      const { cells } = this.step;
      notebook.mode = "command";
      notebook.deselectAll();
      notebook.activeCellIndex = notebook.widgets.indexOf(cells.find(isCode) ?? cells[0]);
      notebook.activeCell.node.focus({ preventScroll: true }); // take the keys back from a slider
      this.prepareSlide();
      this.followActiveCell();
    }

    goToSlide(number) {
      const index = this.steps.findIndex(({ slide }) => slide === number);
      if (index < 0) return;
      for (const option of optionsIn(this.steps[index])) option.open = false;
      this.goTo(index);
    }

    /** Do as a clicker's press: open or close a question's right option, or else turn the page. */
    turn(by) {
      const forward = by > 0;
      const right = optionsIn(this.step).find(isRight);
      const next = this.steps[this.reached + by];
      if (right && right.open !== forward) {
        right.open = forward;
        closeOthers(right);
        this.notebook.activeCell.node.focus({ preventScroll: true });
      } else if (forward && next && next.slide !== this.step.slide) {
        this.goToSlide(next.slide);
      } else {
        this.goTo(this.reached + by);
      }
    }

    /** Run the active cell again, with whatever else this slide needs. */
    async run() {
      await this.panel.sessionContext.ready;
      const cell = this.notebook.activeCell;
      this.notebook.mode = "command";
      if (isCode(cell)) this.runs.forgetFrom(cell);
      else cell.rendered = true;
      this.runs.catchUp(this.cellsOfSlide.at(-1));
    }

    writeSigns() {
      if (!document.querySelector(".lecturelib-signs")) {
        document.body.insertAdjacentHTML("beforeend", SIGNS);
      }
      const [message, list, number] = document.querySelector(".lecturelib-signs").children;
      const { steps, step, runs } = this;
      const sections = sectionsOf(steps);
      list.replaceChildren(...sections.map(({ slide, title }) => new Option(title, slide)));
      list.value = sections.findLast(({ slide }) => slide <= step.slide)?.slide;
      list.onchange = () => this.goToSlide(Number(list.value));
      const count = `${step.slide} / ${steps.at(-1).slide}`;
      number.textContent = this.typed ? `Go to ${this.typed}` : count;
      const busy = runs.cells.some((cell) => cell.model.executionState === "running");
      const asleep = runs.cells.length > 0 && runs.sources.length === 0;
      if (busy) message.value = "Running…";
      else if (runs.failure) message.value = runs.failure;
      else message.value = asleep ? "Shift+Enter runs the lecture up to here" : "";
    }

    /** Act on a key that is pressed outside any editor, and return whether it was one of ours. */
    press({ key, shiftKey, target }) {
      const number = this.typed;
      this.typed = /^\d$/.test(key) ? number + key : "";
      const pressesButton = key === " " && target.closest(".jp-Cell :is(button, summary, input)");
      if (pressesButton || target.closest("select")) return false;
      if (key === "Enter" && number) this.goToSlide(Number(number));
      else if (key === "Home") this.goToSlide(1);
      else if (key in OTHER_KEYS) this.turn(key === " " && shiftKey ? -1 : OTHER_KEYS[key]);
      else if (["b", "B", "."].includes(key)) document.body.classList.add(BLANK);
      else return this.typed !== "";
      return true;
    }
  }

  const shows = new WeakMap();

  function showOf(panel) {
    if (!panel?.content?.widgets || !panel.sessionContext) return null; // not a notebook
    if (!shows.has(panel)) shows.set(panel, new Show(panel));
    return shows.get(panel);
  }

  const currentShow = () => (isPresenting() ? showOf(app.shell.currentWidget) : null);

  function onKey(event) {
    const show = currentShow();
    const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (!show || target.closest(".jp-Dialog, .lm-Menu, .jp-ModalCommandPalette")) return;

    const withCommand = ctrlKey || metaKey || altKey;
    const letterToPass = shiftKey ? "c" : "s";
    const savesOrOpensPalette = (ctrlKey || metaKey) && key.toLowerCase() === letterToPass;
    const isSliderKey = /^(Arrow|Home|End)/.test(key) && !withCommand;
    const movesSlider = isSliderKey && target.closest("[role=slider]");
    let ours = true;
    if (document.body.classList.contains(BLANK)) document.body.classList.remove(BLANK);
    else if (key === "Enter" && (shiftKey || withCommand)) show.run();
    else if (key in CLICKER_KEYS && !withCommand) show.turn(CLICKER_KEYS[key]);
    else if (target.closest(TYPED_IN) || movesSlider || savesOrOpensPalette) return;
    else ours = !withCommand && show.press(event);
    show.writeSigns();

    if (ours) event.preventDefault();
    // JupyterLab would take the rest for commands that insert, move or delete cells.
    event.stopImmediatePropagation();
  }

  function onClick(event) {
    const option = event.target.closest?.("details.option");
    if (option) closeOthers(option);

    // The deck's arrows go cell by cell. Make them go as the clicker does.
    const arrow = event.target.closest?.(".jp-Deck-Remote [class*=direction-]");
    if (!arrow || !currentShow()) return;
    event.stopImmediatePropagation();
    currentShow().turn(/direction-(forward|down)/.test(arrow.className) ? 1 : -1);
  }

  function onStartOrStop() {
    const show = showOf(app.shell.currentWidget);
    document.querySelector(".lecturelib-signs")?.remove();
    document.body.classList.remove(BLANK);
    sessionStorage.removeItem(PLACE);
    if (!show?.onScreen) return;
    show.panel.context.ready.then(() => {
      show.followActiveCell();
      show.prepareSlide();
    });
  }

  /** After a show, bring the rest of the notebook up to date, and keep its place in view. */
  function afterShow() {
    const show = showOf(app.shell.currentWidget);
    if (!show) return;
    const { notebook, runs } = show;
    if (runs.sources.length) runs.catchUp(notebook.widgets.at(-1));
    requestAnimationFrame(() => notebook.scrollToItem(notebook.activeCellIndex, "center"));
  }

  async function resumeAfterReload(place) {
    if (!place || performance.getEntriesByType("navigation")[0]?.type !== "reload") return;
    const { path, reached } = JSON.parse(place);
    await app.restored;
    const panel = await app.commands.execute("docmanager:open", { path });
    await panel.revealed;
    await app.commands.execute("deck:start");
    showOf(panel).goTo(reached);
  }

  /** The deck saves "presenting" as a setting, so a tab closed mid-show would trap the next one. */
  async function forgetLastShow({ SettingManager }) {
    const store = new SettingManager();
    const { settings } = await store.fetch(DECK_SETTINGS);
    if (!settings.active) return;
    await store.save(DECK_SETTINGS, JSON.stringify({ ...settings, active: false }));
  }

  function activate(application) {
    app = application;
    resumeAfterReload(sessionStorage[PLACE]);
    document.head.insertAdjacentHTML("beforeend", STYLE);
    window.addEventListener("dblclick", keepOptionRendered, true);
    window.addEventListener("keydown", keepOptionRendered, true);
    window.addEventListener("keydown", onKey, true);
    window.addEventListener("click", onClick, true);

    NotebookActions.executionScheduled.connect((_, { notebook, cell }) => {
      showOf(notebook.parent)?.runs.onScheduled(cell);
    });
    NotebookActions.executed.connect((_, { notebook, cell, success, error }) => {
      const runs = showOf(notebook.parent)?.runs;
      if (success) runs?.onSucceeded(cell);
      else runs?.onFailed(cell, error);
      currentShow()?.writeSigns();
    });
    app.shell.currentChanged?.connect(onStartOrStop);
    new MutationObserver(() => {
      onStartOrStop();
      if (!isPresenting()) afterShow();
    }).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
  }

  let shared;

  /** Import one of JupyterLab's own packages. */
  async function load(name) {
    const [version] = Object.values(shared[name]);
    const factory = await version.get();
    return factory();
  }
  (window._JUPYTERLAB ??= {})["lecturelib-deck"] = {
    init(scope) {
      shared = scope;
    },
    // JupyterLab waits for this before it starts any plugin, the deck included.
    async get() {
      ({ NotebookActions } = await load("@jupyterlab/notebook"));
      await forgetLastShow(await load("@jupyterlab/services")).catch(console.warn);
      const plugin = { id: "lecturelib-deck:keys", autoStart: true, activate };
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
