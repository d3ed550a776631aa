// The site's side of player.js: frames are files that were drawn at build time.

const GIVE_UP_AFTER = 15000; // milliseconds, after which a file is asked for anew

function load(element, src) {
  return new Promise((resolve, reject) => {
    const fail = () => {
      element.removeAttribute("src"); // or the next request would only join this one
      reject(new Error("This picture did not load. Trying again…"));
    };
    const timer = setTimeout(fail, GIVE_UP_AFTER);
    const onload = () => (clearTimeout(timer), resolve(element));
    Object.assign(element, { onload, onerror: fail, src });
  });
}

// A frame is clear but for what differs from the backdrop, which lies behind `picture`.
function frameLoader(folder, picture) {
  let shared;
  async function loadShared() {
    const script = document.head.appendChild(document.createElement("script"));
    const [backdrop, { texts }] = await Promise.all([
      load(new Image(), `${folder}/backdrop.webp`),
      load(script, `${folder}/texts.js`),
    ]);
    picture.style.background = `url("${backdrop.src}") 0 0 / 100% 100% white`;
    return { backdrop, texts };
  }
  return async (position) => {
    const url = `${folder}/${keyOf(position)}.webp`;
    shared ??= loadShared().catch((reason) => ((shared = null), Promise.reject(reason)));
    const [{ texts }, image] = await Promise.all([shared, load(new Image(), url)]);
    // Holding the image keeps it at hand, whatever the host says about caching.
    return { url, image, bytes: (image.width * image.height) / 8, ...texts[keyOf(position)] };
  };
}

const stepName = ({ type }) => ({ checkbox: "checked", range: "value" })[type] ?? "selectedIndex";
const stepOf = (control) => Number(control[stepName(control)]);

// A browser moves a slider to wherever a finger lands, even one that goes on to scroll the page.
function ignoreScrolling(slider, update) {
  let before = null;
  let touched = null;
  slider.addEventListener("pointerdown", (event) => {
    before = touched = event.pointerType === "touch" ? slider.value : null;
    const accept = () => ((slider.value = touched), (before = null), update());
    if (before !== null) watchFinger(event, { sideways: accept, tap: accept });
  });
  slider.addEventListener("keydown", () => (before = null));
  slider.addEventListener("touchend", () => (before = null));
  slider.addEventListener("input", () => {
    if (before !== null) [touched, slider.value] = [slider.value, before];
  });
}

function play(panel) {
  const figure = JSON.parse(panel.dataset.figure);
  const controls = [...panel.querySelectorAll("input, select")];
  const sliders = controls.filter((control) => control.type === "range");
  const element = panel.querySelector(".lecturelib-player");
  const player = new Player(element, figure, {
    ahead: 12,
    waiting: "Loading…",
    patience: 700,
    fetch: frameLoader(figure.frames, element.querySelector("img")),
    move(number, index) {
      controls[number].value = index;
      queueMicrotask(update); // a dragged point sets two controls, for one frame
    },
  });

  function update() {
    for (const slider of sliders) {
      const label = JSON.parse(slider.dataset.labels)[slider.value];
      slider.previousElementSibling.lastElementChild.textContent = label;
      slider.setAttribute("aria-valuetext", label);
    }
    player.show(controls.map(stepOf));
  }

  // The first frame is in the page, and loads when it comes into view.
  const first = { url: player.image.getAttribute("src"), alt: player.image.alt, words: figure.words };
  const retry = () => (player.reload(), update());
  player.keep(figure.start, first);
  player.show(figure.start);
  if (player.image.complete && !player.image.naturalWidth) retry();
  player.image.addEventListener("error", retry);

  sliders.forEach((slider) => ignoreScrolling(slider, update));
  panel.addEventListener("input", update);
  addEventListener("beforeprint", () => {
    // Paper shows the first frame, which its caption describes.
    controls.forEach((control, number) => (control[stepName(control)] = figure.start[number]));
    update();
  });
  player.attend(panel, () => controls);
  update(); // the reader may have moved a control while the page was loading
}

const playAll = () => document.querySelectorAll(".slider").forEach(play);
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", playAll);
else playAll();
