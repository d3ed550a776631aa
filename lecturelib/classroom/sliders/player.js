// Shows the frame for a position of the controls, and fetches others ahead.
// The notebook and the site both use it, with grips.js. It is a plain script, since a page
// that is opened from a disk cannot import a module.

const STALE_AFTER = 300; // milliseconds for which an old picture may stand unmarked
const PAUSE = 150; // milliseconds of rest before fetching ahead
const REST = 400; // milliseconds of rest before a frame is checked and read out
const LONGEST_RETRY = 8000; // milliseconds
const MAX_BYTES = 16e6; // of frames kept for one figure

const keyOf = (position) => position.join("-");

function addChild(parent, className) {
  return parent.appendChild(Object.assign(document.createElement("div"), { className }));
}

// A screen reader would read the same words again.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

class Player {
  // `element` holds the <img>. `figure` gives the `shape` and `start` of the controls, and the
  // `points` to drag. `source` has:
  //   fetch(position)      a promise of {url, bytes}, or of {error} if the frame cannot be drawn;
  //                        if it is rejected, the reason's message is shown and it is tried again.
  //                        `url` must need no loading, or the picture is a screen frame late.
  //                        A frame may bring its `alt`, and `words` for a screen reader to say.
  //                        One that is `unchecked` comes back at rest, as fetch(position, frame)
  //   move(control, index) sets a control, which must then call show()
  //   ahead                how many frames to fetch ahead
  //   waiting              what to say while a frame is late
  //   patience             if given, the milliseconds for which a late frame may hold up the next
  constructor(element, figure, source) {
    Object.assign(this, { element, figure, source });
    this.image = element.querySelector("img");
    this.frames = new Map(); // by key, the least recently wanted first
    this.fetching = new Map(); // by key: true if the reader is waiting for it, false if it is ahead
    this.position = figure.start;
    this.shown = null;
    this.lastMoved = 0; // the control that is likeliest to move next
    this.failures = 0;
    this.timers = {};
    const size = ["width", "height"].map((side) => this.image.getAttribute(side));
    element.style.aspectRatio = size.join("/");
    this.grips = new Grips(element, figure, source.move);
    this.note = addChild(element, "lecturelib-note");
    this.note.setAttribute("role", "status");
    this.voice = addChild(element, "lecturelib-voice");
    this.voice.setAttribute("aria-live", "polite");
  }

  // Fetch ahead only while the pointer or the focus is in `panel`. `controls` are their elements.
  attend(panel, controls) {
    const update = ({ target }) => {
      const control = controls().findIndex((node) => node.contains(target));
      if (control >= 0) this.lastMoved = control;
      this.after("attention", 0, () => {
        this.attended = panel.matches(":hover, :focus-within");
        this.work();
      });
    };
    for (const type of ["pointerover", "pointerleave", "focusin", "focusout"]) {
      panel.addEventListener(type, update);
    }
  }

  show(position) {
    const moved = position.findIndex((index, control) => index !== this.position[control]);
    if (moved >= 0) {
      this.lastMoved = moved;
      this.after("pause", PAUSE, () => this.work());
      this.after("rest", REST, () => this.work());
      this.cancel("retry");
      this.hasMoved = true;
    }
    this.position = position;
    this.grips.place(position);
    const frame = this.frames.get(keyOf(position));
    if (frame) this.paint(keyOf(position), frame);
    this.mark();
    this.work();
  }

  keep(position, frame) {
    this.fileAsNewest(keyOf(position), frame);
    for (const key of this.frames.keys()) {
      if (this.bytes() <= MAX_BYTES) break;
      if (key !== this.shown && key !== keyOf(this.position)) this.frames.delete(key);
    }
  }

  fileAsNewest(key, frame) {
    this.frames.delete(key);
    this.frames.set(key, frame);
  }

  // Say why a frame is late.
  explain(words) {
    this.trouble = words;
    this.mark();
  }

  // Say that no more frames can come.
  halt(words) {
    this.halted = words;
    this.mark();
  }

  // Drop the frames, as when the screen's density has changed. The picture stays until the next.
  clear() {
    this.frames.clear();
    this.fetching = new Map();
  }

  // The source has found a fault in one of its frames, so any other may have it too.
  dropUnchecked() {
    for (const [key, frame] of this.frames) if (frame.unchecked) this.frames.delete(key);
    this.work();
  }

  // The picture on show has failed to load, so fetch it anew.
  reload() {
    this.frames.delete(this.shown);
    this.shown = null;
    this.image.removeAttribute("src");
  }

  close() {
    this.closed = true;
    Object.keys(this.timers).forEach((name) => this.cancel(name));
    this.clear();
  }

  // Painting

