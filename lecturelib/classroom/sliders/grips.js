// Lets the reader drag points on a picture, by mouse or touch. It goes with player.js.
// Places and boxes are fractions of the picture, from its top left.

const SLOP = 8; // pixels that a finger moves before its direction is known

// Calls `sideways` once a finger moves across rather than down the page, or `tap` if it stays put.
function watchFinger(down, { sideways, tap }) {
  const watching = new AbortController();
  const on = (type, listener) => addEventListener(type, listener, { signal: watching.signal });
  on("pointermove", (event) => {
    const across = Math.abs(event.clientX - down.clientX);
    const along = Math.abs(event.clientY - down.clientY);
    if (Math.max(across, along) <= SLOP) return;
    watching.abort();
    if (across > along) sideways(event);
  });
  on("pointerup", (event) => {
    watching.abort();
    tap(event);
  });
  on("pointercancel", () => watching.abort());
}

class Grips {
  // `move(control, index)` sets a control.
  constructor(element, figure, move) {
    Object.assign(this, { element, figure, move, position: figure.start });
    this.image = element.querySelector("img");
    this.grips = figure.points.map((point) => this.addGrip(point));
  }

  addGrip(point) {
    const field = addChild(this.element, "lecturelib-field");
    const [left, top, width, height] = point.box.map((fraction) => `${100 * fraction}%`);
    Object.assign(field.style, { left, top, width, height });
    this.element.prepend(field); // beneath every grip
    const grip = addChild(this.element, "lecturelib-grip");
    grip.addEventListener("pointerdown", (event) => this.drag(event));
    field.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "touch") return this.drag(event);
      const tap = () => this.moveTo(this.nearestPoint(event), event);
      watchFinger(event, { sideways() {}, tap });
    });
    return grip;
  }

  placeOf({ controls, places }) {
    return controls.map((control, axis) => places[axis][this.position[control]]);
  }

  place(position) {
    this.position = position;
    this.figure.points.forEach((point, number) => {
      const inPicture = this.placeOf(point).map((at) => Math.min(Math.max(at, 0), 1));
      const [left, top] = inPicture.map((fraction) => `${100 * fraction}%`);
      Object.assign(this.grips[number].style, { left, top });
    });
  }

  pointer({ clientX, clientY }) {
    const { left, top, width, height } = this.image.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }

  // Of the points on the axes that were pressed, if any were.
  nearestPoint(event) {
    const [x, y] = this.pointer(event);
    const inside = ({ box: [left, top, width, height] }) =>
      x >= left && x <= left + width && y >= top && y <= top + height;
    const distance = (point) => {
      const [left, top] = this.placeOf(point);
      return Math.hypot((left - x) * this.image.width, (top - y) * this.image.height);
    };
    const here = this.figure.points.filter(inside);
    const candidates = here.length ? here : [...this.figure.points];
    return candidates.sort((a, b) => distance(a) - distance(b))[0];
  }

  drag(event) {
    if (event.button > 0) return;
    const point = this.nearestPoint(event);
    event.preventDefault();
    const dragging = new AbortController();
    const on = (type, listener) =>
      this.element.addEventListener(type, listener, { signal: dragging.signal });
    this.element.setPointerCapture(event.pointerId);
    this.element.classList.add("is-dragging");
    on("pointermove", (moved) => {
      if (moved.pointerId === event.pointerId) this.moveTo(point, moved);
    });
    const release = () => {
      dragging.abort();
      this.element.classList.remove("is-dragging");
    };
    on("pointerup", release);
    on("pointercancel", release);
    this.moveTo(point, event);
  }

  moveTo({ controls, places }, event) {
    this.pointer(event).forEach((at, axis) => {
      const distances = places[axis].map((place) => Math.abs(place - at));
      const index = distances.indexOf(Math.min(...distances));
      if (index !== this.position[controls[axis]]) this.move(controls[axis], index);
    });
  }
}
