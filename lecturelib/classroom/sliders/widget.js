// The notebook's side of the player, which comes before this file: frames come from the kernel.

const AHEAD = 120;
const PATIENCE = 3000; // milliseconds before the reader is told why a frame is late
const GONE = "Python has restarted or stopped. Run the cells above, and then this one.";
const BUSY = "Python is busy. The picture will follow when it has finished.";
const SILENT =
  "Python is not answering. If a cell is running, wait for it. " +
  "If not, start Jupyter again, and run the cells down to this one.";

const asFrame = (sent) => ({ ...sent, bytes: sent.url?.length });

// A checkbox has a value, and the other controls an index.
const indexOf = (control) => Number(control.get("index") ?? control.get("value"));

// Draw with as many pixels as the screen has, in steps, so that a resize seldom drops the frames.
function ratioFor(density) {
  if (density > 1.55) return 2;
  return density > 1.05 ? 1.5 : 1;
}

function addPicture(el, { name, size: [width, height] }) {
  const element = addChild(el, "lecturelib-player");
  element.dataset.figure = name;
  element.style.width = `${width}px`;
  element.append(Object.assign(new Image(width, height), { draggable: false }));
  // The still is the next output, however a front end wraps its outputs.
  const mine = `[data-figure="${CSS.escape(name)}"]`;
  el.appendChild(document.createElement("style")).textContent =
    `:has(.lecturelib-player${mine}) + * .lecturelib-still${mine} { display: none }`;
  return element;
}

// Keep plain keys for the slider, or Notebook 7 takes the arrows. Ctrl+S and the like pass.
function shareKeys({ target, ctrlKey, metaKey }) {
  if (!target.matches?.(".lecturelib-slider [role=slider]")) return;
  target.toggleAttribute("data-lm-suppress-shortcuts", !ctrlKey && !metaKey);
}

// Have each slider announce its value.
function describeSliders(nodes, controls) {
  nodes.forEach((node, number) => {
    const handle = node.querySelector(".noUi-handle, .ui-slider-handle");
    if (!handle) return;
    const control = controls[number];
    const label = control.get("_options_labels")[indexOf(control)];
    handle.setAttribute("role", "slider");
    handle.setAttribute("aria-label", control.get("description"));
    handle.setAttribute("aria-valuetext", label.slice("= ".length));
  });
}

// A control tells the kernel of every step, and the answers would hold up the picture.
function reportAtRest(control) {
  const { save_changes: report, set_state: hear } = Object.getPrototypeOf(control);
  let timer = null;
  control.save_changes = (...callbacks) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = null;
      report.apply(control, callbacks);
    }, REST);
  };
  // The answer to an earlier report would pull back a control that has moved on.
  control.set_state = (state) => timer || hear.call(control, state);
}

async function render({ model, el }) {
  const figure = model.get("figure");
  const manager = model.widget_manager;
  const kernel = manager.kernel; // only JupyterLab and Notebook 7 tell its status
  const controls = await Promise.all(figure.controls.map((id) => manager.get_model(id)));
  const channel = await manager.get_model(figure.channel);
  const element = addPicture(el, figure);
  const requests = new Map();
  let ratio = 1;
  let drawing = false;

  const source = { ahead: figure.quick ? AHEAD : 0, waiting: "Drawing…", fetch: ask, move };
  const player = new Player(element, figure, source);

  function ask(position, shown) {
    return new Promise((resolve, reject) => {
      if (controls[0].comm_live === false) return reject(new Error(GONE));
      const id = Math.random(); // every view of this figure hears every answer
      requests.set(id, resolve);
      channel.send({ id, position, ratio, shown: shown?.url });
      // A slow frame is waited for. A request that was lost is made again.
      let wasSilent = false;
      const check = () => {
        if (!requests.has(id) || player.closed) return;
        if ((drawing || kernel?.status === "busy") && kernel.connectionStatus === "connected") {
          player.explain(BUSY);
        } else if (wasSilent && kernel?.status) {
          // Without the kernel's status, a lost request cannot be told from a slow one.
          requests.delete(id);
          return reject(new Error(SILENT));
        } else {
          wasSilent = true;
          player.explain(SILENT);
        }
        setTimeout(check, PATIENCE);
      };
      setTimeout(check, PATIENCE);
    });
  }

  function receive({ id, frame, quick, trusted }) {
    source.ahead = quick ? AHEAD : 0;
    if (!trusted) player.dropUnchecked();
    requests.get(id)?.(asFrame(frame));
    requests.delete(id);
  }

  const panel = () => el.closest(".lecturelib-slider");
  const nodes = () => [...(panel()?.firstElementChild.children ?? [])];
  let dragged = null;
  function moved() {
    if (dragged) return;
    player.show(controls.map(indexOf));
    requestAnimationFrame(() => describeSliders(nodes(), controls));
  }

  // A dragged point sets two controls, for one frame.
  function move(number, index) {
    dragged ??= Promise.resolve().then(() => {
      dragged = null;
      moved();
      controls.forEach((control) => control.save_changes());
    });
    controls[number].set("index", index);
  }

  let attending = false;
  let warm = false;
  let inView = false;
  function fitScreen() {
    const box = element.getBoundingClientRect();
    if (!box.width) return;
    if (!attending && panel()) {
      attending = true;
      player.attend(panel(), nodes);
      panel().addEventListener("focusin", () => describeSliders(nodes(), controls));
      panel().addEventListener("focusin", fitScreen); // the window may be on another screen by now
      describeSliders(nodes(), controls);
    }
    if (!inView || player.halted) return;
    const wanted = ratioFor((devicePixelRatio * box.width) / figure.size[0]);
    if (wanted !== ratio) {
      ratio = wanted;
      player.clear();
      player.work();
    }
    // The painter is slow on the frame from which it learns, so have that drawn before any key.
    if (!warm && source.ahead) player.fetch(player.nearby()[0], false);
    warm = true;
  }

  // Take the observer's word. The page may have shifted since, and shift back unobserved.
  function crossedEdge(entries) {
    inView = entries.at(-1).isIntersecting;
    fitScreen();
  }

  const gone = () => player.halt(GONE);
  const statusChanged = (_, status) => /restarting|dead/.test(status) && gone();
  // The `lecturelib` command leaves work for widgets out of the kernel's status.
  function heard(_, { header, parent_header: request, content }) {
    if (header.msg_type !== "status" || request.msg_type !== "comm_msg") return;
    drawing = content.execution_state === "busy";
  }
  const observers = [new IntersectionObserver(crossedEdge), new ResizeObserver(fitScreen)];

  player.keep(figure.start, asFrame(model.get("first_frame")));
  player.show(figure.start);
  moved();
  channel.on("msg:custom", receive);
  controls.forEach(reportAtRest);
  controls.forEach((control) => control.on("change:index change:value", moved));
  observers.forEach((observer) => observer.observe(element));
  addEventListener("resize", fitScreen);
  addEventListener("keydown", shareKeys, true); // one for all figures, and so it stays
  kernel?.statusChanged?.connect(statusChanged);
  kernel?.iopubMessage?.connect(heard);
  kernel?.disposed?.connect(gone);

  return () => {
    player.close();
    channel.off("msg:custom", receive);
    controls.forEach((control) => control.off("change:index change:value", moved));
    observers.forEach((observer) => observer.disconnect());
    removeEventListener("resize", fitScreen);
    kernel?.statusChanged?.disconnect(statusChanged);
    kernel?.iopubMessage?.disconnect(heard);
    kernel?.disposed?.disconnect(gone);
  };
}

export default { render };