  paint(key, frame) {
    this.fileAsNewest(key, frame);
    if (frame.error) return;
    if (this.image.getAttribute("src") !== frame.url) this.image.src = frame.url;
    this.image.alt = frame.alt ?? this.image.alt;
    this.shown = this.element.dataset.shown = key;
    this.cancel("stale");
  }

  // Fade a picture that is behind its controls, and say why.
  mark() {
    const key = keyOf(this.position);
    const current = this.shown === key;
    const error = this.frames.get(key)?.error;
    const words = error ?? this.halted ?? (current ? undefined : this.trouble);
    if (current) {
      this.cancel("stale");
      this.late = false;
    } else if (!this.timers.stale && !this.late) {
      this.after("stale", STALE_AFTER, () => {
        this.late = true;
        this.mark();
      });
    }
    this.element.classList.toggle("is-stale", !current && Boolean(words || this.late));
    this.note.classList.toggle("is-error", Boolean(error));
    setText(this.note, words ?? (this.late ? this.source.waiting : ""));
  }

  // Fetching

  // Do the most urgent of these: fetch the wanted frame, have it checked, fetch one ahead.
  work() {
    const frame = this.frames.get(keyOf(this.position));
    const resting = frame && !this.timers.rest;
    if (resting && this.hasMoved) setText(this.voice, frame.words ?? "");
    if (this.closed || this.halted || this.timers.retry) return;
    const missing = (position) => !this.frames.has(keyOf(position));
    if (!frame) {
      // One at a time, so that a fast drag skips frames and never builds a queue.
      const busy = [...this.fetching.values()].includes(true);
      if (!busy && !this.fetching.has(keyOf(this.position))) this.fetch(this.position, true);
    } else if (resting && frame.unchecked) {
      if (!this.fetching.size) this.fetch(this.position, false);
    } else if (this.attended && !this.fetching.size && !this.timers.pause) {
      const typical = this.bytes() / this.frames.size;
      const reach = Math.min(this.source.ahead, MAX_BYTES / typical / 2);
      const next = this.nearby().slice(0, reach).find(missing);
      if (next) this.fetch(next, false);
    }
  }

  async fetch(position, awaited) {
    const key = keyOf(position);
    const shownBefore = this.shown;
    const { fetching } = this;
    fetching.set(key, awaited);
    const overtake = () => {
      if (!fetching.has(key)) return;
      fetching.set(key, false);
      this.work();
    };
    if (this.source.patience) this.after(`overtake ${key}`, this.source.patience, overtake);
    try {
      const frame = await this.source.fetch(position, this.frames.get(key));
      if (fetching !== this.fetching) return; // the frames were cleared meanwhile
      this.keep(position, frame);
      this.failures = 0;
      this.trouble = undefined;
      // In a drag the controls have moved on, but this is still newer than what is on show.
      const newer = awaited && this.shown === shownBefore && this.shown !== keyOf(this.position);
      if (newer || key === keyOf(this.position)) this.paint(key, frame);
    } catch (reason) {
      this.trouble = reason.message;
      if (key === keyOf(this.position) || this.frames.has(keyOf(this.position))) {
        const delay = Math.min(500 * 2 ** this.failures, LONGEST_RETRY);
        this.failures += 1;
        this.after("retry", delay, () => this.work());
      }
    }
    fetching.delete(key);
    if (this.closed) return;
    this.mark();
    this.work();
  }

  // The positions that one control or one dragged point can reach from here, likeliest first.
  nearby() {
    const { position, lastMoved, figure } = this;
    const found = new Map();
    const add = (cost, ...steps) => {
      const other = [...position];
      for (const [control, step] of steps) other[control] += step;
      const inside = other.every((index, control) => index >= 0 && index < figure.shape[control]);
      if (inside && !found.has(keyOf(other))) found.set(keyOf(other), { cost, other });
    };
    position.forEach((_, control) => {
      for (let step = 1; step <= this.source.ahead; step++) {
        const cost = control === lastMoved ? step : 4 * step;
        for (const sign of [1, -1]) add(cost, [control, sign * step]);
      }
    });
    for (const [x, y] of figure.points.map((point) => point.controls)) {
      for (let across = -5; across <= 5; across++) {
        for (let up = -5; up <= 5; up++) {
          if (across && up) add(4 * Math.hypot(across, up), [x, across], [y, up]);
        }
      }
    }
    return [...found.values()].sort((a, b) => a.cost - b.cost).map(({ other }) => other);
  }

  bytes() {
    return [...this.frames.values()].reduce((sum, frame) => sum + (frame.bytes ?? 0), 0);
  }

  // Timers, by name

  after(name, delay, action) {
    this.cancel(name);
    this.timers[name] = setTimeout(() => {
      this.cancel(name);
      action();
    }, delay);
  }

  cancel(name) {
    clearTimeout(this.timers[name]);
    delete this.timers[name];
  }
}
