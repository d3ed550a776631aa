// A prebuilt JupyterLab extension that needs no build step.
// Browsers keep this file for ever: after a change, raise the number in its name.
(() => {
  const DECK_SETTINGS = "@deathbeds/jupyterlab-deck:plugin";
  const CLICKER_KEYS = { PageDown: 1, PageUp: -1 };
  const OTHER_KEYS = { ArrowRight: 1, ArrowDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, Home: -Infinity };
  const CONTROLS = "input, textarea, select, button, summary, [contenteditable], [role=slider]";
  // An audience needs neither the grey behind the notebook nor the marks of cells and folds,
  // and should not see a formula broken across two lines.
  const STYLE = `<style>
    body[data-jp-deck-mode="presenting"] #main { background: var(--jp-layout-color0) }
    .jp-Deck .jp-Notebook.jp-mod-commandMode .jp-Cell { box-shadow: none !important }
    .jp-Deck .jp-Cell:not(:hover) :is(.jp-Collapser, .jp-InputPlaceholder) { opacity: 0 }
    .jp-Deck mjx-container:not([display]) { white-space: nowrap }
  </style>`;

  const slideType = (cell) => cell.model.getMetadata("slideshow")?.slide_type || null;

  /** Group the cells by the press that shows them: a slide or fragment, and its untyped cells. */
  function steps(notebook) {
    const found = [];
    for (const cell of notebook.widgets) {
      const type = slideType(cell);
      if (["slide", "subslide", "fragment"].includes(type)) found.push([cell]);
      else if (type === null) found.length ? found.at(-1).push(cell) : found.push([cell]);
    }
    return found;
  }

  /** Choose the cell to activate: code if there is some, so that Shift+Enter runs it. */
  function cellToActivate(step) {
    // The deck shows only one follower of an active fragment, but all from any follower.
    const choices = slideType(step[0]) === "fragment" && step.length > 2 ? step.slice(1) : step;
    return choices.find((cell) => cell.model.type === "code") ?? choices[0];
  }

  function turn(notebook, by) {
    const all = steps(notebook);
    const indexOf = (cell) => notebook.widgets.indexOf(cell);
    const now = all.findLastIndex(([first]) => indexOf(first) <= notebook.activeCellIndex);
    const next = all[Math.max(0, Math.min(all.length - 1, now + by))];
    notebook.mode = "command";
    notebook.deselectAll();
    notebook.activeCellIndex = indexOf(cellToActivate(next));
    notebook.activeCell.node.focus({ preventScroll: true }); // take the keys back from a slider
  }

  function onKey(app, event) {
    const notebook = app.shell.currentWidget?.content;
    const presenting = document.body.dataset.jpDeckMode === "presenting" && notebook?.activeCell;
    const elsewhere = event.target.closest(".jp-Dialog, .lm-Menu, .jp-ModalCommandPalette");
    if (!presenting || elsewhere || event.ctrlKey || event.metaKey || event.altKey) return;

    // The deck's own buttons keep the focus after a click, but they are no reason to stop.
    const inControl = notebook.node.contains(event.target) && event.target.closest(CONTROLS);
    const inText = event.target.closest("input, textarea, [contenteditable]");
    const by = CLICKER_KEYS[event.key] ?? (inControl || inText ? 0 : OTHER_KEYS[event.key]);
    if (event.key === "Enter" && event.shiftKey) app.commands.execute("notebook:run-cell");
    else if (by) turn(notebook, event.key === " " && event.shiftKey ? -1 : by);
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** The deck saves "presenting" as a setting, so a tab closed mid-show would trap the next one. */
  async function forgetLastShow(shared) {
    const [services] = Object.values(shared["@jupyterlab/services"]);
    const store = new ((await services.get())().SettingManager)();
    const { settings } = await store.fetch(DECK_SETTINGS);
    if (settings.active) await store.save(DECK_SETTINGS, JSON.stringify({ ...settings, active: false }));
  }

  const plugin = {
    id: "lecturelib-deck:keys",
    autoStart: true,
    activate(app) {
      document.head.insertAdjacentHTML("beforeend", STYLE);
      window.addEventListener("keydown", (event) => onKey(app, event), true);
    },
  };

  let shared;
  (window._JUPYTERLAB ??= {})["lecturelib-deck"] = {
    init(scope) {
      shared = scope;
    },
    // JupyterLab waits for this before it starts any plugin, the deck included.
    async get() {
      await forgetLastShow(shared).catch(console.warn);
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
